import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    testTimeout: 180_000,
    hookTimeout: 180_000,
    // One more than the cores of a small machine, since many tests wait on servers and mounts.
    maxWorkers: 3,
    projects: [
      { extends: true, test: { name: 'unit', include: ['{packages,apps}/**/*.test.ts'] } },
      {
        extends: true,
        test: { name: 'e2e', include: ['e2e/**/*.test.ts'], globalSetup: 'e2e/support/build-once.ts' },
      },
    ],
  },
});
