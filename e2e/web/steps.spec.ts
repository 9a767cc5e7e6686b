import { MIB, seededBytes, sha256, writeTree } from '../support/index.ts';
import { Editor } from './support/editor.ts';
import { test as base, expect, expectAccessible, NETWORK_ERROR } from './support/test.ts';
import { UnsteadyServer } from './support/unsteady.ts';

const FILES = { 'a.txt': 'a', 'b.txt': 'b', 'c.txt': 'c', 'box/': '', 'box/b.txt': 'other' };
const KEPT = 'This browser keeps them';

const test = base.extend<{ server: UnsteadyServer; editor: Editor }>({
  server: async ({ world, expectedErrors }, use) => {
    expectedErrors.push(NETWORK_ERROR);
    await use(await UnsteadyServer.with(world, FILES));
  },
  editor: async ({ page, world, server }, use) => {
    const editor = new Editor(page, world);
    page.on('dialog', (question) => question.accept());
    await editor.unlock(server.url, server.key);
    await editor.row('a.txt').waitFor();
    await use(editor);
  },
});

test('edits outlive restarts of the daemon, with or without its new link @desktop', async ({
  page,
  server,
  editor,
}) => {
  await server.stop();
  await editor.act('a.txt', 'Delete');
  await editor.mkdir('made');
  await expect(editor.unstored).toContainText('does not answer');
  await expect(editor.toast).toContainText('Making “made”…');
  await editor.button('Try again').click();
  await server.start();
  await expect(editor.toast).toContainText('Made “made”');
  const { 'a.txt': _, ...rest } = FILES;
  expect(await server.tree()).toEqual({ ...rest, 'made/': '' });

  await server.stop();
  await editor.add({ 'new.txt': 'new' });
  await expect(editor.transfers).toContainText('Not stored yet');
  await server.start();
  await page.goto(server.url);
  await expect(editor.transfers).toContainText('Uploaded');
  expect(await server.tree()).toMatchObject({ 'new.txt': 'new' });
  await expect(editor.button('Lock')).toBeVisible();
});

test('pending steps outlive a closed tab, as ciphertext', async ({
  page,
  context,
  world,
  server,
  editor,
}) => {
  const content = `Dear diary ${seededBytes(1, 3 * MIB).toString('hex')}`;
  server.line = 'deaf';
  await editor.rename('a.txt', 'renamed-secret');
  await expect(editor.unstored).toContainText(KEPT);
  await server.stop();
  await editor.add({ 'uploaded-secret': content });
  await expect(editor.transfers.getByText('Kept in this browser')).toHaveCount(2);
  await expectAccessible(page);
  const kept = await editor.databases();
  expect(kept.length).toBeGreaterThan(3 * MIB);
  expect(kept).not.toMatch(/secret|Dear diary|a\.txt/);
  await page.close();

  server.line = 'good';
  await server.start();
  const next = new Editor(await context.newPage(), world);
  await next.unlock(server.url, server.key);
  await expect(next.transfers.getByRole('listitem')).toHaveText([/secret.*Uploaded/, /secret.*Stored/]);
  await expect(next.row('uploaded-secret')).toBeVisible();
  const { 'a.txt': renamed, ...rest } = FILES;
  const { 'uploaded-secret': uploaded, ...others } = await server.tree();
  expect([sha256(uploaded), others]).toEqual([sha256(content), { ...rest, 'renamed-secret': renamed }]);
  await expect.poll(() => next.databases()).toBe('');
});

test('a lock keeps pending steps, unless they are discarded @desktop', async ({ server, editor }) => {
  for (const name of ['discarded', 'kept']) {
    await server.stop();
    await editor.mkdir(name);
    await expect(editor.unstored).toContainText(KEPT);
    await editor.button('Lock').click();
    await editor.page.getByLabel('Discard them instead').setChecked(name === 'discarded');
    await editor.button('Lock anyway').click();
    await server.start();
    await editor.submitPassword(server.key);
    await editor.enter();
  }
  await editor.finishTransfers();
  expect(await server.tree()).toEqual({ ...FILES, 'kept/': '' });
});

