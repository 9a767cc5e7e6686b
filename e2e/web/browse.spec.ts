import { describeTree, PASSWORD, sha256 } from '../support/index.ts';
import { BINARY, ODD_NAMES } from './support/sample.ts';
import { expect, expectAccessible, hashOf, test, unzipped } from './support/test.ts';
import { editVolume } from './support/world.ts';

const ROOT = ['Documents', 'Hostile', 'Media', 'Odd names', 'Photos', 'binary.dat', 'README.md'];

test('unlocks with the password alone, browses, sorts and goes back', async ({ page, drive, sample }) => {
  await page.goto(sample.site);
  await expect(page.getByLabel('Password', { exact: true })).toHaveAttribute(
    'autocomplete',
    'current-password',
  );
  await expect(page.locator('form [autocomplete=username]')).toHaveValue(sample.site);
  await drive.submitPassword(`${PASSWORD} `);
  await expect(page.getByRole('alert')).toContainText('Nothing opens with this password');
  await expectAccessible(page);
  await drive.submitPassword(PASSWORD);
  await expect.poll(() => drive.names()).toEqual(ROOT);
  await expectAccessible(page);

  await drive.open('Documents');
  const byName = ['Empty', 'letter.pdf', 'main.ts', 'plan.txt', 'Résumé 2.txt', 'Résumé 10.txt', 'shortcut'];
  await expect.poll(() => drive.names()).toEqual(byName);
  await expect(drive.row('main.ts')).toContainText('Feb 3, 2001');
  await drive.button('Sort').click();
  await expectAccessible(page);
  await drive.choose('Size');
  const bySize = ['Empty', 'letter.pdf', 'main.ts', 'Résumé 2.txt', 'plan.txt', 'shortcut', 'Résumé 10.txt'];
  await expect.poll(() => drive.names()).toEqual(bySize);

  await drive.open('Empty');
  await expect(page.getByText('This folder is empty')).toBeVisible();
  await page.goBack();
  await expect(drive.row('plan.txt')).toBeVisible();
  await page.goForward();
  await drive.crumb('Files');
  await expect(drive.row('README.md')).toBeVisible();
  await expect(drive.button('Upload')).toBeHidden();
  expect(page.url()).toBe(sample.site);
});

test('downloads a file, a folder and a selection', async ({ page, drive, sample, world }) => {
  await drive.unlock(sample.site, sample.key);
  const file = await drive.download('binary.dat');
  expect([file.suggestedFilename(), await hashOf(file)]).toEqual(['binary.dat', sha256(BINARY)]);
  await expect(drive.transfers).toContainText('Downloaded');
  await expectAccessible(page);
  await drive.finishTransfers();

  const below = (...tops: string[]) =>
    Object.fromEntries(
      Object.entries(describeTree(sample.folder)).filter(([path]) => tops.includes(path.split('/')[0])),
    );
  const folder = await drive.download('Documents');
  expect(folder.suggestedFilename()).toBe('Documents.zip');
  expect(await unzipped(world, folder)).toEqual(below('Documents'));
  await drive.finishTransfers();

  await drive.select('Odd names', 'README.md');
  await expectAccessible(page);
  const selection = await drive.downloadFrom(() => drive.button('Download').click());
  expect(await unzipped(world, selection)).toEqual(below('Odd names', 'README.md'));
});

test('searches the whole volume, whatever the case and accents', async ({ page, drive, sample }) => {
  await drive.unlock(sample.site, sample.key);
  await drive.open('Photos');
  await page.getByRole('searchbox').fill('RESUME txt');
  await expect.poll(() => drive.names()).toEqual(['Résumé 2.txt', 'Résumé 10.txt']);
  await expect(drive.row('Résumé 2.txt')).toContainText('/Documents');
  await drive.act('Résumé 2.txt', 'Show in folder');
  await expect(drive.row('plan.txt')).toBeVisible();
  await page.getByRole('searchbox').fill('no such thing');
  await expect(page.getByText('No matches')).toBeVisible();
  await expectAccessible(page);
});

