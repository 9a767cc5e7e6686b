import { join } from 'node:path';
import { figure } from '../harness/numbers.ts';
import { defineSuite } from '../harness/suite.ts';
import { againstPeers, DISK_PROGRAMS, onEachDisk } from '../rigs/disks.ts';
import { capSentence, readLargeFile, writeLargeFile } from '../rigs/workloads.ts';

const [WRITE, READ] = ['Write, MiB/s', 'Read, MiB/s'];

export const largeFile = defineSuite({
  name: 'large-file',
  title: 'Mount: a large file',
  needs: DISK_PROGRAMS,
  sizes: { mib: 1024, cap: 0 },
  quick: { mib: 128, cap: 2 },
  method: ({ mib, cap }) =>
    `A file of ${figure(mib)} MiB is written in pieces of 1 MiB with one \`fsync\` at the end, then read on a fresh mount.${capSentence(cap)}`,
  targets: [...againstPeers('large write', WRITE, 1.5), ...againstPeers('large read', READ, 0.9)],
  run: (bench) =>
    onEachDisk(bench, { rewrites: false }, async ({ name, mount }) => {
      const { mib, cap } = bench.sizes;
      const writer = await mount();
      const written = writeLargeFile(join(writer.path, 'large'), mib, cap);
      bench.record(WRITE, name, written.count / (written.seconds + (await writer.unmount())));

      const reader = await mount();
      const read = readLargeFile(join(reader.path, 'large'), written.count, cap);
      await reader.unmount();
      bench.record(READ, name, read.count / read.seconds);
    }),
});
