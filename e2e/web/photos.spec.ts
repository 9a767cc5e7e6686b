import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import sharp from 'sharp';
import { REPOSITORY, writeTree } from '../support/index.ts';
import { hold, swipe } from './support/fingers.ts';
import { OwnedVolume } from './support/owned.ts';
import { Puppet } from './support/puppet.ts';
import { ffmpeg } from './support/sample.ts';
import { expect, expectAccessible, test, unzipped } from './support/test.ts';
import { Visitor } from './support/visitor.ts';
import { startWebKit } from './support/webkit.ts';

const HEIC = readFileSync(join(REPOSITORY, 'packages/client/test/fixtures/phone.heic'));

const photo = (DateTimeOriginal: string) =>
  sharp({ create: { width: 400, height: 300, channels: 3, background: 'teal' } })
    .withExif({ IFD2: { DateTimeOriginal }, IFD3: { GPSLatitudeRef: 'N', GPSLatitude: '59/1 51/1 0/1' } })
    .jpeg()
    .toBuffer();

const tile = (page: Page, name: string) => page.getByRole('gridcell', { name, exact: true });
const headings = (page: Page) => page.getByRole('grid').getByRole('heading');

test('photos are added, shown by date, viewed, and skipped the next time @touch', async ({
  page,
  context,
  drive,
  world,
}) => {
  const owned = new OwnedVolume(world);
  const files = {
    'a.jpg': await photo('2024:06:02 10:00:00'),
    'b.jpg': await photo('2024:06:01 10:00:00'),
    'c.heic': HEIC,
  };
  const local = writeTree(world.folder(), files);
  ffmpeg(
    'testsrc=d=1:s=64x48:r=2',
    '-c:v',
    'libvpx',
    '-metadata',
    'creation_time=2021-03-04T05:06:07Z',
    join(local, 'd.webm'),
  );
  const add = async (...names: string[]) => {
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), drive.button('Add photos').tap()]);
    await chooser.setFiles(names.map((name) => join(local, name)));
  };
  const decoders: string[] = [];
  context.on('request', (request) => /libheif/.test(request.url()) && decoders.push(request.url()));
  await page.setViewportSize({ width: 320, height: 640 });
  await drive.unlock(await owned.serve(), owned.key);
  await drive.view('Photos');
  await add('a.jpg', 'b.jpg');
  await drive.finishTransfers();
  await expect.poll(() => page.evaluate(async () => Boolean(await caches.match('./')))).toBe(true);
  expect(decoders).toEqual([]);

  await add('a.jpg', 'b.jpg', 'c.heic', 'd.webm');
  await expect(drive.transfers).toContainText('Uploaded 2 files, and skipped 2');
  await drive.finishTransfers();
  await expect(headings(page)).toHaveText(['June 2024', 'July 2022', 'March 2021']);
  await expect(page.locator('.photo canvas:visible')).toHaveCount(4);
  await expectAccessible(page);
  const thumbnail = await owned.look((volume) => volume.thumbnail('/Photos/2024-06/a.jpg'));
  expect(await sharp(thumbnail).metadata()).not.toHaveProperty('exif');

  const devtools = await context.newCDPSession(page);
  await tile(page, 'b.jpg').tap();
  await swipe(devtools, drive.dialog.getByRole('img', { name: 'b.jpg' }), -120);
  await expect(drive.dialog.getByRole('img', { name: 'c.heic' })).toHaveJSProperty('naturalWidth', 640);
  await drive.button('Details').tap();
  await expect(drive.dialog).toContainText(/Jul 8, 2022, 9:10.AM UTC\+02:00.*Pear Phone 9/);
  await expectAccessible(page);
  await drive.button('Close the preview').tap();
  expect(await page.evaluate((url) => caches.match(url).then(Boolean), decoders[0])).toBe(true);

  await hold(devtools, tile(page, 'c.heic'), () => page.getByText('1 selected').waitFor());
  await drive.button('Select June 2024').tap();
  await expect(page.getByText('3 selected')).toBeVisible();
  await expectAccessible(page);
  const zip = await drive.downloadFrom(() => drive.button('Download').tap());
  expect(Object.keys(await unzipped(world, zip)).sort()).toEqual(Object.keys(files));
});

