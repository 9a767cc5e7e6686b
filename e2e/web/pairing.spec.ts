import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { startS3 } from '@ffs/stores/test-hosts';
import type { Page } from '@playwright/test';
import {
  describeTree,
  imagesIn,
  type Machine,
  MIB,
  PASSWORD,
  seededBytes,
  writeTree,
} from '../support/index.ts';
import { Editor } from './support/editor.ts';
import { pageThatPicks, pickFolder } from './support/picked-folder.ts';
import { expect, expectAccessible, NETWORK_ERROR, test } from './support/test.ts';
import { Visitor } from './support/visitor.ts';
import { startWebKit } from './support/webkit.ts';
import type { World } from './support/world.ts';

const DATA = seededBytes('data', 3 * MIB);

async function createVolume(editor: Editor): Promise<string> {
  await editor.typeNewPassword(PASSWORD);
  await editor.button('Create the volume').click();
  const key = await editor.page.locator('.recovery-key').innerText();
  await editor.button('I have saved it').click();
  return key;
}

async function expectStored(
  world: World,
  machine: Machine,
  store: string,
  files: Parameters<typeof writeTree>[1],
) {
  const stored = world.folder();
  await machine.ok(['get', store, '/', stored]);
  expect(describeTree(stored)).toEqual(describeTree(writeTree(world.folder(), files)));
}

const keptIn = (page: Page) => page.evaluate(() => JSON.stringify([localStorage, sessionStorage]));

