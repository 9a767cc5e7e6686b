import { join } from 'node:path';
import { KIB, MIB, REPOSITORY, storedBytes, writeSeededFile } from '../../../e2e/support/index.ts';
import { RECORD_BYTES } from '../../../packages/core/src/blocks/index-records.ts';
import { figure } from '../harness/numbers.ts';
import { cell, defineSuite, under } from '../harness/suite.ts';
import { execute, GNU_TIME, meter, newVolume, remove, timedFfs } from '../rigs/commands.ts';
import { writeSmallFiles } from '../rigs/data.ts';

const [FILE_MIB, SMALL_FILES] = [128, 5000];
const [MEMORY, ADDED] = ['Peak memory, MiB', 'Added to the store, % of what was put'];
const FILL = [process.execPath, '--import=tsx', join(REPOSITORY, 'scripts/benchmarks/rigs/fill-index.ts')];
const PUTS = ['the large file again', 'the small files again'];

export const largeIndex = defineSuite({
  name: 'large-index',
  title: 'A large deduplication index',
  needs: [GNU_TIME],
  sizes: { indexMib: 640 },
  quick: { indexMib: 32 },
  method: ({ indexMib }) =>
    `A file of ${FILE_MIB} MiB and ${figure(SMALL_FILES)} files of 4 KiB are put into a folder store. Then ${figure(Math.round((indexMib * MIB) / RECORD_BYTES))} synthetic records make the index ${figure(indexMib)} MiB, of which a writer may hold 64. Then both are put again under other names, and \`gc\` takes every tenth record out of the index, which rewrites all of it.`,
  targets: [
    ...PUTS.map((put) => under(`Large index, ${put}, stored`, 10, '%', cell(ADDED, put))),
    ...['filling', ...PUTS, 'gc'].map((step) =>
      under(`Large index, ${step}, memory`, 512, 'MiB', cell(MEMORY, step)),
    ),
  ],
  async run({ world, sizes, record, turns }) {
    const [large, small, store] = ['large', 'small', 'store'].map((name) => world.box.path(name));
    writeSeededFile(large, 'large', FILE_MIB * MIB);
    writeSmallFiles(small, SMALL_FILES);
    for (const _ of turns([store])) {
      const machine = await newVolume(world, store);
      await machine.ok(['put', store, large, '/large']);
      await machine.ok(['put', store, small, '/small']);
      const { under, usage } = meter(machine.home);
      await execute(
        under([...FILL, store, String((sizes.indexMib * MIB) / RECORD_BYTES)]),
        REPOSITORY,
        machine.env,
      );
      record(MEMORY, 'filling', usage().peakMib);
      const sources = [
        [large, FILE_MIB * MIB],
        [small, SMALL_FILES * 4 * KIB],
      ] as const;
      for (const [i, [source, bytes]] of sources.entries()) {
        const before = storedBytes(store);
        record(MEMORY, PUTS[i], (await timedFfs(machine, ['put', store, source, `/again-${i}`])).peakMib);
        record(ADDED, PUTS[i], (100 * (storedBytes(store) - before)) / bytes);
      }
      record(MEMORY, 'gc', (await timedFfs(machine, ['gc', store])).peakMib);
      await remove(store);
    }
  },
});
