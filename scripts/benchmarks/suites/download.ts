import { createHash, type Hash } from 'node:crypto';
import { createReadStream, rmSync } from 'node:fs';
import { MIB } from '../../../e2e/support/index.ts';
import { watchMemory } from '../../../e2e/web/support/memory.ts';
import { Puppet } from '../../../e2e/web/support/puppet.ts';
import { figure, stopwatch } from '../harness/numbers.ts';
import { atLeast, cell, defineSuite, under } from '../harness/suite.ts';
import { BROWSER, publishedVolume } from '../rigs/browser.ts';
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
    `A file of ${figure(mib)} MiB is saved to the disk, with \`Range\` ignored and the browser's network inspector off. The tab's process, which holds its workers too, is sampled twice a second.`,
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
      const puppet = await Puppet.chromium(world);
      const browser = puppet.page.browser();
      await puppet.page.goto(site);
      await puppet.unlock(key);
      const peak = await watchMemory(await browser.target().createCDPSession(), 'renderer');
      const elapsed = stopwatch();
      const path = await puppet.download('large.bin');
      const [seconds, bytes] = [elapsed(), peak()];
      await browser.close();

      const saved = createHash('sha256');
      for await (const piece of createReadStream(path, { highWaterMark: MIB })) saved.update(piece);
      if (saved.digest('hex') !== expected) throw new Error('The download differs from the file.');
      rmSync(path);
      record(SPEED, column, sizes.mib / seconds);
      record(MEMORY, column, bytes / MIB);
    }
  },
});
