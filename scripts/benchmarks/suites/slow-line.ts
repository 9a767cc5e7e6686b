import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { MIB, writeSeededFile } from '../../../e2e/support/index.ts';
import { figure, secondsOf } from '../harness/numbers.ts';
import { atLeast, atMost, cell, defineSuite } from '../harness/suite.ts';
import { execute, verifyCopy } from '../rigs/commands.ts';
import { noise, writeSmallFiles } from '../rigs/data.ts';
import { FLICKR, flickrVolume, recordTraffic, SLOW_LINE, SLOW_LINE_TEXT, traffic } from '../rigs/flickr.ts';
import { MOUNT_PROGRAMS, mountFfs } from '../rigs/mounts.ts';

const CLOSES = 10;
const [MEGABYTES, SMALL] = [`Write ${CLOSES} files of 1 MB`, 'Write the small files'];
const [UP, DOWN] = ['Write the large file', 'Read the large file'];
const [CLOSE, SHARE] = ['Slowest close, ms', '% of the line'];

async function slowestClose(folder: string): Promise<number> {
  const [next, seconds] = [noise(), [] as number[]];
  for (let index = 0; index < CLOSES; index++) {
    const file = await open(join(folder, `megabyte-${index}`), 'w');
    await file.writeFile(next(1_000_000));
    seconds.push(await secondsOf(() => file.close()));
  }
  return Math.max(...seconds) * 1000;
}

export const slowLine = defineSuite({
  name: 'slow-line',
  title: 'Mount: a slow Flickr',
  needs: MOUNT_PROGRAMS,
  sizes: { mib: 256, files: 1000 },
  quick: { mib: 16 },
  method: ({ mib, files }) =>
    `A mount of ${SLOW_LINE_TEXT}, with \`Range\` ignored. There are ${figure(files)} small files of 4 KiB, and the large file has ${figure(mib)} MiB. Each row has a fresh mount, and lasts until its unmount ends.`,
  targets: [
    atMost('Slow Flickr, closing a 1 MB file', 50, 'ms', cell(MEGABYTES, CLOSE)),
    atMost('Slow Flickr, 1,000 small files', 3, 'uploads', cell(SMALL, 'Uploads')),
    atLeast("Slow Flickr, 256 MiB up, share of the line's rate", 85, '%', cell(UP, SHARE)),
    atLeast("Slow Flickr, 256 MiB down, share of the line's rate", 85, '%', cell(DOWN, SHARE)),
  ],
  async run(bench) {
    const { world, sizes, record, turns } = bench;
    const [small, large] = [writeSmallFiles(world.folder(), sizes.files), world.box.path('large')];
    writeSeededFile(large, 'large', sizes.mib * MIB);
    const shareOf = (mbit: number, seconds: number) => (100 * sizes.mib * MIB * 8) / (mbit * 1e6 * seconds);
    for (const store of turns([FLICKR])) {
      const { simulator, machine } = await flickrVolume(world);
      simulator.configure(SLOW_LINE);
      async function step(row: string, work: (path: string) => Promise<unknown>): Promise<number> {
        const { path, unmount } = await mountFfs(world, machine, store);
        const counted = await traffic(simulator, () => work(path).then(unmount));
        recordTraffic(bench, row, counted);
        return counted.seconds;
      }
      await step(MEGABYTES, async (path) => record(MEGABYTES, CLOSE, await slowestClose(path)));
      await step(SMALL, (path) => execute(['cp', '-r', small, 'small'], path));
      record(
        UP,
        SHARE,
        shareOf(SLOW_LINE.upMbit, await step(UP, (path) => execute(['cp', large, '.'], path))),
      );
      const seconds = await step(DOWN, (path) => verifyCopy(large, join(path, 'large')));
      record(DOWN, SHARE, shareOf(SLOW_LINE.downMbit, seconds));
    }
  },
});
