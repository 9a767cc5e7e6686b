import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { imagesIn, MIB, PASSWORD, seededBytes, sha256, writeTree } from '../support/index.ts';
import { BINARY } from './support/sample.ts';
import { expect, expectAccessible, hashOf, NETWORK_ERROR, test } from './support/test.ts';
import { APP, editVolume } from './support/world.ts';

const DATA = seededBytes('data', 24 * MIB);

/** Runs `code` in each of the app's workers before its own script, to take something away from it. */
async function impairWorkers(page: Page, code: string): Promise<void> {
  await page.addInitScript((code) => {
    window.Blob = class extends Blob {
      constructor(parts: BlobPart[] = [], options: BlobPropertyBag = {}) {
        super(options.type === 'text/javascript' ? [...parts, code] : parts, options);
      }
    };
  }, code);
}

test('429 and 404 from the CDN are waited out, with a message', async ({
  page,
  drive,
  world,
  expectedErrors,
}) => {
  expectedErrors.push(NETWORK_ERROR);
  const { simulator, site, key } = await world.flickr(writeTree(world.folder(), { 'data.bin': DATA }));
  simulator.addFault({ on: 'download', kind: '429', count: 1000 });
  await page.goto(site);
  await drive.submitPassword(key);
  await expect(page.getByText('Trying again in')).toBeVisible();
  await expect(page.getByRole('alert')).toBeHidden();
  simulator.clearFaults();
  await drive.enter();

  await expect(drive.row('data.bin')).toBeVisible();
  simulator.addFault({ on: 'download', kind: '404', count: 1000 });
  const download = drive.download('data.bin');
  await expect(page.getByText('Trying again in')).toBeVisible();
  simulator.clearFaults();
  expect(await hashOf(await download)).toBe(sha256(DATA));
  await expect(page.getByText('Trying again in')).toBeHidden();

  await drive.button('Lock').click();
  for (const [state, cause] of [
    ['free', /Pro/],
    ['restricted', /download/],
    ['closed', /closed/],
  ] as const) {
    simulator.setAccount(state);
    await drive.submitPassword(key);
    await expect(page.getByRole('alert')).toContainText(cause);
    await expect(page.getByRole('alert')).toContainText('The host refuses access');
  }
});

test('a download that is cancelled, locked or orphaned never looks complete', async ({
  page,
  context,
  drive,
  world,
}) => {
  const { simulator, site, key } = await world.flickr(writeTree(world.folder(), { 'data.bin': DATA }), {
    range: true,
  });
  await drive.unlock(site, key);
  simulator.configure({ downMbit: 1 });
  const cancelled = await drive.download('data.bin');
  await drive.button('Cancel', drive.transfers).click();
  expect(await cancelled.failure()).not.toBeNull();
  await expect(drive.transfers).toContainText('Cancelled');
  await drive.button('Clear finished transfers').click();

  const locked = await drive.downloadFrom(() => drive.button('Download all').click());
  await drive.button('Lock').click();
  await drive.button('Lock anyway').click();
  expect(await locked.failure()).not.toBeNull();

  simulator.configure({ downMbit: 0 });
  await drive.submitPassword(key);
  await drive.enter();
  simulator.configure({ downMbit: 1 });
  const orphaned = await drive.download('data.bin');
  await context.newPage();
  page.on('dialog', (question) => question.accept());
  await page.goto('about:blank');
  expect(await orphaned.failure()).not.toBeNull();
});

test('damage fails the download and names the file, and the others still read', async ({
  page,
  drive,
  served,
}) => {
  await served.machine.ok(['put', served.store, '-', '/data.bin'], { input: DATA });
  const { path } = imagesIn(served.store)[0];
  const image = readFileSync(path);
  image[image.length >> 1] ^= 1;
  writeFileSync(path, image);

  await drive.unlock(served.url, served.key);
  expect(await (await drive.download('data.bin')).failure()).not.toBeNull();
  await expect(drive.transfers.getByRole('alert')).toContainText('/data.bin');
  await expectAccessible(page);
  await drive.button('Clear finished transfers').click();
  expect(
    await (await drive.downloadFrom(() => drive.button('Download all').click())).failure(),
  ).not.toBeNull();
  await drive.button('Clear finished transfers').click();
  expect(await hashOf(await drive.download('binary.dat'))).toBe(sha256(BINARY));
  await drive.view('Health');
  await drive.button('Full check').click();
  await expect(page.getByText('Cannot be read: /data.bin').first()).toBeVisible();
});