test('a daemon that hangs is named, and Try again gets past a stuck upload @desktop', async ({
  server,
  editor,
}) => {
  server.line = 'stuck';
  await editor.mkdir('first');
  await expect.poll(() => server.spoilt).toBe(1);
  server.signal('SIGSTOP');
  await editor.act('a.txt', 'Delete');
  await expect(editor.row('a.txt')).toBeHidden();
  await expect(editor.unstored).toContainText('not answering');
  await expect(editor.page.locator('.saving')).toHaveText('Not stored');
  server.line = 'good';
  server.signal('SIGCONT');
  await editor.button('Try again').click();
  await editor.saved();
  await expect(editor.unstored).toBeHidden();
  expect(Object.keys(await server.tree()).sort()).toEqual(['b.txt', 'box/', 'box/b.txt', 'c.txt', 'first/']);
});

test('a cancelled upload and a failed snapshot are not done, though the store took them @desktop', async ({
  server,
  editor,
}) => {
  server.line = 'deaf';
  await editor.add({ 'new.txt': 'new' });
  await expect(editor.transfers).toContainText('Not stored yet');
  expect(await server.tree()).toHaveProperty(['new.txt']);
  await editor.button('Cancel', editor.transfers).click();
  await expect(editor.transfers).toContainText('Cancelling');
  server.line = 'good';
  await expect(editor.transfers).toContainText('Cancelled');
  expect(await server.tree()).toEqual(FILES);

  server.line = 'deaf';
  await editor.view('History');
  await editor.button(/snapshot/).click();
  await editor.page.getByLabel('Name', { exact: true }).fill('unwanted');
  await editor.page.keyboard.press('Enter');
  await expect(editor.dialog.getByRole('alert')).toContainText('does not answer');
  await editor.button('Cancel').click();
  server.line = 'good';
  await expect
    .poll(async () => (await server.machine.ok(['log', server.store])).stdout)
    .not.toContain('unwanted');
});

test('an upload that does not fit stops holding up later steps once it is cancelled @desktop', async ({
  server,
  editor,
}) => {
  server.line = 'full';
  await editor.add({ 'large.bin': seededBytes(1, 3 * MIB) });
  await expect(editor.unstored).toContainText('cancel the upload');
  await editor.act('a.txt', 'Delete');
  await editor
    .button('Cancel', editor.transfers.getByRole('listitem').filter({ hasText: 'large.bin' }))
    .click();
  await expect(editor.transfers.getByRole('listitem')).toHaveText([
    /a\.txt.*Stored/,
    /large\.bin.*Cancelled/,
  ]);
  await expect(editor.unstored).toBeHidden();
  const { 'a.txt': _, ...rest } = FILES;
  expect(await server.tree()).toEqual(rest);
});

test('another port says where changes wait, until they are stored @desktop', async ({
  page,
  world,
  server,
  editor,
}) => {
  const elsewhere = await world.serve(server.machine, server.store);
  await server.stop();
  await editor.mkdir('made');
  await expect(editor.unstored).toContainText(KEPT);
  await editor.unlock(elsewhere, server.key);
  const notice = page.getByText(`--port ${new URL(server.url).port}`);
  await expect(notice).toBeVisible();
  await expectAccessible(page);

  await server.start();
  await editor.unlock(server.url, server.key);
  await editor.finishTransfers();
  await expect.poll(() => page.evaluate(() => document.cookie)).toBe('');
  await editor.unlock(elsewhere, server.key);
  await expect(editor.row('made')).toBeVisible();
  await expect(notice).toBeHidden();
});

