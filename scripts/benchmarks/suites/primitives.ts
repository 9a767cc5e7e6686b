import { figure } from '../harness/numbers.ts';
import { defineSuite } from '../harness/suite.ts';
import { newVolume, remove } from '../rigs/commands.ts';
import { MOUNT_PROGRAMS, mountFfs } from '../rigs/mounts.ts';
import {
  type Done,
  PAGE,
  readLargeFile,
  readPiece,
  repeat,
  withFile,
  writeLargeFile,
  writePiece,
} from '../rigs/workloads.ts';

const BUILDS = { 'C primitives': '', 'node:crypto': '-DWITHOUT_PRIMITIVES' };

export const primitives = defineSuite({
  name: 'primitives',
  title: "Mount: the binding's own calls to OpenSSL",
  needs: MOUNT_PROGRAMS,
  sizes: { mib: 512, files: 3000 },
  quick: { mib: 64, files: 1000 },
  method: ({ mib, files }) =>
    `A file of ${figure(mib)} MiB and ${figure(files)} of 4 KiB are written and read, each on a fresh mount, with a binding built with its primitives and without.`,
  targets: [],
  async run({ world, sizes: { mib, files }, record, turns }) {
    const small = (path: string, flags: string, step: typeof readPiece) =>
      repeat(files, 0, (index) => withFile(`${path}/${index}`, flags, (file) => step(file, index, PAGE)));
    const steps: Record<string, (path: string) => Done> = {
      'Large write, MiB/s': (path) => writeLargeFile(`${path}/large`, mib),
      'Large read, MiB/s': (path) => readLargeFile(`${path}/large`, mib),
      'Small write, per s': (path) => small(path, 'w', writePiece),
      'Small read, per s': (path) => small(path, 'r', readPiece),
    };
    for (const [build, CFLAGS] of turns(Object.entries(BUILDS))) {
      const store = world.box.path('store');
      const machine = await newVolume(world, store, { CFLAGS });
      for (const [row, step] of Object.entries(steps)) {
        const { path, unmount } = await mountFfs(world, machine, store);
        const { count, seconds } = step(path);
        record(row, build, count / (seconds + (await unmount())));
      }
      await remove(store);
    }
  },
});
