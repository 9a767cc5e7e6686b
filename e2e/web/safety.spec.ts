import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { startHttp } from '@ffs/stores/test-hosts';
import { chromium } from '@playwright/test';
import { PASSWORD } from '../support/index.ts';
import { chromiumOptions } from './support/browsers.ts';
import { Drive } from './support/drive.ts';
import { expect, NETWORK_ERROR, test } from './support/test.ts';
import type { World } from './support/world.ts';

/** A server that lets any page call it, and notes all that it is sent. */
async function listener(world: World) {
  const heard: string[] = [];
  const { url } = world.own(
    await startHttp(async (request, response) => {
      let body = '';
      for await (const piece of request) body += piece;
      heard.push(`${request.url} ${request.rawHeaders.join(' ')} ${body}`);
      response
        .writeHead(404, { 'Access-Control-Allow-Origin': '*', 'Access-Control-Allow-Headers': '*' })
        .end();
    }),
  );
  return { url, heard };
}

test('stored HTML and SVG run no script, in a preview or in a tab of their own', async ({
  page,
  context,
  drive,
  sample,
  expectedErrors,
}) => {
  expectedErrors.push(/Blocked script execution/);
  await drive.unlock(sample.site, sample.key);
  await drive.open('Hostile', 'drawing.svg');
  const picture = drive.dialog.getByRole('img');
  await expect(picture).toHaveJSProperty('naturalWidth', 80);
  const svgTab = await context.newPage();
  await svgTab.goto((await picture.getAttribute('src')) ?? '');

  await drive.button('Next').click();
  await expect(drive.dialog.locator('pre')).toContainText('<script>');
  const [htmlTab] = await Promise.all([context.waitForEvent('page'), drive.button(/View as a page/).click()]);
  await expect(htmlTab.frameLocator('iframe').getByRole('heading')).toHaveText('Stored page');

  for (const tab of [svgTab, htmlTab.frames()[1]]) {
    const seen = await tab.evaluate(() => [
      origin,
      document.documentElement.id,
      document.querySelectorAll('script').length,
    ]);
    expect(seen).toEqual(['null', '', 1]);
  }
  expect(await page.evaluate(() => localStorage.getItem('ran'))).toBeNull();
});

test('the policy holds on a static host, in the page and in the worker @desktop', async ({
  page,
  drive,
  sample,
  world,
  expectedErrors,
}) => {
  expectedErrors.push(/Content Security Policy/);
  const outside = await listener(world);
  await drive.unlock(sample.site, sample.key);
  await expect(page.addScriptTag({ content: 'window.ran = true' })).rejects.toThrow(
    'Content Security Policy',
  );
  await expect(page.addScriptTag({ url: `${outside.url}/page.js` })).rejects.toThrow();
  const [worker] = page.workers();
  await expect(worker.evaluate(`import('${outside.url}/worker.js')`)).rejects.toThrow();
  expect(outside.heard).toEqual([]);
});

test('a crafted link sends no password, key or token anywhere @desktop', async ({
  page,
  drive,
  served,
  world,
  expectedErrors,
}) => {
  expectedErrors.push(NETWORK_ERROR);
  const outside = await listener(world);
  await drive.unlock(`${served.url}&store=${outside.url}/&flickr=${outside.url}&key=k`, served.key);
  await expect(drive.row('README.md')).toBeVisible();
  expect(outside.heard).toEqual([]);

  const simulator = await world.simulator();
  const site = await world.siteOf(simulator);
  await page.goto(`${site}#store=flickr:someone&flickr=${outside.url}`);
  await expect(page.getByLabel('Flickr API key')).toHaveValue('');
  for (const link of [`store=${outside.url}/`, `store=flickr:someone&key=theirs&flickr=${outside.url}`]) {
    await page.goto(`${site}#${link}`);
    await expect(page.getByText('another store than this site’s own')).toBeVisible();
    const before = outside.heard.length;
    await drive.submitPassword(PASSWORD);
    await expect.poll(() => outside.heard.length).toBeGreaterThan(before);
  }
  const token = served.url.split('token=')[1];
  for (const secret of [PASSWORD.split(' ')[0], simulator.apiKey, token, served.key]) {
    expect(outside.heard.join('\n')).not.toContain(secret);
  }
});

test('locks when idle, and not while in use', async ({ page, drive, sample }) => {
  await page.clock.install();
  await drive.unlock(sample.site, sample.key);
  await drive.view('Settings');
  await page.getByLabel('Lock when idle').selectOption('After 5 minutes');
  await page.clock.fastForward('04:00');
  await drive.view('Files');
  await page.clock.fastForward('04:00');
  await expect(drive.row('README.md')).toBeVisible();
  await page.clock.fastForward('01:10');
  await expect(page.getByText('FFS locked itself')).toBeVisible();
});

test('locking ends the workers, and leaves no key or plaintext in the browser’s profile @desktop', async ({
  sample,
  world,
}) => {
  const profile = world.folder();
  const context = await chromium.launchPersistentContext(profile, chromiumOptions());
  const drive = new Drive(await context.newPage());
  const { page } = drive;
  await drive.unlock(sample.site, PASSWORD);
  // The worker that derived the key has already ended.
  await expect.poll(() => page.workers().length).toBe(1);
  const [holder] = page.workers();
  await drive.button('Gallery').click();
  await drive.open('Odd names');
  await page.getByRole('searchbox').fill('plan.txt');
  await drive.open('plan.txt');
  await expect(drive.dialog).toContainText('Leave at dawn');
  await drive.button('Close the preview').click();
  await page.getByRole('searchbox').fill('drawing');
  await drive.open('drawing.svg');
  await expect(drive.dialog.getByRole('img')).toHaveJSProperty('naturalWidth', 80);
  await drive.button('Close the preview').click();
  await Promise.all([holder.waitForEvent('close'), drive.button('Lock').click()]);
  await page.goBack();
  await expect(page.getByRole('heading', { name: 'Locked' })).toBeVisible();
  await context.close();

  const files = readdirSync(profile, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  const contents = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name)));
  const isStored = (text: string) =>
    contents.some((bytes) => bytes.includes(text) || bytes.includes(text, 0, 'utf16le'));
  // What the app does keep is found, so the search can see into the profile.
  expect(isStored('"layout":"gallery"')).toBe(true);
  const secrets = [
    PASSWORD,
    sample.key,
    'Odd names',
    'plan.txt',
    'Leave at dawn',
    'drawing.svg',
    "setItem('ran'",
  ];
  expect(secrets.filter(isStored)).toEqual([]);
});
