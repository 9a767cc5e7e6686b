import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { figure } from '../harness/numbers.ts';
import { cell, defineSuite, under } from '../harness/suite.ts';
import { GNU_TIME, newVolume, remove, timedFfs, verifyCopy } from '../rigs/commands.ts';
import { FILES_PER_FOLDER, noise } from '../rigs/data.ts';

const FILE_BYTES = 200;
const MEMORY = 'Peak memory, MiB';
const STEPS = ['put', 'put again', 'get'];

export const hugeTree = defineSuite({
  name: 'huge-tree',
  title: 'Backing up a million files',
  needs: [GNU_TIME],
  sizes: { files: 1_000_000 },
  quick: { files: 20_000 },
  method: ({ files }) =>
    `${figure(files)} files of ${FILE_BYTES} random bytes, ${figure(FILES_PER_FOLDER)} to a folder, are put into a folder store, put again unchanged, and fetched.`,
  targets: STEPS.map((step) => under(`A million files, ${step}, memory`, 512, 'MiB', cell(MEMORY, step))),
  async run({ world, sizes, record, turns }) {
    const [tree, copy, store] = ['tree', 'copy', 'store'].map((name) => world.box.path(name));
    const next = noise();
    for (let index = 0; index < sizes.files; index++) {
      const folder = join(tree, `folder-${Math.floor(index / FILES_PER_FOLDER)}`);
      if (index % FILES_PER_FOLDER === 0) mkdirSync(folder, { recursive: true });
      writeFileSync(join(folder, `file-${index}`), next(FILE_BYTES));
    }
    for (const _ of turns([store])) {
      const machine = await newVolume(world, store);
      for (const step of STEPS) {
        const command = step === 'get' ? ['get', store, '/tree', copy] : ['put', store, tree, '/tree'];
        const { seconds, peakMib } = await timedFfs(machine, command);
        record('Seconds', step, seconds);
        record(MEMORY, step, peakMib);
      }
      await verifyCopy(tree, copy);
      await remove(store, copy);
    }
  },
});
