import { join } from 'node:path';
import { editVolume } from '../../../e2e/web/support/world.ts';
import { figure } from '../harness/numbers.ts';
import { cell, defineSuite, under } from '../harness/suite.ts';
import { execute, newVolume, remove } from '../rigs/commands.ts';
import { fillVolume } from '../rigs/data.ts';
import { MOUNT_PROGRAMS, mountFfs } from '../rigs/mounts.ts';
import { readLargeFile, writeLargeFile } from '../rigs/workloads.ts';

const MEMORY = 'Peak memory, MiB';
const STEPS = { writing: writeLargeFile, reading: readLargeFile };

export const mountMemory = defineSuite({
  name: 'mount-memory',
  title: 'Mount: memory',
  needs: MOUNT_PROGRAMS,
  sizes: { mib: 10_240, files: 1_000_000 },
  quick: { mib: 512, files: 20_000 },
  method: ({ mib, files }) =>
    `The mount's process while a file of ${figure(mib)} MiB is written to a folder store, and while a fresh mount reads it. Then while \`du\` visits ${figure(files)} files.`,
  targets: [
    ...Object.keys(STEPS).map((step) =>
      under(`Mount, memory, ${step} 10 GiB`, 512, 'MiB', cell(MEMORY, step)),
    ),
    under('Mount, memory, visiting 1,000,000 files', 512, 'MiB', cell(MEMORY, 'visiting')),
  ],
  async run({ world, sizes, record, turns }) {
    for (const store of turns([world.box.path('store')])) {
      const machine = await newVolume(world, store);
      for (const [step, work] of Object.entries(STEPS)) {
        const { path, unmount, usage } = await mountFfs(world, machine, store);
        work(join(path, 'large'), sizes.mib);
        await unmount();
        record(MEMORY, step, usage().peakMib);
      }
      await editVolume(machine, store, (volume) => fillVolume(volume, sizes.files, 0));
      const { path, unmount, usage } = await mountFfs(world, machine, store);
      await execute(['du', '--summarize', path], '/');
      await unmount();
      record(MEMORY, 'visiting', usage().peakMib);
      await remove(store);
    }
  },
});
