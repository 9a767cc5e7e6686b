import { MIB } from '../../../e2e/support/index.ts';
import { allocated, watchMemory } from '../../../e2e/web/support/memory.ts';
import { Puppet } from '../../../e2e/web/support/puppet.ts';
import type { Volume } from '../../../packages/core/src/index.ts';
import { figure } from '../harness/numbers.ts';
import { cell, defineSuite, under } from '../harness/suite.ts';
import { BROWSER, downloadsEnd, publishedVolume, visit, WINDOW } from '../rigs/browser.ts';
import { noise } from '../rigs/data.ts';
import { picture } from './gallery.ts';

const [FIRST, LAST] = [Date.UTC(2019, 0), Date.UTC(2025, 0)];
/** A long upload commits every 250 MiB. */
const PHOTOS_PER_COMMIT = 100;
/** More would wait for Flickr's hourly budget of calls. */
const PHOTOS_PER_SESSION = 2000;
const MARGIN_PIXELS = 120;
const [SCREEN, JUMP, MEMORY] = ['First screen, MiB', 'Costliest jump, MiB', 'Peak memory of the tab, MiB'];

const monthAt = (time: number) => new Date(time).toISOString().slice(0, 7);

/** Runs in the page. */
const IS_FULL = `(() => {
  const grid = document.querySelector('[role=grid]');
  const { top, bottom } = grid?.getBoundingClientRect() ?? {};
  const tiles = [...document.querySelectorAll('.photo')].filter((tile) => {
    const box = tile.getBoundingClientRect();
    return box.bottom > top && box.top < bottom;
  });
  if (tiles.length === 0) return false;
  // Just after a scroll, only the rows that were near the last screen exist. A heading may take the last of it.
  const end = Math.min(bottom, top + grid.scrollHeight - grid.scrollTop) - ${MARGIN_PIXELS};
  return tiles.at(-1).getBoundingClientRect().bottom > end && tiles.every((tile) => tile.querySelector('canvas')?.width);
})()`;

/** Runs in the page. Scrolls a screen at a time, each once it is full, and gives how many photos it has shown. */
const SCROLL = `(async () => {
  const grid = document.querySelector('[role=grid]');
  const frame = () => new Promise(requestAnimationFrame);
  const seen = new Set();
  for (let top = -1; top !== grid.scrollTop; grid.scrollTop += grid.clientHeight) {
    top = grid.scrollTop;
    await frame();
    do await frame(); while (!${IS_FULL});
    for (const image of grid.querySelectorAll('.photo canvas:not([hidden])')) seen.add(Number(image.parentElement.id.slice(6)));
  }
  window.shown = seen.size;
})(), undefined`;

export const photos = defineSuite({
  name: 'photos',
  title: 'Browser: the Photos view',
  needs: ['chromium'],
  sizes: { photos: 50_000, jumps: 8 },
  quick: { photos: 2000, jumps: 2 },
  method: ({ photos, jumps }) =>
    `${figure(photos)} photos of six years, in a folder for each month, stored in the order in which they were taken and committed ${PHOTOS_PER_COMMIT} at a time. Each has a thumbnail of 6 KiB, and 1,000 random bytes stand for its chunks. \`Range\` is ignored, and the window is ${WINDOW.width} by ${WINDOW.height}. The first screen counts all that is fetched from the password on. Each of ${jumps} jumps, to months spread over the years, follows the first screen of a new browser. For the memory, every screen is scrolled to and filled in turn. It is what the tab's process has allocated, workers included; the last row adds the mapped files that all tabs share.`,
  targets: [
    under('Browser, first screen of 50,000 photos', 8, 'MiB', cell(SCREEN, BROWSER)),
    under('Browser, a jump to a month of 50,000 photos', 8, 'MiB', cell(JUMP, BROWSER)),
    under('Browser, scrolling through 50,000 photos, memory of the tab', 300, 'MiB', cell(MEMORY, BROWSER)),
  ],
  async run({ world, sizes, record, turns }) {
    const [{ thumbnail }, next] = [await picture(), noise()];
    const timeAt = (share: number) => FIRST + share * (LAST - FIRST);
    const fillFrom = (first: number) => async (volume: Volume) => {
      for (let index = first; index < Math.min(first + PHOTOS_PER_SESSION, sizes.photos); index++) {
        const media = { taken: timeAt(index / sizes.photos), width: 4032, height: 3024 };
        const folder = `/Photos/${monthAt(media.taken)}`;
        await volume.mkdir(folder, { parents: true });
        const options = { media, thumbnail: Buffer.concat([thumbnail, next(16)]) };
        await volume.writeFile(`${folder}/IMG_${String(index).padStart(5, '0')}.jpg`, next(1000), options);
        if ((index + 1) % PHOTOS_PER_COMMIT === 0) await volume.commit({ version: 'none' });
      }
    };
    const fills = Array.from({ length: Math.ceil(sizes.photos / PHOTOS_PER_SESSION) }, (_, session) =>
      fillFrom(session * PHOTOS_PER_SESSION),
    );
    const { simulator, site, key } = await publishedVolume(world, {}, ...fills);
    for (const column of turns([BROWSER])) {
      const [screens, jumps]: number[][] = [[], []];
      for (let jump = 0; jump < sizes.jumps; jump++) {
        await visit(async (drive) => {
          const fetched = async (go: () => Promise<unknown>) => {
            simulator.resetStats();
            await go();
            await downloadsEnd(simulator);
            await drive.page.waitForFunction(IS_FULL);
            return simulator.stats().bytesDown / MIB;
          };
          screens.push(await fetched(() => drive.unlock(site, key).then(() => drive.view('Photos'))));
          const month = monthAt(timeAt((jump + 0.3) / sizes.jumps));
          jumps.push(await fetched(() => drive.page.getByLabel('Go to a month').selectOption(month)));
        });
      }
      record(SCREEN, column, Math.max(...screens));
      record(JUMP, column, Math.max(...jumps));

      const puppet = await Puppet.chromium(world);
      const { page } = puppet;
      await page.setViewport(WINDOW);
      await page.goto(site);
      await puppet.unlock(key);
      await page.locator('nav ::-p-text(Photos)').click();
      await page.waitForFunction(IS_FULL);
      const devtools = await page.browser().target().createCDPSession();
      const peak = await watchMemory(devtools, 'renderer', allocated);
      const peakResident = await watchMemory(devtools, 'renderer');
      await page.evaluate(SCROLL);
      for (
        let shown: unknown;
        shown !== sizes.photos;
        await new Promise((resolve) => setTimeout(resolve, 1000))
      ) {
        shown = await page.evaluate('window.shown');
        if (shown !== undefined && shown !== sizes.photos)
          throw new Error(`Only ${shown} photos were shown.`);
      }
      record(MEMORY, column, peak() / MIB);
      record("The same with Chromium's own code, MiB", column, peakResident() / MIB);
      await page.browser().close();
    }
  },
});
