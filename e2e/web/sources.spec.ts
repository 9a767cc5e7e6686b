import { copyFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { openStore } from '@ffs/stores';
import { startS3 } from '@ffs/stores/test-hosts';
import { SAMPLE_PASSWORD, sampleHashes, uploadSample } from '../../packages/core/test/classic/sample.ts';
import { imagesIn, MIB, PASSWORD, seededBytes, sha256, writeTree } from '../support/index.ts';
import type { Drive } from './support/drive.ts';
import { BINARY } from './support/sample.ts';
import { expect, expectAccessible, hashOf, NETWORK_ERROR, test, unzipped } from './support/test.ts';
import { APP } from './support/world.ts';

const DATA = seededBytes('data', 6 * MIB);

async function enterAddress(drive: Drive, address: string, apiKey?: string): Promise<void> {
  await drive.page.getByLabel('Address or link').fill(address);
  if (apiKey) await drive.page.getByLabel('Flickr API key').fill(apiKey);
  await drive.button('Continue').click();
}

async function chooseFolder(drive: Drive, folder: string): Promise<void> {
  const [chooser] = await Promise.all([
    drive.page.waitForEvent('filechooser'),
    drive.button('Choose a folder of images').click(),
  ]);
  await chooser.setFiles(folder);
}

test('the start page asks for a Flickr account once, and takes a share link', async ({
  page,
  drive,
  world,
}) => {
  const { simulator, machine, key } = await world.flickr(writeTree(world.folder(), { 'Shared/a.txt': 'a' }));
  const app = await world.app();
  await page.goto(`${app}#flickr=${simulator.url}`);
  await enterAddress(drive, 'nonsense');
  await expect(page.getByRole('alert')).toContainText('Enter flickr:USER');
  await expectAccessible(page);
  await enterAddress(drive, `flickr.com/photos/${simulator.userId}/`, simulator.apiKey);
  await drive.submitPassword(key);
  await expect(drive.row('Shared')).toBeVisible();
  await drive.unlock(app, key);
  await expect(drive.row('Shared')).toBeVisible();

  await machine.ok(['link', 'flickr:', 'https://elsewhere.test/']);
  const link =
    /https:\S+/.exec((await machine.ok(['share', 'create', 'flickr:', '/Shared'])).stdout)?.[0] ?? '';
  await drive.button('Lock').click();
  await drive.button('Open another store').click();
  await enterAddress(drive, link);
  await expect(drive.row('a.txt')).toBeVisible();
  expect(page.url()).toContain(app);
});

test('the start page takes a published site, and a folder of renamed images', async ({
  page,
  drive,
  world,
  sample,
}) => {
  // Another path on the same host: the static server sends no CORS header.
  const root = world.folder();
  const machine = world.box.machine();
  await machine.ok(['publish', sample.store, join(root, 'volume')]);
  copyFileSync(join(APP, 'ffs.html'), join(root, 'index.html'));
  copyFileSync(join(APP, 'ffs-config.json'), join(root, 'ffs-config.json'));
  const host = await world.host(root);
  await page.goto(host);
  await enterAddress(drive, `${host}volume`);
  await drive.submitPassword(sample.key);
  await expect(drive.row('README.md')).toBeVisible();

  const exported = writeTree(world.folder(), { 'account.json': '{}' });
  for (const [index, { path }] of imagesIn(sample.store).entries())
    copyFileSync(path, join(exported, `photo_${index}_o.png`));
  await page.goto(await world.app());
  await chooseFolder(drive, exported);
  await drive.submitPassword(sample.key);
  expect(await hashOf(await drive.download('binary.dat'))).toBe(sha256(BINARY));
});

test('the single file opens from a disk, alone, and reads a folder and Flickr', async ({
  page,
  isMobile,
  drive,
  world,
  sample,
}) => {
  const stick = join(world.folder(), 'ffs.html');
  copyFileSync(join(APP, 'ffs.html'), stick);
  await page.goto(pathToFileURL(stick).href);
  await chooseFolder(drive, sample.store);
  // The worker that derives the key starts in its own way here, which one size is enough to show.
  await drive.submitPassword(isMobile ? sample.key : PASSWORD);
  expect(await hashOf(await drive.download('binary.dat'))).toBe(sha256(BINARY));
  expect(await unzipped(world, await drive.download('Photos'))).toHaveProperty(['Photos/wide.png']);
  await drive.open('README.md');
  await expect(drive.dialog.getByRole('img', { name: 'Ours' })).toHaveJSProperty('naturalWidth', 600);
  await drive.button('Close the preview').click();
  await drive.open('Media', 'clip.webm');
  expect(await drive.seek(0.9)).toBeCloseTo(9, 0);

  const { simulator, key } = await world.flickr(writeTree(world.folder(), { 'a.txt': 'a' }));
  const link = new URLSearchParams({
    store: `flickr:${simulator.userId}`,
    key: simulator.apiKey,
    flickr: simulator.url,
  });
  await drive.unlock(`${pathToFileURL(stick)}#${link}`, key);
  await expect(drive.row('a.txt')).toBeVisible();
});

test('a classic volume opens from the simulator with the hashes of the original @desktop', async ({
  page,
  drive,
  world,
}) => {
  const simulator = await world.simulator();
  const store = await openStore('flickr:', { env: world.box.machine(simulator.env).env });
  await uploadSample(store);
  await store.close?.();
  await drive.unlock(await world.siteOf(simulator), SAMPLE_PASSWORD);
  const tree = await unzipped(world, await drive.downloadFrom(() => drive.button('Download all').click()));
  const files = Object.entries(tree).filter(([, hash]) => hash !== 'folder');
  expect(new Map(files.map(([path, hash]) => [path.slice('Files'.length), hash]))).toEqual(sampleHashes());
  expect(tree['Files/empty-dir']).toBe('folder');
  await expect(drive.button('History')).toBeHidden();
  await drive.view('Health');
  await expect(page.getByText(/guess/)).toBeVisible();
});

test('a public bucket opens, and leads to its pool, which reads with a member gone', async ({
  page,
  drive,
  world,
  expectedErrors,
}) => {
  expectedErrors.push(NETWORK_ERROR);
  const [s3, simulator] = [world.own(await startS3()), await world.simulator()];
  const [first, second] = [await s3.newPublicStore(), await s3.newPublicStore()];
  const machine = world.box.machine({ ...s3.env, ...simulator.env });
  await machine.ok(['pool', 'create', 'three', first.address, second.address, 'flickr:']);
  const key = await machine.init('three', ['--redundancy', '2+1']);
  await machine.ok(['put', 'three', '-', '/data.bin'], { input: DATA });
  simulator.setAccount('closed');

  await page.goto(await world.app());
  await enterAddress(drive, first.url);
  await drive.submitPassword(key);
  await expect(drive.dialog).toContainText(`flickr:${simulator.userId}`);
  simulator.resetStats();
  await expectAccessible(page);
  expect(simulator.stats().apiCalls).toBe(0);
  await drive.button('Contact them').click();
  expect(await hashOf(await drive.download('data.bin'))).toBe(sha256(DATA));
  expect(simulator.stats().apiCalls).toBeGreaterThan(0);
});

test('reads heal around a lost image, and Repair puts it back', async ({ page, drive, world }) => {
  const [machine, store] = [world.box.machine(), world.folder()];
  const key = await machine.init(store, ['--redundancy', '2+1']);
  await machine.ok(['put', store, '-', '/data.bin'], { input: DATA });
  const url = await world.serve(machine, store);
  await drive.unlock(url, key);
  await drive.act('data.bin', 'Show its images');
  await drive
    .button(/Holds the file/)
    .first()
    .click();
  rmSync(join(store, await drive.dialog.getByRole('definition').first().innerText()));

  await page.goto('about:blank');
  await drive.unlock(url, key);
  expect(await hashOf(await drive.download('data.bin'))).toBe(sha256(DATA));
  await drive.view('Health');
  await drive.button('Quick check').click();
  await expect(page.getByText('Every file can still be read')).toBeVisible();
  await drive.button('Repair').click();
  await expect(page.getByText(/^Rebuilt /)).toBeVisible();
  await expectAccessible(page);
  await machine.ok(['check', store, '--read-data']);
});

test('a volume copied from a closed account to a new one opens @desktop', async ({ drive, world }) => {
  const { simulator, machine, key } = await world.flickr(writeTree(world.folder(), { 'data.bin': DATA }));
  const copy = world.box.path('copy');
  await machine.ok(['copy', 'flickr:', copy]);
  simulator.setAccount('closed');
  const { userId, env } = simulator.addAccount();
  await world.box.machine(env).ok(['copy', copy, 'flickr:']);
  await drive.unlock(
    await world.app({ store: `flickr:${userId}`, apiKey: simulator.apiKey, flickrUrl: simulator.url }),
    key,
  );
  expect(await hashOf(await drive.download('data.bin'))).toBe(sha256(DATA));
});