test('a newcomer is led to a volume in a bucket, pairs a second phone and forgets it @touch', async ({
  page,
  browser,
  world,
  expectedErrors,
}) => {
  expectedErrors.push(NETWORK_ERROR);
  const site = world.folder();
  const [s3] = await Promise.all([startS3(), world.box.machine().ok(['publish', '--app-only', site])]);
  const bucket = await world.own(s3).newBucket();
  const editor = new Editor(page, world);
  async function tryKeys(keys: Record<string, string>) {
    await page.getByLabel('Access key ID').fill(` ${keys.AWS_ACCESS_KEY_ID}`);
    await page.getByLabel('Secret access key').fill(`${keys.AWS_SECRET_ACCESS_KEY} `);
    await editor.button('Continue').click();
  }
  await page.goto(await world.host(site));
  await editor.button('Use a bucket').click();
  await page.getByLabel('Endpoint').fill(`${s3.endpoint}/${bucket.name}`);
  await page.getByLabel('Bucket', { exact: true }).fill(`${bucket.name}/my vault`);
  await tryKeys(s3.readerEnv);
  await expect(page.getByRole('alert')).toContainText('CORS rule');
  await expectAccessible(page);
  await bucket.setCors(JSON.parse(await page.locator('.rule pre').innerText()));
  await tryKeys(s3.readerEnv);
  await expect(page.getByRole('alert')).toContainText(`arn:aws:s3:::${bucket.name}/my vault/*`);
  await tryKeys(s3.env);
  const key = await createVolume(editor);
  await editor.add({ 'data.bin': DATA });
  await editor.finishTransfers();

  await editor.view('Settings');
  await editor.button('Pair another device').click();
  await expect(editor.dialog).toContainText('Whoever serves the app');
  await expect(editor.dialog.getByRole('img', { name: 'QR code of the link' })).toBeVisible();
  await expectAccessible(page);
  const link = await page.getByLabel('Pairing link').inputValue();
  expect(link + (await keptIn(page))).not.toContain(s3.env.AWS_SECRET_ACCESS_KEY);

  const second = new Editor(await world.own(await browser.newContext()).newPage(), world);
  await second.unlock(link, PASSWORD);
  expect(second.page.url()).not.toContain('pair=');
  await second.rename('data.bin', 'renamed.bin');
  await second.saved();
  await second.unlock(link.replace(/#.*/, ''), key);
  await second.view('Settings');
  await second.button('Forget this device').click();
  await second.button('Forget', second.dialog).click();
  await second.button('Use a bucket').waitFor();
  expect(await keptIn(second.page)).not.toMatch(new RegExp(`pairing|${bucket.name}`));

  const machine = world.box.machine({ ...s3.env, FFS_PASSWORD: key });
  await expectStored(world, machine, `s3://${bucket.name}/my vault`, { 'renamed.bin': DATA });
});

/** A volume on Flickr, and the link that pairs a browser with it. Its recovery key spares the key derivations. */
async function pairingOnFlickr(world: World, settings: Parameters<World['simulator']>[0]) {
  const volume = await world.flickr(writeTree(world.folder(), { 'old.txt': 'old' }));
  const { url } = await volume.machine.json<{ url: string }>(['link', 'flickr:', volume.site, '--write']);
  volume.simulator.configure(settings ?? {});
  return { ...volume, url };
}

test('a phone paired with a lagging Flickr stores what a closed tab left @touch', async ({
  page,
  context,
  world,
  expectedErrors,
}) => {
  expectedErrors.push(NETWORK_ERROR);
  const { simulator, machine, key, site, url } = await pairingOnFlickr(world, { uploadCors: true });
  const editor = new Editor(page, world);
  await editor.unlock(url, key);
  simulator.addFault({ on: 'upload', kind: 'code', code: 6 });
  await editor.add({ 'data.bin': DATA });
  await expect(editor.unstored).toContainText(/This browser keeps them.*upload limit/);
  expect((await editor.databases()) + (await keptIn(page))).not.toContain(
    simulator.env.FFS_FLICKR_TOKEN_SECRET,
  );
  await page.close();

  simulator.clearFaults();
  simulator.configure({ uploadCors: false, listingLagMs: 1000 });
  const next = new Editor(await context.newPage(), world);
  await next.unlock(site, key);
  await next.row('data.bin').waitFor();
  await next.saved();
  await expectStored(world, machine, 'flickr:', { 'old.txt': 'old', 'data.bin': DATA });

  await next.button('Lock').click();
  await next.button('Forget this device').click();
  await Promise.all([next.page.waitForEvent('load'), next.button('Forget', next.dialog).click()]);
  await next.submitPassword(key);
  await next.row('data.bin').waitFor();
  await expect(next.button('Upload')).toBeHidden();
});

test('under "ffs serve --pair", Settings pairs a phone @desktop', async ({ page, world, expectedErrors }) => {
  expectedErrors.push(NETWORK_ERROR);
  const { machine, key, site } = await world.flickr(writeTree(world.folder(), { 'old.txt': 'old' }));
  const editor = new Editor(page, world);
  await editor.unlock(await world.serve(machine, 'flickr:', '--pair'), key);
  await editor.view('Settings');
  await editor.button('Pair another device').click();
  await expect(editor.dialog.getByRole('img', { name: 'QR code of the link' })).toBeVisible();
  const { hash } = new URL(await page.getByLabel('Pairing link').inputValue());
  await editor.unlock(site + hash, key);
  await editor.rename('old.txt', 'new.txt');
  await editor.saved();
  await expectStored(world, machine, 'flickr:', { 'new.txt': 'old' });
});

test('WebKit pairs, and uploads to a Flickr whose replies it may not read @desktop', async ({ world }) => {
  const [browser, { machine, key, url }] = await Promise.all([
    startWebKit(world),
    pairingOnFlickr(world, { listingLagMs: 500 }),
  ]);
  const visitor = new Visitor(browser);
  await visitor.goto(url);
  await visitor.fill('Password', key);
  await visitor.click('button', 'Unlock');
  await visitor.click('button', 'Not now');
  await visitor.upload(join(writeTree(world.folder(), { 'data.bin': DATA }), 'data.bin'));
  expect(await visitor.uncaughtErrors()).toEqual([]);
  await expectStored(world, machine, 'flickr:', { 'old.txt': 'old', 'data.bin': DATA });
});

test('a volume made in a picked folder is an ordinary folder store @desktop', async ({ world }) => {
  const store = writeTree(world.folder(), { 'notes.txt': 'not an image' });
  const page = await pageThatPicks(world);
  const editor = new Editor(page, world);
  await page.goto(await world.app());
  await pickFolder(editor, store);
  const machine = world.box.machine({ FFS_PASSWORD: await createVolume(editor) });
  await editor.add({ 'data.bin': DATA, 'gone.txt': 'gone' });
  await editor.finishTransfers();
  await machine.ok(['put', store, '-', '/new.txt'], { input: 'new' });

  await page.reload();
  await pickFolder(editor, store);
  await editor.submitPassword(machine.env.FFS_PASSWORD ?? '');
  await editor.enter();
  await editor.row('new.txt').waitFor();
  // The ninth small commit makes the app delete the earlier ones.
  const before = imagesIn(store).map(({ path }) => path);
  await editor.act('gone.txt', 'Delete');
  for (let count = 0; before.every((path) => existsSync(path)); count++) {
    expect(count).toBeLessThan(20);
    await editor.rename(count % 2 ? 'other.txt' : 'new.txt', count % 2 ? 'new.txt' : 'other.txt');
    await editor.saved();
  }
  const [name] = (await editor.names()).filter((name) => name.endsWith('.txt'));
  await expectStored(world, machine, store, { 'data.bin': DATA, [name]: 'new' });
  expect(Object.keys(describeTree(store)).filter((name) => !name.endsWith('.png'))).toEqual([
    'ffs-index',
    'notes.txt',
  ]);
  const refused = await machine.run(['link', store, 'https://app.test/', '--write']);
  expect(refused.stderr).toContain('only to a bucket or to your Flickr account');
});
