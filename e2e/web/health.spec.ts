import { mkdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { MIB, seededBytes, storedBytes } from '../support/index.ts';
import { OwnedVolume, write } from './support/owned.ts';
import { expect, expectAccessible, test } from './support/test.ts';

test('says what holds the space of a deleted file, and frees it', async ({ page, drive, world }) => {
  const owned = new OwnedVolume(world);
  await owned.edit((volume) => write(volume, '/film.bin', seededBytes('film', 6_000_000)));
  await owned.edit((volume) => write(volume, '/note.txt', 'first'));
  await drive.unlock(await owned.serve(), owned.key);
  await drive.act('film.bin', 'Delete');
  await drive.view('Health');
  const space = page.getByRole('region', { name: 'Space' });
  await expect(space).toContainText(/Deleted files and older versions6\.[01] MBUntil \w+ \d+, 20\d\d/);
  await drive.button('Free unused space').click();
  await expect(space).toContainText(/Freed .*Deleted files and older versions hold 6\.[01] MB, until/);
  await expectAccessible(page);

  await drive.button('delete files for good').click();
  await drive.button('Delete for good').click();
  await drive.button('Delete for good', drive.dialog).click();
  await expect(page.getByText('No deleted files')).toBeVisible();
  await drive.button('See what takes the space').click();
  await expect(space).toContainText(/6\.[01] MB can be freed from \w+ \d+, 20\d\d/);
  expect(storedBytes(owned.store)).toBeGreaterThan(6_000_000);
  mkdirSync(`${owned.store}/.stversions`);
  await drive.button('Free it without waiting').click();
  await page.getByLabel('Nothing else is writing').check();
  await drive.button('Free it now').click();
  await expect(space).toContainText(/Freed 6\.\d MB.*history that Syncthing keeps/);
  expect(storedBytes(owned.store)).toBeLessThan(MIB);
  expect(await owned.files()).toEqual({ '/note.txt': 'first' });
});

test('shorter retention drops versions only once they have been shown @desktop', async ({
  page,
  drive,
  world,
}) => {
  const owned = new OwnedVolume(world);
  for (const content of ['one', 'two', 'three']) await owned.edit((volume) => write(volume, '/a', content));
  const versions = () => owned.look(async ({ history }) => (await history?.log('/a'))?.length);
  await drive.unlock(await owned.serve(), owned.key);
  await drive.view('Settings');
  const retention = page.getByRole('region', { name: 'How long history is kept' });
  await expect(retention.getByRole('spinbutton')).toHaveCount(6);
  for (const field of await retention.getByRole('spinbutton').all()) await field.fill('0');
  await drive.button('Save', retention).click();
  await drive.button('See what takes the space').click();
  expect(await owned.look(({ upkeep }) => upkeep?.settings().retention)).toEqual({
    hours: 0,
    days: 0,
    months: 0,
  });

  await drive.button('Free unused space').click();
  await expect(drive.dialog).toContainText('versions of the volume will go for good');
  await page.getByLabel('Keep these versions').check();
  await drive.button('Free the space').click();
  await expect(page.getByText(/^Freed /)).toBeVisible();
  expect(await versions()).toBe(3);
  await drive.button('Free unused space').click();
  await drive.button('Free the space').click();
  await expect(page.getByText(/Dropped \d old versions/)).toBeVisible();
  expect(await versions()).toBeLessThan(2);
});

test('a damaged newest commit is reported as lost changes, with a way on', async ({ page, drive, world }) => {
  const owned = new OwnedVolume(world);
  await owned.edit((volume) => write(volume, '/old.txt', 'old'));
  const [newest] = await owned.edit((volume) => write(volume, '/new.txt', 'new'));
  truncateSync(newest, 200);
  await drive.unlock(await owned.serve(), owned.key);
  await drive.button('Check the volume').click();
  const checks = page.getByRole('region', { name: 'Checks' });
  await expect(checks).toContainText('The latest changes are lost');
  await expect(checks).not.toContainText('Every file can still be read');
  await expectAccessible(page);
  await drive.button('Repair').click();
  await drive.button('Go on without what is lost').click();
  await drive.button('Give it up').click();
  await expect(checks).toContainText('The latest changes were given up. The volume is whole.');
  await expect(page.locator('.banners')).toBeEmpty();
  await owned.machine.ok(['check', owned.store, '--read-data']);
  expect(await owned.files()).toEqual({ '/old.txt': 'old' });
});

test('a commit that goes from under an open tab is a rollback @desktop', async ({ page, drive, world }) => {
  const owned = new OwnedVolume(world);
  await owned.edit((volume) => write(volume, '/old.txt', 'old'));
  const [newest] = await owned.edit((volume) => write(volume, '/new.txt', 'new'));
  await drive.unlock(await owned.serve(), owned.key);
  await drive.view('Health');
  await expect(page.getByText('2 files')).toBeVisible();
  rmSync(newest);
  await drive.button('Quick check').click();
  const checks = page.getByRole('region', { name: 'Checks' });
  await expect(checks).toContainText('rolled back');
  await drive.button('Go on from the older state', checks).click();
  await drive.button('Give it up').click();
  await expect(checks).toContainText('The latest changes were given up');
  await expect(page.locator('.banners')).toBeEmpty();
  await drive.view('Files');
  await expect.poll(() => drive.names()).toEqual(['old.txt']);
});

test('each check says what it verified, and leads on until the volume is whole @desktop', async ({
  page,
  drive,
  world,
}) => {
  const owned = new OwnedVolume(world);
  const [corrupt] = await owned.edit((volume) => write(volume, '/corrupt.bin', seededBytes(1, 3 * MIB)));
  const [missing] = await owned.edit((volume) => write(volume, '/missing.bin', seededBytes(2, 3 * MIB)));
  await owned.edit((volume) => write(volume, '/empty', ''));
  writeFileSync(corrupt, readFileSync(corrupt).fill(0, MIB, MIB + 4));
  await drive.unlock(await owned.serve(), owned.key);
  await drive.act('empty', 'Show its images');
  await expect(page.getByText('/empty is empty')).toBeVisible();
  await drive.view('Health');
  await drive.button('Quick check').click();
  const checks = page.getByRole('region', { name: 'Checks' });
  await expect(checks).toContainText('contents were not verified');
  await expect(checks).not.toContainText('No damage');
  await drive.button('Verify every byte').click();
  await expect(checks).toContainText('Cannot be read: /corrupt.bin');

  rmSync(missing);
  await drive.button('Quick check').click();
  await expect(checks).toContainText('Cannot be read: /missing.bin');
  await drive.view('Files');
  await drive.act('missing.bin', 'Show its images');
  await expect(page.getByRole('alert')).toContainText('/missing.bin is lost');
  await drive.button('Repair the volume').click();
  await drive.button('Go on without what is lost').click();
  await expect(drive.dialog).toContainText('/missing.bin');
  await drive.button('Give it up').click();
  await expect(checks).toContainText('The volume is whole.');
  await drive.button('Full check').click();
  await expect(checks).toContainText('No damage found');
});

test('a missing key image is part of the result, and its repair goes on outside Health @desktop', async ({
  page,
  context,
  drive,
  world,
}) => {
  const owned = new OwnedVolume(world);
  await drive.unlock(await owned.serve(), owned.key);
  await drive.view('Settings');
  const redundancy = page.getByRole('region', { name: 'Redundancy' });
  await redundancy.getByRole('combobox').selectOption('8+1');
  await drive.button('Save', redundancy).click();
  await drive.button('Repair the volume').click();
  const checks = page.getByRole('region', { name: 'Checks' });
  await expect(checks).toContainText('The volume is whole.');
  const keyImages = () =>
    owned.look(async (volume) => (await volume.images()).filter(({ role }) => role === 'key'));
  const before = await keyImages();
  rmSync(`${owned.store}/${before[0].name}`);
  await drive.button('Quick check').click();
  await expect(checks).toContainText('less protected than it should be');

  const held: (() => void)[] = [];
  await context.route('**/api/store/**', (route) => held.push(() => route.continue()));
  await drive.button('Repair the volume').click();
  await expect.poll(() => held.length).toBeGreaterThan(0);
  await drive.view('Files');
  await context.unrouteAll();
  await expect(page.getByText(/^Repair: .*The volume is whole/)).toBeVisible();
  expect(await keyImages()).toHaveLength(before.length);
  await drive.view('Health');
  await expect(checks).toContainText('The volume is whole.');
});

test('conflicts show both sides, and each is resolved once under its own name', async ({
  page,
  drive,
  world,
}) => {
  const owned = new OwnedVolume(world);
  const long = `/${'n'.repeat(243)}.txt`;
  const preamble = 'The same line.\n'.repeat(30);
  await owned.editApart(
    async (volume) => {
      for (const path of ['/a.txt', '/b.txt', long]) await write(volume, path, `${preamble}By train.`);
      await volume.mkdir('/plans');
      await write(volume, '/plans/inside.txt', 'inside');
    },
    async (volume) => {
      for (const path of ['/a.txt', '/b.txt', long]) await write(volume, path, `${preamble}By bicycle.`);
      await write(volume, '/plans', 'a file');
    },
  );
  await drive.unlock(await owned.serve(), owned.key);
  await drive.view('Health');
  const conflicts = page.getByRole('region', { name: 'Conflicts' }).getByRole('listitem');
  const conflict = (path: string) =>
    conflicts.filter({ has: page.getByText(path.slice(1), { exact: true }) });
  const textOf = async (path: string, side: string) =>
    preamble +
    (await conflict(path).getByRole('figure', { name: side }).locator('pre').innerText()).split('\n').at(-1);
  await expect(conflict('/plans')).toContainText(/Folder.*inside\.txt.*File.*a file/);
  await expect(conflict('/a.txt')).toContainText(/By train/);
  await expect(conflict('/a.txt')).toContainText(/By bicycle/);
  await expectAccessible(page);
  const expected = {
    '/a.txt': await textOf('/a.txt', 'The other version'),
    '/b.txt': await textOf('/b.txt', 'Current'),
    [long]: await textOf(long, 'The other version'),
    '/plans': 'a file',
  };

  await drive.button('Keep this one', conflict('/a.txt')).click();
  await expect(conflict('/a.txt')).toBeHidden();
  // The second click of a double click, on the row that has moved under the pointer.
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await drive.saved();
  await expect(conflicts).toHaveCount(3);
  await drive.button('Keep current', conflict('/b.txt')).dblclick();
  await expect(conflicts).toHaveCount(2);
  await drive.button('Keep this one', conflict(long)).click();
  await expect(conflicts).toHaveCount(1);
  await drive.button('Keep this one', conflict('/plans')).click();
  await expect(conflicts).toHaveCount(0);
  await drive.saved();
  expect(await owned.files()).toEqual(expected);
});
