import { expect, test } from './support/test.ts';
import { editVolume } from './support/world.ts';

test('the place, the scroll position and Back outlive a reload and a lock', async ({
  page,
  drive,
  served,
}) => {
  await editVolume(served.machine, served.store, async (volume) => {
    await volume.mkdir('/Documents/Empty/Deep');
    for (let index = 0; index < 900; index++)
      await volume.writeFile(`/Documents/Empty/Deep/file ${index}`, new Uint8Array());
  });
  const stored = () =>
    page.evaluate(() => JSON.stringify([location.href, history.state, sessionStorage, localStorage]));
  const scrollTop = () => page.getByRole('grid').evaluate((grid) => grid.scrollTop);
  await drive.unlock(served.url, served.key);
  await drive.open('Documents', 'Empty', 'Deep');
  await expect(page.getByRole('grid')).toHaveAttribute('aria-rowcount', '901');
  const before = await stored();
  await page.getByRole('grid').evaluate((grid) => grid.scrollTo(0, 30_000));
  await expect.poll(stored).not.toBe(before);
  expect(await stored()).not.toMatch(/Documents|"Deep|30000/);

  for (const leave of [() => page.reload(), () => drive.button('Lock').click()]) {
    await leave();
    await drive.submitPassword(served.key);
    await drive.enter();
    await expect(page.getByRole('navigation', { name: 'Folders' })).toHaveText('FilesDocumentsEmptyDeep');
    await expect.poll(scrollTop).toBe(30_000);
  }
  await page.goBack();
  await expect(drive.row('Deep')).toBeVisible();

  // Back closes a menu and stays, and a menu that was closed costs no extra step.
  await drive.button('Sort').click();
  await page.goBack();
  await expect(page.getByRole('menu')).toBeHidden();
  await drive.button('Sort').click();
  await drive.choose('Size');
  await expect(drive.row('Deep')).toBeVisible();
  await page.goBack();
  await expect(drive.row('plan.txt')).toBeVisible();
});

test('Lock closes a page in its own tab, and picture-in-picture @desktop', async ({
  page,
  context,
  drive,
  sample,
  expectedErrors,
}) => {
  expectedErrors.push(/Blocked script execution/);
  await page.clock.install();
  await drive.unlock(sample.site, sample.key);
  await drive.open('Hostile', 'page.html');
  const [tab] = await Promise.all([context.waitForEvent('page'), drive.button(/View as a page/).click()]);
  await expect(tab.frameLocator('iframe').getByRole('heading')).toHaveText('Stored page');
  await drive.button('Close the preview').click();
  await drive.crumb('Files');
  await drive.open('Media', 'clip.webm');
  await drive.seek(0.5);
  const video = await page.locator('video').elementHandle();
  await video?.evaluate(async (media: HTMLVideoElement) => void (await media.requestPictureInPicture()));

  await page.clock.fastForward('02:00:00');
  await expect(page.getByRole('heading', { name: 'Locked' })).toBeVisible();
  await expect.poll(() => tab.isClosed()).toBe(true);
  await expect.poll(() => page.evaluate(() => document.pictureInPictureElement === null)).toBe(true);
  expect(await video?.evaluate((media: HTMLVideoElement) => media.readyState)).toBe(0);
});

test('a PDF on show puts the idle lock off, but not for ever @desktop', async ({ page, drive, sample }) => {
  await page.clock.install();
  await drive.unlock(sample.site, sample.key);
  await drive.open('Documents', 'letter.pdf');
  await expect(page.locator('.preview iframe')).toBeVisible();
  await page.clock.fastForward('01:10:00');
  await expect(page.locator('.preview iframe')).toBeVisible();
  await page.clock.fastForward('06:00');
  await expect(page.getByText('FFS locked itself')).toBeVisible();
});
