import { fsyncSync, readSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { seededRandom } from '../../../e2e/mount/support.ts';
import { MIB } from '../../../e2e/support/index.ts';
import { figure, stopwatch } from '../harness/numbers.ts';
import { defineSuite } from '../harness/suite.ts';
import { noise } from '../rigs/data.ts';
import { againstGocryptfs, DISK_PROGRAMS, onEachDisk } from '../rigs/disks.ts';
import { capSentence, PAGE, repeat, withFile, writeLargeFile } from '../rigs/workloads.ts';

const [WRITE, READ] = ['Scattered writes, MiB/s', 'Scattered cold reads, MiB/s'];

export const scattered = defineSuite({
  name: 'scattered',
  title: 'Mount: scattered reads and writes',
  needs: DISK_PROGRAMS,
  sizes: { mib: 256, touched: 32, cap: 10 },
  quick: { mib: 32, touched: 4 },
  method: ({ mib, touched, cap }) =>
    `${figure(touched)} MiB of a file of ${figure(mib)} MiB are read in pieces of 4 KiB at random places, on a fresh mount. On another, as much is written, with one \`fsync\` at the end.${capSentence(cap, 'Reading')}`,
  targets: [
    againstGocryptfs('scattered writes', WRITE, 0.5),
    againstGocryptfs('scattered reads', READ, 0.15),
  ],
  run: (bench) =>
    onEachDisk(bench, { rewrites: true }, async ({ name, mount }) => {
      const { mib, touched, cap } = bench.sizes;
      const random = seededRandom(1);
      const places = () =>
        Array.from({ length: (touched * MIB) / PAGE }, () => random((mib * MIB) / PAGE) * PAGE);
      const first = await mount();
      writeLargeFile(join(first.path, 'large'), mib);
      await first.unmount();

      const [reader, page, readAt] = [await mount(), Buffer.alloc(PAGE), places()];
      const read = withFile(join(reader.path, 'large'), 'r', (file) =>
        repeat(readAt.length, cap, (index) => {
          const at = readAt[index];
          readSync(file, page, 0, PAGE, at);
          if (page.readUInt32LE() !== Math.floor(at / MIB))
            throw new Error(`The page at ${at} came back wrong.`);
        }),
      );
      bench.record(READ, name, (read.count * PAGE) / MIB / read.seconds);
      await reader.unmount();

      const [writer, data, writeAt] = [await mount(), noise()(touched * MIB), places()];
      const elapsed = stopwatch();
      withFile(join(writer.path, 'large'), 'r+', (file) => {
        for (const [i, at] of writeAt.entries()) writeSync(file, data, i * PAGE, PAGE, at);
        fsyncSync(file);
      });
      bench.record(WRITE, name, touched / (elapsed() + (await writer.unmount())));
    }),
});
