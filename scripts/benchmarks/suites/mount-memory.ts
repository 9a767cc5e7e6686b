import { join } from 'node:path';
import { figure } from '../harness/numbers.ts';
import { cell, defineSuite, under } from '../harness/suite.ts';
import { newVolume, remove } from '../rigs/commands.ts';
import { MOUNT_PROGRAMS, mountFfs } from '../rigs/mounts.ts';
import { readLargeFile, writeLargeFile } from '../rigs/workloads.ts';

const MEMORY = 'Peak memory, MiB';
const STEPS = { writing: writeLargeFile, reading: readLargeFile };

export const mountMemory = defineSuite({
  name: 'mount-memory',
  title: 'Mount: memory',
  needs: MOUNT_PROGRAMS,
  sizes: { mib: 10_240 },
  quick: { mib: 512 },
  method: ({ mib }) =>
    `The mount's process while a file of ${figure(mib)} MiB is written to a folder store, and while a fresh mount reads it.`,
  targets: Object.keys(STEPS).map((step) =>
    under(`Mount, memory, ${step} 10 GiB`, 512, 'MiB', cell(MEMORY, step)),
  ),
  async run({ world, sizes, record, turns }) {
    for (const store of turns([world.box.path('store')])) {
      const machine = await newVolume(world, store);
      for (const [step, work] of Object.entries(STEPS)) {
        const { path, unmount, usage } = await mountFfs(world, machine, store);
        work(join(path, 'large'), sizes.mib);
        await unmount();
        record(MEMORY, step, usage().peakMib);
      }
      await remove(store);
    }
  },
});
