import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { MIB, seededBytes } from '../../../e2e/support/index.ts';
import { figure } from '../harness/numbers.ts';
import { atLeast, cell, defineSuite } from '../harness/suite.ts';
import { BROWSER, visit } from '../rigs/browser.ts';
import { noise } from '../rigs/data.ts';
import { FLICKR, flickrVolume, SLOW_LINE, SLOW_LINE_TEXT, traffic } from '../rigs/flickr.ts';

const PHOTO_BYTES = 2_000_000;
const SHARE = '% of the line';

export const addPhotos = defineSuite({
  name: 'add-photos',
  title: 'Browser: adding photos',
  needs: ['chromium'],
  sizes: { photos: 500 },
  quick: { photos: 20 },
  method: ({ photos }) =>
    `${figure(photos)} JPEGs of 12 megapixels go through \`ffs serve\` to ${SLOW_LINE_TEXT}, from the choice of the files until the app says that they are stored. They are one smooth picture, each with 2 MB of random bytes after it. Only those count towards the line.`,
  targets: [atLeast("Browser, adding 500 photos, share of the line's rate", 80, '%', cell(SHARE, BROWSER))],
  async run({ world, sizes, record, turns }) {
    const raw = { width: 8, height: 6, channels: 3 } as const;
    const jpeg = await sharp(seededBytes('photo', 8 * 6 * 3), { raw })
      .resize(4032)
      .withExif({ IFD2: { DateTimeOriginal: '2024:06:01 10:00:00' } })
      .jpeg({ quality: 10 })
      .toBuffer();
    const [folder, next] = [world.folder(), noise()];
    const paths = Array.from({ length: sizes.photos }, (_, index) => join(folder, `IMG_${index}.jpg`));
    for (const [index, path] of paths.entries()) {
      const time = new Date(Date.UTC(2024, 5, 1, index)).toISOString().slice(0, 19).replace('T', ' ');
      const dated = Buffer.from(jpeg);
      dated.write(time.replaceAll('-', ':'), jpeg.indexOf('2024:06:01'));
      writeFileSync(path, Buffer.concat([dated, next(PHOTO_BYTES)]));
    }
    for (const column of turns([BROWSER])) {
      const { simulator, machine } = await flickrVolume(world);
      const url = await world.serve(machine, FLICKR);
      await visit(async (drive) => {
        const { page } = drive;
        // With no graphics card, drawing a spinner would take most of a core.
        await page.emulateMedia({ reducedMotion: 'reduce' });
        await drive.unlock(url, machine.env.FFS_PASSWORD ?? '');
        await drive.view('Photos');
        simulator.configure(SLOW_LINE);
        page.setDefaultTimeout(0);
        async function add() {
          const [chooser] = await Promise.all([
            page.waitForEvent('filechooser'),
            drive.button('Add photos').click(),
          ]);
          await chooser.setFiles(paths);
          await drive.finishTransfers();
        }
        const { seconds, bytesUp, uploads } = await traffic(simulator, add);
        const bytes = sizes.photos * PHOTO_BYTES;
        if (bytesUp < bytes) throw new Error('Less was uploaded than the photos hold.');
        record(SHARE, column, (100 * bytes * 8) / (SLOW_LINE.upMbit * 1e6 * seconds));
        record('Seconds', column, seconds);
        record('Uploads', column, uploads);
        record('MiB up', column, bytesUp / MIB);
        const again = await traffic(simulator, add);
        record('The same again, seconds', column, again.seconds);
        record('The same again, uploads', column, again.uploads);
      });
    }
  },
});
