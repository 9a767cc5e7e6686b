import { cpSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { SAMPLE_FOLDER, SAMPLE_PASSWORD } from '../../packages/core/test/classic/sample.ts';
import { describeTree, MIB, seededBytes, writeTree } from '../support/index.ts';
import { turnedPhoto } from './support/sample.ts';
import { expect, expectAccessible, NETWORK_ERROR, test } from './support/test.ts';

test('on an empty store the visitor chooses a password and uploads', async ({ page, drive, world }) => {
  const [machine, store] = [world.box.machine(), world.folder()];
  await page.goto(await world.serve(machine, store));
  await page.getByLabel('New password').fill('cre\u0300me walrus tundra pencil');
  await page.getByLabel('The same again').fill('something else');
  await drive.button('Create the volume').click();
  await expect(page.getByRole('alert')).toContainText('The two passwords differ');
  await expectAccessible(page);
  await page.getByLabel('The same again').fill('cre\u0300me walrus tundra pencil');
  await drive.button('Create the volume').click();
  const key = await page.locator('.recovery-key').innerText();
  await expectAccessible(page);
  await drive.button('I have saved it').click();
  await expect(page.getByText('Add your first files')).toBeVisible();

  const local = writeTree(world.folder(), {
    'Trip/large.bin': seededBytes(1, 9 * MIB + 1),
    'Trip/deep/é.txt': 'deep',
    'nothing.txt': '',
    'photo.jpg': await turnedPhoto(),
    'broken.png': 'This is no picture.',
  });
  await drive.upload('Folder', [join(local, 'Trip')]);
  await drive.upload(
    'Files',
    ['nothing.txt', 'photo.jpg', 'broken.png'].map((name) => join(local, name)),
  );
  await expect(drive.transfers.getByText('Uploaded')).toHaveCount(2);
  await expect(drive.row('photo.jpg').locator('img')).toHaveJSProperty('naturalWidth', 128);

  await drive.finishTransfers();
  writeFileSync(join(local, 'nothing.txt'), 'something');
  await drive.upload('Files', [join(local, 'nothing.txt')]);
  await expect(drive.button('Keep both')).toBeVisible();
  await expectAccessible(page);
  await drive.button('Replace').click();
  await drive.finishTransfers();

  const out = world.folder();
  await machine.ok(['get', store, '/', out], { env: { FFS_PASSWORD: 'cr\u00e8me walrus tundra pencil' } });
  expect(describeTree(out)).toEqual(describeTree(local));
  const asOwner = { env: { FFS_PASSWORD: key } };
  await machine.ok(['check', store, '--read-data'], asOwner);
  expect(await machine.json(['photos', store], asOwner)).toEqual([{ month: '2021-03', count: 1 }]);
  await drive.open('photo.jpg');
  await expect(drive.dialog).toContainText(/\d+ × \d+ · Taken .*2021/);
  await page.goBack();
  await drive.view('History');
  await expect(page.getByRole('main').getByRole('listitem').first()).toContainText('browser');
});

test('makes a folder, renames, moves, and deletes with undo', async ({ page, drive, served }) => {
  const { machine, store } = served;
  await drive.unlock(served.url, served.key);
  await drive.button('New folder').click();
  await page.getByLabel('Name', { exact: true }).fill('Photos');
  await drive.button('Create').click();
  await expect(drive.dialog.getByRole('alert')).toContainText('already exists');
  await expectAccessible(page);
  await page.getByLabel('Name', { exact: true }).fill('Archive');
  await drive.button('Create').click();

  await drive.act('README.md', 'Rename');
  await page.getByLabel('Name', { exact: true }).fill('binary.dat');
  await drive.button('Rename').click();
  await expect(drive.dialog.getByRole('alert')).toContainText('already something named');
  await page.getByLabel('Name', { exact: true }).fill('Notes.md');
  await drive.button('Rename').click();

  await drive.act('Notes.md', 'Move');
  await drive.button('Archive', drive.dialog).click();
  await expectAccessible(page);
  await drive.button('Move here').click();
  await expect(drive.row('Notes.md')).toBeHidden();
  await drive.saved();
  expect((await machine.ok(['cat', store, '/Archive/Notes.md'])).stdout).toContain('Trip notes');

  await drive.act('Archive', 'Delete');
  await expect(drive.row('Archive')).toBeHidden();
  await drive.saved();
  expect((await machine.run(['ls', store, '/Archive'])).status).toBe(1);
  await drive.button('Undo').click();
  await expect(drive.row('Archive')).toBeVisible();
  await drive.saved();
  expect((await machine.ok(['cat', store, '/Archive/Notes.md'])).stdout).toContain('Trip notes');
});

test('takes dropped files and folders, and moves by dragging @desktop', async ({
  page,
  drive,
  served,
  world,
}) => {
  const local = writeTree(world.folder(), { 'Drop/a/b.txt': 'b', 'Drop/hollow/': '', 'README.md': 'new' });
  const devtools = await page.context().newCDPSession(page);
  const drop = async (...names: string[]) => {
    const data = { items: [], files: names.map((name) => join(local, name)), dragOperationsMask: 1 };
    for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
      await devtools.send('Input.dispatchDragEvent', { type, x: 500, y: 720, data });
    }
  };
  const cat = async (path: string) => (await served.machine.ok(['cat', served.store, path])).stdout;
  await drive.unlock(served.url, served.key);
  await expect(drive.row('README.md')).toBeVisible();

  await drop('Drop', 'README.md');
  await drive.button('Keep both').click();
  await drive.finishTransfers();
  expect([await cat('/README (2).md'), await cat('/README.md')]).toEqual([
    'new',
    expect.stringContaining('Trip'),
  ]);

  await drive.row('Drop').dragTo(drive.row('Media'));
  await expect(drive.row('Drop')).toBeHidden();
  await drive.saved();
  const out = world.folder();
  await served.machine.ok(['get', served.store, '/Media/Drop', out]);
  expect(describeTree(out)).toEqual(describeTree(join(local, 'Drop')));
});

