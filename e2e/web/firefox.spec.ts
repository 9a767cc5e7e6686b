import { PASSWORD, sha256 } from '../support/index.ts';
import { Puppet } from './support/puppet.ts';
import { BINARY } from './support/sample.ts';
import { expect, hashOf, test, unzip } from './support/test.ts';

test('Firefox unlocks, browses, previews, seeks and downloads @desktop', async ({ world, sample }) => {
  const firefox = await Puppet.firefox(world);
  const { page } = firefox;
  const errors: string[] = [];
  page.on('pageerror', (error) => errors.push(String(error)));
  const widthOf = (selector: string) =>
    page.$eval(selector, (image) => (image as HTMLImageElement).naturalWidth).catch(() => 0);
  await page.goto(sample.site);
  await firefox.unlock(PASSWORD);
  expect(await hashOf(await firefox.download('binary.dat'))).toBe(sha256(BINARY));
  expect(unzip('-p', await firefox.download('Documents', 'Documents.zip'), 'Documents/plan.txt')).toBe(
    'Leave at dawn.\n',
  );
  await firefox.click('Clear finished transfers');

  await firefox.open('README.md');
  await expect.poll(() => widthOf('.prose img')).toBe(600);
  await firefox.click('Close the preview');
  await firefox.open('Photos');
  await expect.poll(() => widthOf('[aria-label="turned.jpg"] img')).toBe(128);
  await page.locator('input[type=search]').fill('clip');
  await firefox.open('clip.webm');
  const video = await page.waitForSelector('video');
  const reached = await video?.evaluate(async (media) => {
    if (media.readyState === 0)
      await new Promise((resolve) => media.addEventListener('loadedmetadata', resolve));
    media.pause();
    media.currentTime = 9;
    await new Promise((resolve) => media.addEventListener('seeked', resolve));
    return media.currentTime;
  });
  expect(reached).toBeCloseTo(9, 0);
  expect(errors).toEqual([]);
});
