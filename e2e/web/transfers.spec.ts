import { join } from 'node:path';
import { MIB, seededBytes, sha256, writeTree } from '../support/index.ts';
import { Editor } from './support/editor.ts';
import { expect, expectAccessible, NETWORK_ERROR, test, unzip } from './support/test.ts';
import { treeOf, UnsteadyServer } from './support/unsteady.ts';
import { editVolume } from './support/world.ts';

test('a dialog that waits for the store says so, and what is cancelled there is not done later @desktop', async ({
  page,
  world,
  expectedErrors,
}) => {
  expectedErrors.push(NETWORK_ERROR);
  const server = await UnsteadyServer.with(world, { 'a.txt': 'a', 'far/b.txt': 'b' });
  // Enough newer data that unlocking does not read the folder along with the top one.
  await server.machine.ok(['put', server.store, '-', '/filler'], {
    input: seededBytes(1, MIB).toString('hex'),
  });
  const before = Object.keys(await server.tree());
  const editor = new Editor(page, world);
  await editor.unlock(server.url, server.key);
  await editor.row('a.txt').waitFor();
  await expect.poll(() => page.evaluate(async () => Boolean(await caches.match('./')))).toBe(true);

  server.line = 'dead';
  await editor.move('a.txt', 'far');
  await expect(editor.dialog).toContainText('not answering');
  await editor.button('Cancel', editor.dialog).click();
  await editor.view('History');
  await editor.button(/snapshot/).click();
  await page.getByLabel('Name', { exact: true }).fill('wanted');
  await page.keyboard.press('Enter');
  await expect(editor.dialog).toContainText('not answering');
  await expectAccessible(page);
  server.line = 'good';
  await expect(async () => {
    const retry = editor.button('Try again', editor.dialog);
    if (await retry.isVisible()) await retry.click({ timeout: 1000 });
    expect(await editor.dialog.count()).toBe(0);
  }).toPass();
  await editor.saved();
  expect((await server.machine.ok(['log', server.store])).stdout).toContain('wanted');
  expect(Object.keys(await server.tree())).toEqual(before);
});

test('an upload outlasts a host that fails half way, follows its folder, and says what it skipped @desktop', async ({
  page,
  world,
  expectedErrors,
}) => {
  expectedErrors.push(NETWORK_ERROR);
  const { simulator, machine, key } = await world.flickr(writeTree(world.folder(), { 'in/Trip/a': 'old' }));
  const editor = new Editor(page, world);
  await editor.unlock(await world.serve(machine, 'flickr:'), key);
  const large = seededBytes(1, 20 * MIB).toString('hex');
  const local = writeTree(world.folder(), { 'Trip/a': 'new', 'Trip/large': large, 'Trip/z': 'z' });
  simulator.addFault({ on: 'upload', kind: 'code', code: 6, skip: 1 });
  await editor.open('in');
  await editor.row('Trip').waitFor();
  await editor.upload('Folder', [join(local, 'Trip')]);
  await editor.button('Skip').click();
  await expect(editor.transfers).toContainText('Not stored yet');
  await editor.crumb('Files');
  await editor.rename('in', 'moved');

  simulator.clearFaults();
  await editor.button('Try again').click();
  await expect(editor.transfers).toContainText('Uploaded 2 files, and skipped 1 file');
  await editor.saved();
  await editVolume(machine, 'flickr:', async (volume) => {
    const { 'moved/Trip/large': uploaded, ...rest } = await treeOf(volume);
    expect(rest).toEqual({ 'moved/': '', 'moved/Trip/': '', 'moved/Trip/a': 'old', 'moved/Trip/z': 'z' });
    expect(sha256(uploaded)).toBe(sha256(large));
  });
});

test('an upload that is larger than the free space asks first @desktop', async ({ page, world, served }) => {
  await page
    .context()
    .route('**/api/store/space*', (route) => route.fulfill({ json: { freeBytes: 2_000_000 } }));
  const editor = new Editor(page, world);
  await editor.unlock(served.url, served.key);
  await editor.add({ 'unwanted.bin': seededBytes(1, 3_000_000) });
  await expect(editor.dialog).toContainText(/has 3(\.0)? MB, and the store has 2(\.0)? MB free/);
  await editor.button('Cancel', editor.dialog).click();
  await editor.add({ 'zeros.bin': new Uint8Array(3_000_000) });
  await editor.button('Upload anyway').click();
  await editor.finishTransfers();
  const { stdout } = await served.machine.ok(['ls', served.store]);
  expect(stdout.match(/\w+\.bin/g)).toEqual(['zeros.bin']);
});

test('a folder opens while a ZIP of 3,000 small files downloads @desktop', async ({ drive, world }) => {
  const local = writeTree(world.folder(), { 'other/a': 'a' });
  const { simulator, machine, site, key } = await world.flickr(local, { range: true });
  await editVolume(machine, 'flickr:', async (volume) => {
    await volume.mkdir('/many');
    for (let index = 0; index < 3000; index++)
      await volume.writeFile(`/many/${index}`, seededBytes(index, 3000));
  });
  await drive.unlock(site, key);
  await drive.row('many').waitFor();
  simulator.configure({ downMbit: 2 });
  const download = await drive.download('many');
  await expect(drive.transfers).toContainText(/ of 9\.\d MB · \d+ (s|min) left/);
  await drive.open('other');
  await expect(drive.row('a')).toBeVisible();
  await expect(drive.transfers).toContainText('1 transfer in progress');
  simulator.configure({ downMbit: 0 });
  expect(unzip('-Z1', await download.path()).match(/^many\/\d+$/gm)).toHaveLength(3000);
});