test('keeps changes that the store refused, and warns before leaving them', async ({
  page,
  drive,
  world,
  expectedErrors,
}) => {
  expectedErrors.push(NETWORK_ERROR);
  const { simulator, machine, key } = await world.flickr(writeTree(world.folder(), { 'old.txt': 'old' }));
  await drive.unlock(await world.serve(machine, 'flickr:'), key);
  simulator.addFault({ on: 'upload', kind: 'code', code: 6, count: 1000 });
  const path = join(world.folder(), 'new.txt');
  writeFileSync(path, 'new');
  await drive.upload('Files', [path]);
  await expect(drive.transfers).toContainText('Not stored yet');
  const banner = page.getByRole('alert').filter({ hasText: 'not stored yet' });
  await expect(banner).toBeVisible();
  await expectAccessible(page);

  const [question] = await Promise.all([page.waitForEvent('dialog'), page.close({ runBeforeUnload: true })]);
  expect(question.type()).toBe('beforeunload');
  await question.dismiss();
  await drive.button('Lock').click();
  await expect(drive.dialog).toContainText('stores them when you next unlock');
  await drive.button('Cancel', drive.dialog).click();

  simulator.clearFaults();
  await drive.button('Try again', banner).click();
  await expect(banner).toBeHidden();
  expect((await machine.ok(['cat', 'flickr:', '/new.txt'])).stdout).toBe('new');
});

test('shows the device in history, and what a mount and a synced folder have yet to upload', async ({
  page,
  drive,
  world,
}) => {
  const { simulator, machine, key } = await world.flickr(writeTree(world.folder(), { 'old.txt': 'old' }));
  const mountPoint = world.folder();
  const synced = writeTree(world.folder(), { 'synced.txt': 'synced' });
  await machine.ok(['sync', 'flickr:', synced, '/synced'], { env: { FFS_DEVICE: 'my laptop' } });
  await writeFile(join(synced, 'unsynced.txt'), 'later');
  expect(await machine.json(['status', synced])).toMatchObject({ waiting: ['unsynced.txt'], conflicts: [] });
  await machine.ok(['mount', 'flickr:', mountPoint, '--background']);
  try {
    await drive.unlock(await world.serve(machine, 'flickr:'), key);
    await drive.view('History');
    await expect(page.getByText('my laptop')).toBeVisible();
    await drive.view('Health');
    const mounts = page.getByRole('region', { name: 'Mounts' });
    await expect(mounts).toContainText(`${mountPoint}`);
    await expect(mounts).toContainText('Up to date');
    simulator.addFault({ on: 'upload', kind: '500', count: 1000 });
    await writeFile(join(mountPoint, 'pending.bin'), seededBytes(2, 3_000_000), { flush: true });
    await expect(mounts).toContainText('3.0 MB to upload');
    await expect(mounts).toContainText(/Last contact: .*Waiting: 1 change\/pending\.bin/);
    const folders = page.getByRole('region', { name: 'Synced folders' });
    await expect(folders).toContainText(/Last contact: .*Waiting: 1 changeunsynced\.txt/);
    await expectAccessible(page);
  } finally {
    simulator.clearFaults();
    await machine.ok(['unmount', mountPoint]);
  }
});

test('a classic volume takes uploads, says what it cannot hold, and asks before deleting', async ({
  drive,
  world,
}) => {
  const [machine, store] = [world.box.machine({ FFS_PASSWORD: SAMPLE_PASSWORD }), world.folder()];
  cpSync(SAMPLE_FOLDER, store, { recursive: true });
  await drive.unlock(await world.serve(machine, store), SAMPLE_PASSWORD);
  const names = ['n'.repeat(129), 'added.txt'];
  const local = writeTree(world.folder(), Object.fromEntries(names.map((name) => [name, 'added'])));
  await drive.upload(
    'Files',
    names.map((name) => join(local, name)),
  );
  await expect(drive.transfers.getByRole('alert')).toContainText('1 file left out');
  expect((await machine.ok(['cat', store, '/added.txt'])).stdout).toBe('added');
  await drive.button('Clear finished transfers').click();

  await drive.act('docs', 'Delete');
  await expect(drive.dialog).toContainText('cannot be brought back');
  await drive.button('Delete', drive.dialog).click();
  await expect(drive.row('docs')).toBeHidden();
  await drive.saved();
  expect((await machine.run(['ls', store, '/docs'])).status).toBe(1);
});