test('a move asks about a taken name, and each step is undone whole', async ({ page, server, editor }) => {
  await editor.select('a.txt', 'b.txt', 'c.txt');
  await editor.move('a.txt', 'box');
  await expect(editor.dialog).toContainText('“b.txt” is here already');
  await editor.button('Replace').click();
  await expect(editor.toast).toContainText('Moved 3 items to box');
  expect(await server.tree()).toEqual({ 'box/': '', 'box/a.txt': 'a', 'box/b.txt': 'b', 'box/c.txt': 'c' });

  await editor.rename('box', 'crate');
  await editor.saved();
  await editor.button('Recent changes').click();
  await expectAccessible(page);
  await editor.button('Undo', editor.dialog.getByRole('listitem').filter({ hasText: 'Move 3' })).click();
  await expect(editor.dialog.getByRole('listitem').first()).toHaveText(/Undo: Move.*Stored/);
  const { 'box/': _, 'box/b.txt': other, ...loose } = FILES;
  expect(await server.tree()).toEqual({ ...loose, 'crate/': '', 'crate/b.txt': other });
});

test('a double click acts once @desktop', async ({ page, server, editor }) => {
  const downloads: string[] = [];
  page.on('download', (download) => downloads.push(download.suggestedFilename()));
  await editor.button('Download all').dblclick();
  await expect(editor.transfers.getByRole('listitem')).toHaveText([/Downloaded/]);
  await editor.finishTransfers();

  await editor.mkdir('first');
  await editor.act('a.txt', 'Delete');
  await expect(editor.toast).toContainText('Deleted');
  await editor.button('Undo').dblclick();
  await expect(editor.toast).toContainText('Undone: Delete');
  await editor.row('b.txt').getByRole('button').click();
  await page.getByRole('menuitem', { name: 'Delete' }).dblclick();
  await expect(editor.toast).toContainText('Deleted “b.txt”');
  await expect(page.getByRole('row', { selected: true }).or(editor.dialog)).toHaveCount(0);
  const { 'b.txt': _, ...rest } = FILES;
  expect([await server.tree(), downloads]).toEqual([{ ...rest, 'first/': '' }, ['Files.zip']]);
});

test('two tabs see each other, and one stores what the other leaves @desktop', async ({
  page,
  context,
  world,
  server,
  editor,
}) => {
  const other = new Editor(await context.newPage(), world);
  await other.unlock(server.url, server.key);
  await editor.open('box');
  await editor.act('b.txt', 'Delete');
  await expect(editor.toast).toContainText('Deleted');
  await other.button('Look for changes').click();
  await other.rename('box', 'crate');
  await other.saved();
  await editor.crumb('Files');
  await editor.row('crate').waitFor();
  await page.keyboard.press('Control+z');
  await expect(editor.toast).toContainText('Undone');

  await server.stop();
  await editor.mkdir('left');
  await other.mkdir('own');
  for (const tab of [editor, other]) await expect(tab.unstored).toContainText(KEPT);
  await expect(other.transfers).not.toContainText('left');
  await page.close();
  await server.start();
  await expect(other.transfers.getByText('Stored', { exact: true })).toHaveCount(2);
  const { 'box/': _, 'box/b.txt': restored, ...loose } = FILES;
  expect(await server.tree()).toEqual({
    ...loose,
    'crate/': '',
    'crate/b.txt': restored,
    'left/': '',
    'own/': '',
  });
});

base('browsing and editing go on while an upload fills the line @desktop', async ({ page, world }) => {
  const files = {
    'far/note.txt': seededBytes(1, MIB / 8).toString('hex'),
    'filler.bin': seededBytes(2, 3 * MIB),
  };
  const { simulator, machine, key } = await world.flickr(writeTree(world.folder(), files));
  const editor = new Editor(page, world);
  await editor.unlock(await world.serve(machine, 'flickr:'), key);
  simulator.addFault({ on: 'upload', kind: 'hang', count: 1000 });
  await editor.add({ 'large.bin': seededBytes(3, 120 * MIB) });
  await expect
    .poll(async () => (await editor.page.evaluate(() => navigator.storage.estimate())).usage)
    .toBeGreaterThan(60 * MIB);
  await editor.rename('far', 'near');
  await editor.open('near', 'note.txt');
  await expect(editor.dialog).toContainText(files['far/note.txt'].slice(0, 40));
});