test('odd names show as text, open, and download under their own name', async ({ page, drive, sample }) => {
  await drive.unlock(sample.site, sample.key);
  await drive.open('Odd names');
  await expect.poll(async () => (await drive.names()).sort()).toEqual(ODD_NAMES.toSorted());
  for (const [row, name] of (await drive.names()).entries()) {
    const content = `odd ${ODD_NAMES.indexOf(name)}`;
    await page.locator('.row .cell-name .name').nth(row).click();
    await expect(drive.dialog.locator('pre')).toHaveText(content);
    const download = await drive.downloadFrom(() => drive.button('Download', drive.dialog).click());
    expect(await hashOf(download)).toBe(sha256(content));
    // Chromium itself replaces what some filesystems forbid, and composes accents.
    expect(download.suggestedFilename().normalize()).toBe(name.replace(/[<>"?\u200f]/g, '_').normalize());
    await drive.finishTransfers();
    await drive.button('Close the preview').click();
  }
});

test('the keyboard alone is enough @desktop', async ({ page, drive, served }) => {
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await drive.unlock(served.url, served.key);
  await expect(page.getByRole('grid')).toBeFocused();
  await press('ArrowDown', 'Enter');
  await expect(drive.row('plan.txt')).toBeVisible();
  await press('p', 'Enter');
  await expect(drive.dialog).toContainText('Leave at dawn.');
  await press('ArrowLeft');
  await expect(drive.dialog).toContainText('greeting');
  await press('Escape');
  await expect(page.getByRole('grid')).toBeFocused();

  await press('End', 'Shift+ArrowUp', 'Shift+ArrowUp');
  await expect(page.getByText('3 selected')).toBeVisible();
  await press('Delete');
  await expect(page.getByText('Deleted 3 items')).toBeVisible();
  await expect(drive.row('shortcut')).toBeHidden();
  await press('Control+z');
  await expect(drive.row('shortcut')).toBeVisible();

  await press('Home', 'F2');
  await page.keyboard.type('Vacant\n');
  await expect(drive.row('Vacant')).toBeVisible();
  await expect(page.getByRole('grid')).toBeFocused();
  await press('Home', 'Shift+F10', 'End');
  await expect(page.getByRole('menuitem', { name: 'Delete' })).toBeFocused();
  await press('Escape', 'Control+a');
  await expect(page.getByText('7 selected')).toBeVisible();
  await press('Backspace');
  await expect(drive.row('README.md')).toBeVisible();
  await press('?');
  await expect(drive.dialog).toContainText('Keyboard shortcuts');
  await press('Escape', '/');
  await expect(page.getByRole('searchbox')).toBeFocused();
});

test('a folder of 100,000 entries scrolls to its end with only a screenful of rows', async ({
  page,
  drive,
  served,
}) => {
  await editVolume(served.machine, served.store, async (volume) => {
    await volume.mkdir('/Huge');
    for (let index = 0; index < 100_000; index++)
      await volume.writeFile(`/Huge/file ${index}`, new Uint8Array());
  });
  await drive.unlock(served.url, served.key);
  await drive.open('Huge');
  await expect(page.getByRole('grid')).toHaveAttribute('aria-rowcount', '100001');
  await page.getByRole('grid').evaluate((grid) => grid.scrollTo(0, grid.scrollHeight / 2));
  await expect(drive.row('file 50005')).toBeInViewport();
  await page.keyboard.press('End');
  await expect(drive.row('file 99999')).toBeInViewport();
  expect((await drive.names()).length).toBeLessThan(50);
});

test('a name that is not UTF-8 is spelled out, and a pipe says what it is', async ({
  page,
  drive,
  served,
  world,
}) => {
  await editVolume(served.machine, served.store, async (volume) => {
    await volume.mkdir('/caf\udce9');
    await volume.writeFile('/caf\udce9/\udcff.txt', Buffer.from('some text'));
    await volume.makeSpecial?.('/caf\udce9/pipe', { type: 'pipe', major: 0, minor: 0 });
  });
  await drive.unlock(served.url, served.key);
  expect(await unzipped(world, await drive.download('caf%E9'))).toEqual({
    'caf%E9': 'folder',
    'caf%E9/%FF.txt': sha256('some text'),
    'caf%E9/pipe': sha256(''),
  });
  await drive.open('caf%E9');
  expect((await drive.download('%FF.txt')).suggestedFilename()).toBe('%FF.txt');
  await drive.open('%FF.txt');
  await expect(page.getByText('some text')).toBeVisible();
  await page.keyboard.press('Escape');
  await drive.open('pipe');
  await expect(page.getByText('This is a pipe.')).toBeVisible();
});
