import sharp from 'sharp';
import { KIB, MIB, seededBytes } from '../../../e2e/support/index.ts';
import { makeThumbnail } from '../../../packages/client/src/node/thumbnails.ts';
import { figure } from '../harness/numbers.ts';
import { cell, defineSuite, under } from '../harness/suite.ts';
import { BROWSER, downloadsEnd, publishedVolume, visit, WINDOW } from '../rigs/browser.ts';
import { noise } from '../rigs/data.ts';

const FETCHED = 'Fetched, MiB';

/** Busy enough that its thumbnail comes near the most that `ffs put` allows. */
export async function picture() {
  const raw = { width: 36, height: 27, channels: 3 } as const;
  const pixels = seededBytes('picture', raw.width * raw.height * raw.channels);
  const photo = await sharp(pixels, { raw }).resize(320).jpeg().toBuffer();
  const thumbnail = await makeThumbnail(photo);
  if (!thumbnail) throw new Error('sharp made no thumbnail.');
  return { photo, thumbnail };
}

/** Runs in the page. Zero until every row on the screen shows its picture. */
function picturesOnScreen(): number {
  const shown = [...document.querySelectorAll('[role=row][aria-label$=".jpg"]')].filter(
    (row) => row.getBoundingClientRect().top < innerHeight,
  );
  return shown.every((row) => row.querySelector('img')?.naturalWidth) ? shown.length : 0;
}

export const gallery = defineSuite({
  name: 'gallery',
  title: 'Browser: the gallery',
  needs: ['chromium'],
  sizes: { photos: 10_000 },
  quick: { photos: 1000 },
  method: ({ photos }) =>
    `Everything that is fetched from the password to a full first screen (${WINDOW.width} by ${WINDOW.height}) of a folder of ${figure(photos)} photos, with \`Range\` ignored. They are copies of one small JPEG and its thumbnail, each with random bytes appended so that none is deduplicated.`,
  targets: [under('Browser, first gallery screen of 10,000 photos', 8, 'MiB', cell(FETCHED, BROWSER))],
  async run({ world, sizes, record, turns }) {
    const [{ photo, thumbnail }, next] = [await picture(), noise()];
    const distinct = (bytes: Uint8Array) => Buffer.concat([bytes, next(16)]);
    const { simulator, site, key } = await publishedVolume(world, {}, async (volume) => {
      await volume.mkdir('/Photos');
      for (let index = 0; index < sizes.photos; index++) {
        const path = `/Photos/IMG_${String(index).padStart(5, '0')}.jpg`;
        await volume.writeFile(path, distinct(photo), { thumbnail: distinct(thumbnail) });
      }
    });
    for (const column of turns([BROWSER])) {
      await visit(async (drive) => {
        simulator.resetStats();
        await drive.unlock(site, key);
        await drive.open('Photos');
        await drive.button('Gallery').click();
        await downloadsEnd(simulator);
        const shown = await (await drive.page.waitForFunction(picturesOnScreen)).jsonValue();
        await downloadsEnd(simulator);
        record(FETCHED, column, simulator.stats().bytesDown / MIB);
        record('Images fetched', column, simulator.stats().downloads);
        record('Thumbnails on the screen', column, shown);
        record('One thumbnail, KiB', column, thumbnail.length / KIB);
      });
    }
  },
});