test('another app sends photos, and a selection opens as an album @touch', async ({ page, drive, world }) => {
  const local = writeTree(world.folder(), {
    'Lake trip/a.jpg': await photo('2024:06:02 10:00:00'),
    'Lake trip/b.jpg': await photo('2024:06:01 10:00:00'),
    'Lake trip/private.heic': HEIC,
  });
  const { machine, key, site } = await world.flickr(local);
  const url = await world.serve(machine, 'flickr:');
  await drive.unlock(url, key);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  // The system posts a form as the manifest describes it.
  const target = await page.evaluate(
    async () => document.querySelector<HTMLLinkElement>('link[rel=manifest]')?.href ?? '',
  );
  const { action, method, enctype, params } = (await (await fetch(target)).json()).share_target;
  await page.goto(
    await world.host(
      writeTree(world.folder(), {
        'index.html': `<link rel="icon" href="data:,"><form action="${action}" method="${method}" enctype="${enctype}"><input type="file" name="${params.files[0].name}"><button>Send</button></form>`,
      }),
    ),
  );
  await page
    .locator('input')
    .setInputFiles({ name: 'sent.jpg', mimeType: 'image/jpeg', buffer: await photo('2020:01:01 10:00:00') });
  await drive.button('Send').tap();
  await page.getByText('Not stored yet: 1 photo').waitFor();
  await page.reload();
  await page.getByText('Not stored yet: 1 photo').waitFor();
  await drive.submitPassword(key);
  await drive.enter();
  await expect(drive.dialog).toContainText('has sent sent.jpg');
  const marks = () =>
    page.evaluate(async () => (await (await caches.open(`ffs-received ${location.origin}/`)).keys()).length);
  expect(await marks()).toBe(1);
  await drive.button('Add').tap();
  await drive.finishTransfers();
  await expect(headings(page)).toHaveText(['June 2024', 'July 2022', 'January 2020']);
  await expect.poll(marks).toBe(0);

  await drive.button('Select').tap();
  for (const name of ['a.jpg', 'b.jpg']) await tile(page, name).tap();
  await page.getByText('2 selected').waitFor();
  await drive.button('Share').tap();
  await drive.button('Create link').tap();
  await page.goto(site + new URL(await page.getByLabel('Link', { exact: true }).inputValue()).hash);
  await expect(page.getByRole('heading', { name: 'Lake trip' })).toBeVisible();
  await expect(page.locator('.photo canvas:visible')).toHaveCount(2);
  await expect(headings(page)).toHaveText(['June 2024']);
  await drive.button('Slideshow').tap();
  await expect(drive.dialog.getByRole('img', { name: 'a.jpg' })).toBeVisible();
  await expect(drive.dialog.getByRole('img', { name: 'b.jpg' })).toBeVisible();
});

test('the keyboard and the scrubber reach every month @desktop', async ({ page, drive, world }) => {
  const [owned, jpeg] = [new OwnedVolume(world), await photo('2024:01:01 00:00:00')];
  await owned.edit(async (volume) => {
    for (let i = 0; i < 240; i++)
      await volume.writeFile(`/${i}.jpg`, jpeg, {
        media: { taken: Date.UTC(2024, 11 - Math.floor(i / 10), 20 - (i % 10)) },
      });
  });
  await drive.unlock(await owned.serve(), owned.key);
  await drive.view('Photos');
  // Without a thumbnail a photo has an icon, and no other until it is selected.
  await expect(tile(page, '0.jpg').locator('svg')).toHaveClass(/lucide-image/);
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press('ArrowRight', 'Space', 'Shift+ArrowRight', 'Shift+ArrowRight');
  await expect(page.getByText('3 selected')).toBeVisible();
  // Both presses must count, though they come in the very moment that the viewer shows its photo.
  await page.evaluate(() => {
    new MutationObserver((_, observer) => {
      if (!document.querySelector('.preview')?.textContent?.includes('240 of 240')) return;
      observer.disconnect();
      for (const key of ['ArrowLeft', 'ArrowLeft'])
        document.activeElement?.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }));
    }).observe(document.body, { subtree: true, childList: true });
  });
  await press('Escape', 'End', 'Enter');
  await expect(drive.dialog.getByRole('img', { name: '237.jpg' })).toBeVisible();
  await press('Escape');
  await expect(tile(page, '237.jpg')).toHaveClass(/cursor/);

  const scrubber = page.getByRole('slider', { name: 'Date' });
  await press('Tab', 'Home', 'PageDown', 'ArrowDown');
  await expect(scrubber).toHaveAttribute('aria-valuetext', 'November 2023');
  await expect(tile(page, '130.jpg')).toBeInViewport();
  await scrubber.click({ position: { x: 20, y: 1 } });
  await expect(tile(page, '0.jpg')).toBeInViewport();
  await page.getByLabel('Go to a month').selectOption('2023-06');
  await expect(tile(page, '180.jpg')).toBeInViewport();
  await page.setViewportSize({ width: 500, height: 800 });
  await expect(scrubber).toHaveAttribute('aria-valuetext', 'June 2023');
  expect(await page.locator('.photo').count()).toBeLessThan(60);

  for (const name of ['180.jpg', '181.jpg']) await tile(page, name).click({ modifiers: ['Control'] });
  await page.getByText('2 selected').waitFor();
  await owned.edit((volume) => volume.rename('/181.jpg', '/moved.jpg'));
  await page.evaluate(() => document.dispatchEvent(new Event('visibilitychange')));
  await tile(page, 'moved.jpg').waitFor();
  await drive.button('Download').click();
  await expect(page.getByText('has moved or deleted 1 of these')).toBeVisible();
});

for (const name of ['Firefox', 'WebKit']) {
  test(`${name} adds a HEIC and shows it, at phone size @desktop`, async ({ world }) => {
    const owned = new OwnedVolume(world);
    const start = async () =>
      name === 'WebKit' ? startWebKit(world, 400) : (await Puppet.firefox(world, 400)).remote();
    const [browser, url] = await Promise.all([start(), owned.serve()]);
    const visitor = new Visitor(browser);
    await visitor.goto(url);
    await visitor.fill('Password', owned.key);
    for (const button of ['Unlock', 'Not now', 'Photos', 'Add photos']) await visitor.click('button', button);
    await browser.attach(
      `document.querySelector('input[type=file]')`,
      join(writeTree(world.folder(), { 'c.heic': HEIC }), 'c.heic'),
    );
    await visitor.click('button', 'Clear finished transfers');
    await visitor.sees('text', 'July 2022');
    await visitor.until(`innerWidth < 720 && document.querySelector('.photo canvas')?.width === 256`);
    await browser.click(`document.querySelector('.photo')`);
    await visitor.until(`document.querySelector('img[alt="c.heic"]')?.naturalWidth === 640`);
    expect(await visitor.uncaughtErrors()).toEqual([]);
  });
}
