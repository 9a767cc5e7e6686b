import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { startStaticHost } from '@ffs/stores/test-hosts';
import { chromium, type Page, type Route } from '@playwright/test';
import { PASSWORD } from '../support/index.ts';
import { chromiumOptions } from './support/browsers.ts';
import { expect, NETWORK_ERROR, test, unzipped } from './support/test.ts';
import { APP } from './support/world.ts';

const withoutServiceWorker = (page: Page) =>
  page.addInitScript(() => Reflect.deleteProperty(Navigator.prototype, 'serviceWorker'));

test('the first load, up to the first listing, is under 300 KB gzipped @desktop', async ({
  page,
  context,
  drive,
  sample,
}) => {
  // The rest of the app is fetched by this list, which the first listing must not need.
  await page.addInitScript(() => {
    const { fetch } = window;
    window.fetch = (url, init) => (/app-files/.test(String(url)) ? new Promise(() => {}) : fetch(url, init));
  });
  const loaded = new Set(['service-worker.js']);
  context.on('request', (request) => {
    const path = /\/(assets\/.+|icon\.svg|manifest\.webmanifest|)$/.exec(request.url())?.[1];
    if (path !== undefined) loaded.add(path || 'index.html');
  });
  await drive.unlock(sample.site, PASSWORD);
  await expect(drive.row('README.md')).toBeVisible();
  const bytes = [...loaded].reduce((sum, path) => sum + gzipSync(readFileSync(join(APP, path))).length, 0);
  test.info().annotations.push({ type: 'first load', description: `${bytes} bytes` });
  // The workers' scripts must be among what was counted.
  expect([...loaded].join()).toContain('argon2');
  expect(bytes).toBeLessThan(300_000);
});

test('with its host gone, every part of the app opens, and it starts again @desktop', async ({
  page,
  drive,
  world,
  sample,
  expectedErrors,
}) => {
  expectedErrors.push(NETWORK_ERROR);
  const { simulator, key } = await world.flickr(sample.folder);
  const host = await startStaticHost(APP);
  const link = new URLSearchParams({
    store: `flickr:${simulator.userId}`,
    key: simulator.apiKey,
    flickr: simulator.url,
  });
  await drive.unlock(`${host.url}#${link}`, key);
  await expect.poll(() => page.evaluate(async () => Boolean(await caches.match('./')))).toBe(true);
  await host.close();

  await drive.view('History');
  await expect(page.getByRole('heading', { name: 'History' })).toBeVisible();
  await drive.view('Files');
  expect(await unzipped(world, await drive.download('Photos'))).toHaveProperty(['Photos/wide.png']);
  await drive.open('README.md');
  await expect(drive.dialog.locator('.hljs-number')).toHaveText('42');

  await page.reload();
  await drive.submitPassword(PASSWORD);
  await expect(drive.dialog.locator('.hljs-number')).toHaveText('42');
});

test('a part that could not be fetched fails in its own place, and comes when the host is back @desktop', async ({
  page,
  context,
  drive,
  served,
  expectedErrors,
}) => {
  expectedErrors.push(NETWORK_ERROR);
  await withoutServiceWorker(page);
  await context.route(/app-files|OtherView|VersionsDialog|Highlighted|Markdown/, (route) => route.abort());
  await drive.unlock(served.url, served.key);
  await drive.open('README.md');
  await expect(drive.dialog.locator('pre')).toContainText('# Trip notes');
  await drive.button('Close the preview').click();
  await drive.act('README.md', 'Versions');
  await expect(drive.dialog).toContainText('had not been fetched');
  await drive.button('Close').click();
  await drive.view('History');
  await expect(page.getByRole('alert')).toContainText('had not been fetched');
  await context.unrouteAll();
  await drive.button('Try again').click();
  await expect(page.getByRole('heading', { name: 'History' })).toBeVisible();
});

test('keys do not reach the page while a dialog is being fetched @desktop', async ({
  page,
  context,
  drive,
  served,
}) => {
  await withoutServiceWorker(page);
  const held = new Promise<Route>((resolve) => context.route(/ShortcutsDialog/, resolve));
  await context.route(/app-files/, () => {});
  await drive.unlock(served.url, served.key);
  await drive.select('README.md');
  for (const key of ['?', 'Space', 'Enter', 'Delete', 'Control+a']) await page.keyboard.press(key);
  await (await held).continue();
  await expect(drive.dialog).toContainText('Keyboard shortcuts');
  await page.keyboard.press('Escape');
  await expect(page.getByText('1 selected')).toBeVisible();
  await expect(drive.row('README.md').getByRole('checkbox')).toBeChecked();
});

test('the browser offers to install it, starting at the link that is open @desktop', async ({ world }) => {
  // A private window installs nothing.
  const context = world.own(await chromium.launchPersistentContext(world.folder(), chromiumOptions()));
  const page = await context.newPage();
  const app = await world.app();
  const devtools = await context.newCDPSession(page);
  for (const link of [app, `${app}#store=flickr:someone`]) {
    await page.goto(link);
    await expect.poll(async () => (await devtools.send('Page.getAppManifest')).manifest.startUrl).toBe(link);
    await expect
      .poll(() => devtools.send('Page.getInstallabilityErrors'))
      .toEqual({ installabilityErrors: [] });
  }
});