test('with no service worker, small files still download and a huge one is refused at once', async ({
  page,
  drive,
  served,
}) => {
  await editVolume(served.machine, served.store, async (volume) => {
    const file = await volume.create('/huge.bin');
    await file.truncate(5 * 1024 * MIB);
    await file.close();
  });
  await page.addInitScript(() => {
    Reflect.deleteProperty(Navigator.prototype, 'serviceWorker');
    Reflect.deleteProperty(window, 'showSaveFilePicker');
  });
  await drive.unlock(served.url, served.key);
  expect(await hashOf(await drive.download('binary.dat'))).toBe(sha256(BINARY));
  await drive.act('huge.bin', 'Download');
  await expect(drive.transfers.getByRole('alert')).toContainText('no service worker');
  await drive.open('Hostile', 'drawing.svg');
  await expect(drive.dialog.getByRole('img')).toHaveAttribute('src', /^data:image\/svg\+xml/);
});

test('with no service worker, a large file streams to the file that the visitor picks @desktop', async ({
  page,
  drive,
  served,
}) => {
  await editVolume(served.machine, served.store, async (volume) => {
    const file = await volume.create('/large.bin');
    await file.write(257 * MIB, Buffer.from('the end'));
    await file.close();
  });
  // The system's dialog cannot be driven, so the page is handed a real file from its private file system.
  await page.addInitScript(() => {
    Reflect.deleteProperty(Navigator.prototype, 'serviceWorker');
    const pick = async () =>
      (await navigator.storage.getDirectory()).getFileHandle('picked', { create: true });
    Object.assign(window, { showSaveFilePicker: pick });
  });
  await drive.unlock(served.url, served.key);
  await drive.act('large.bin', 'Download');
  await drive.finishTransfers();
  const tail = await page.evaluate(async (start) => {
    const handle = await (await navigator.storage.getDirectory()).getFileHandle('picked');
    return (await handle.getFile()).slice(start).text();
  }, 257 * MIB);
  expect(tail).toBe('the end');
});

test('downloads stream again after a hard reload @desktop', async ({ page, drive, sample }) => {
  await drive.unlock(sample.site, sample.key);
  const devtools = await page.context().newCDPSession(page);
  await Promise.all([page.waitForEvent('load'), devtools.send('Page.reload', { ignoreCache: true })]);
  await drive.submitPassword(sample.key);
  const download = await drive.download('binary.dat');
  expect(download.url()).toContain('/stream/');
  expect(await hashOf(download)).toBe(sha256(BINARY));
});

test('without what Safari 16 lacks, files show, and a ZIP tells its length @desktop', async ({
  page,
  drive,
  sample,
}) => {
  const lacks = `delete AbortSignal.any; delete URL.canParse; delete URL.parse; delete Promise.withResolvers;
    delete Object.groupBy; delete Map.groupBy; delete ReadableStream.prototype[Symbol.asyncIterator];`;
  await page.addInitScript((lacks) => {
    // Imports run in order, so this is gone before the worker's script starts.
    const first = URL.createObjectURL(new Blob([lacks], { type: 'text/javascript' }));
    window.Blob = class extends Blob {
      constructor(parts: BlobPart[] = [], options: BlobPropertyBag = {}) {
        super(options.type === 'text/javascript' ? [`import "${first}";`, ...parts] : parts, options);
      }
    };
  }, lacks);
  await page.addInitScript(lacks);
  await drive.unlock(sample.site, sample.key);
  const [response, zip] = await Promise.all([
    page.waitForResponse(/\/stream\//),
    drive.download('Documents'),
  ]);
  expect(Number(response.headers()['content-length'])).toBe(readFileSync(await zip.path()).length);
  await drive.open('Documents', 'plan.txt');
  await expect(drive.dialog.locator('pre')).toHaveText('Leave at dawn.');
  expect(readFileSync(join(APP, 'ffs.html'), 'utf8')).not.toContain('light-dark(');

  await page.addInitScript('delete window.DecompressionStream');
  await page.reload();
  await expect(page.getByText('FFS needs Safari or iOS 16.4')).toBeVisible();
});

test('too little memory has its own message', async ({ page, drive, sample }) => {
  await impairWorkers(
    page,
    `WebAssembly.Memory.prototype.grow = WebAssembly.instantiate = () => { throw new RangeError('Out of memory'); };`,
  );
  await page.goto(sample.site);
  await drive.submitPassword(PASSWORD);
  await expect(page.getByRole('alert')).toContainText('256 MiB of memory');
});

test('with no WebAssembly the password still opens it @long', async ({ page, drive, sample }) => {
  await impairWorkers(page, 'delete self.WebAssembly;');
  await page.addInitScript(() => Reflect.deleteProperty(window, 'WebAssembly'));
  await page.goto(sample.site);
  await expect(page.getByText('WebAssembly turned off')).toBeVisible();
  await drive.submitPassword(PASSWORD);
  await drive.row('README.md').waitFor({ timeout: 0 });
  expect(await hashOf(await drive.download('binary.dat'))).toBe(sha256(BINARY));
});

test('an insecure origin says that it needs https', async ({ page, sample }) => {
  await page.goto(sample.site.replace('127.0.0.1', 'insecure.test'));
  await expect(page.getByRole('heading', { name: 'FFS needs https' })).toBeVisible();
});
