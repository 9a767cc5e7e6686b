import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** Each takes a minute or so. */
const LONGEST = ['release/package.test.ts', 'test/simulation.test.ts', 'mount/crash.test.ts'];

/** A fresh checkout has no timings, so the shortest files would go last and leave all cores but one idle. */
class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const isLong = ({ moduleId }: TestSpecification) => Number(LONGEST.some((end) => moduleId.endsWith(end)));
    return (await super.sort(files)).sort((a, b) => isLong(b) - isLong(a));
  }
}

export default defineConfig({
  test: {
    testTimeout: 180_000,
    hookTimeout: 180_000,
    // One more than the cores of a small machine, since many tests wait on servers and mounts.
    maxWorkers: 3,
    sequence: { sequencer: LongestFirst },
    projects: [
      { extends: true, test: { name: 'unit', include: ['{packages,apps}/**/*.test.ts'] } },
      {
        extends: true,
        test: { name: 'e2e', include: ['e2e/**/*.test.ts'], globalSetup: 'e2e/support/build-once.ts' },
      },
    ],
  },
});
