import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['e2e/release-1/*.drill.ts'],
    globalSetup: 'e2e/support/build-once.ts',
    testTimeout: 600_000,
    hookTimeout: 180_000,
  },
});
