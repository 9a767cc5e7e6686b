import { createHash, type Hash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { MIB } from '../../../e2e/support/index.ts';
import { watchMemory } from '../../../e2e/web/support/memory.ts';
import { figure, stopwatch } from '../harness/numbers.ts';
import { atLeast, cell, defineSuite, under } from '../harness/suite.ts';
import { BROWSER, publishedVolume, visit } from '../rigs/browser.ts';
import { noiseStream } from '../rigs/data.ts';

const [SPEED, MEMORY] = ['Speed, MiB/s', 'Peak memory of the tab, MiB'];

async function* hashing(pieces: AsyncIterable<Uint8Array>, hash: Hash): AsyncIterable<Uint8Array> {
  for await (const piece of pieces) {
    hash.update(piece);
    yield piece;
  }
}

export const download = defineSuite({
  name: 'download',
  title: 'Browser: a large download',
  needs: ['chromium'],
  sizes: { mib: 5120 },
  quick: { mib: 256 },
  method: ({ mib }) =>
    `A file of ${figure(mib)} MiB is saved to the disk, with \`Range\` ignored. The tab's process, which holds its workers too, is sampled twice a second.`,
  targets: [
    atLeast('Browser, 5 GiB download', 100, 'MiB/s', cell(SPEED, BROWSER)),
    under('Browser, 5 GiB download, memory of the tab', 512, 'MiB', cell(MEMORY, BROWSER)),
  ],
  async run({ world, sizes, record, turns }) {
    const sent = createHash('sha256');
    const { site, key } = await publishedVolume(world, {}, (volume) =>
      volume.writeFile('/large.bin', hashing(noiseStream(sizes.mib), sent)),
    );
    const expected = sent.digest('hex');
    for (const column of turns([BROWSER])) {
      await visit(async (drive, browser) => {
        await drive.unlock(site, key);
        const peak = await watchMemory(browser, 'renderer');
        const elapsed = stopwatch();
        const path = await (await drive.download('large.bin')).path();
        const [seconds, bytes] = [elapsed(), peak()];

        const saved = createHash('sha256');
        for await (const piece of createReadStream(path, { highWaterMark: MIB })) saved.update(piece);
        if (saved.digest('hex') !== expected) throw new Error('The download differs from the file.');
        record(SPEED, column, sizes.mib / seconds);
        record(MEMORY, column, bytes / MIB);
      });
    }
  },
});
