import { cpSync } from 'node:fs';
import { imagesIn, PASSWORD, sha256, writeTree } from '../support/index.ts';
import { Drive } from './support/drive.ts';
import { expect, expectAccessible, hashOf, test } from './support/test.ts';

const NEW_PASSWORD = 'ladder comet violet harbour nutmeg';

test('browses and restores versions and snapshots', async ({ page, drive, served }) => {
  const { machine, store } = served;
  const plan = async () => (await machine.ok(['cat', store, '/Documents/plan.txt'])).stdout;
  await drive.unlock(served.url, served.key);
  await drive.view('History');
  await drive.button('New snapshot').click();
  await page.getByLabel('Name', { exact: true }).fill('before');
  await drive.button('Create').click();
  const snapshots = page.getByRole('region', { name: 'Snapshots' });
  await expect(snapshots).toContainText('before');
  await expectAccessible(page);

  await machine.ok(['put', store, '-', '/Documents/plan.txt'], { input: 'Sleep in.' });
  await machine.ok(['rm', store, '/README.md']);
  await drive.button('Look for changes').click();
  await drive.button('More actions', snapshots).click();
  await drive.choose('Changes since then');
  await expect(drive.dialog).toContainText('removed /README.md');
  await expectAccessible(page);
  await drive.button('Close').click();

  await drive.button('Browse', snapshots).click();
  await expect(page.getByText('You are looking at the snapshot before')).toBeVisible();
  await expectAccessible(page);
  await drive.act('README.md', 'Restore');
  await drive.button('Restore', drive.dialog).click();
  await drive.button('Back to the present').click();
  await expect(drive.row('README.md')).toBeVisible();
  expect(await plan()).toBe('Sleep in.');

  await drive.open('Documents');
  await drive.act('plan.txt', 'Versions');
  await expect(drive.dialog.getByRole('listitem').first()).toContainText('9 B');
  await expectAccessible(page);
  await drive.button('Restore', drive.dialog.getByRole('listitem').last()).click();
  await drive.button('Restore', drive.dialog).click();
  await expect(page.getByText('Restored “plan.txt”')).toBeVisible();
  expect(await plan()).toBe('Leave at dawn.\n');

  await drive.view('History');
  await drive.button('More actions', snapshots).click();
  await drive.choose('Delete');
  await drive.button('Delete', drive.dialog).click();
  await expect(snapshots).toBeHidden();
});

test('shows health, a conflict and the images', async ({ page, drive, served, world }) => {
  const { machine, store, key } = served;
  const elsewhere = world.folder();
  cpSync(store, elsewhere, { recursive: true });
  await machine.ok(['put', store, '-', '/Documents/plan.txt'], { input: 'By train.' });
  await machine.ok(['put', elsewhere, '-', '/Documents/plan.txt'], { input: 'By bicycle.' });
  cpSync(elsewhere, store, { recursive: true, force: false });

  await drive.unlock(served.url, key);
  await drive.view('Health');
  const conflicts = page.getByRole('region', { name: 'Conflicts' });
  await expect(page.getByRole('region', { name: 'Space' })).toContainText('free of');
  await expectAccessible(page);
  await drive.button('View', conflicts).click();
  const kept = await drive.dialog.locator('pre').innerText();
  await page.goBack();
  await drive.button('Keep this one').click();
  await expect(conflicts).toBeHidden();
  await drive.saved();
  expect((await machine.ok(['cat', store, '/Documents/plan.txt'])).stdout).toBe(kept);

  await drive.button('Full check').click();
  await expect(page.getByText('No damage found')).toBeVisible();
  await drive.button('Free unused space').click();
  await expect(page.getByText(/^Freed /)).toBeVisible();

  await drive.view('Files');
  await drive.act('binary.dat', 'Show its images');
  await expect(page.getByText(`/binary.dat is held by 1 of ${imagesIn(store).length} images`)).toBeVisible();
  await expectAccessible(page);
  await drive.button(/Holds the file/).click();
  const name = await drive.dialog.getByRole('definition').first().innerText();
  expect(imagesIn(store)[0].path).toContain(name);
  await expect
    .poll(() => drive.dialog.getByRole('img').evaluate((image: HTMLImageElement) => image.naturalWidth))
    .toBeGreaterThan(1000);
});

test('share links open in a fresh browser with no settings, until they are revoked', async ({
  page,
  drive,
  world,
  browser,
}) => {
  const files = { 'Album/one.txt': 'one', 'letter.txt': 'letter', 'secret.txt': 'secret' };
  const { machine, key } = await world.flickr(writeTree(world.folder(), files));
  const app = await world.app();
  await machine.ok(['link', 'flickr:', app]);
  await drive.unlock(await world.serve(machine, 'flickr:'), key);
  async function share(name: string, password = ''): Promise<string> {
    await drive.act(name, 'Share');
    await page.getByLabel('Password for the link').fill(password);
    await page.getByLabel('Show later changes').setChecked(password === '');
    await drive.button('Create link').click();
    const link = await drive.dialog.getByLabel('Link', { exact: true }).inputValue();
    await expectAccessible(page);
    await drive.button('Done').click();
    return link;
  }
  const [open, guarded] = [await share('Album'), await share('letter.txt', PASSWORD)];
  expect(open).toMatch(new RegExp(`^${app}#(?!.*token=)`));
  await machine.ok(['put', 'flickr:', '-', '/Album/two.txt'], { input: 'two' });

  const context = world.own(await browser.newContext());
  const receiver = new Drive(await context.newPage());
  await receiver.page.goto(open);
  await expect.poll(() => receiver.names()).toEqual(['one.txt', 'two.txt']);
  expect(await hashOf(await receiver.download('two.txt'))).toBe(sha256('two'));
  await receiver.unlock(guarded, PASSWORD);
  await expect.poll(() => receiver.names()).toEqual(['letter.txt']);

  await drive.view('Shared');
  const album = page.getByRole('listitem').filter({ hasText: '/Album' });
  await expect(album).toContainText('Follows changes');
  await expectAccessible(page);
  await drive.button('Revoke', album).click();
  await drive.button('Revoke', drive.dialog).click();
  await expect(album).toBeHidden();
  await expect(page.getByText('may go on serving a deleted photo')).toBeVisible();
  await receiver.page.goto(open);
  await expect(receiver.page.getByRole('alert')).toContainText('may have been revoked');
});

test('a store that no outsider can reach offers no link', async ({ drive, served }) => {
  await drive.unlock(served.url, served.key);
  await drive.act('Photos', 'Share');
  await expect(drive.dialog).toContainText('--publish DIR');
  await expect(drive.button('Create link')).toBeHidden();
});

test('the recovery key sets a new password, which Settings changes again', async ({
  page,
  drive,
  served,
}) => {
  const statusWith = async (password: string) =>
    (await served.machine.run(['ls', served.store, '/'], { env: { FFS_PASSWORD: password } })).status;
  await page.goto(served.url);
  await drive.button('Forgot it?').click();
  await page.getByLabel('Recovery key').fill(served.key);
  await drive.button('Unlock').click();
  await drive.typeNewPassword(NEW_PASSWORD);
  await drive.button('Set the password').click();
  await drive.button('Lock').click();
  await drive.submitPassword(NEW_PASSWORD);
  await drive.enter();
  expect(await statusWith(PASSWORD)).toBe(3);

  await drive.view('Settings');
  await expectAccessible(page);
  await drive.button('Show the recovery key').click();
  await expect(drive.dialog).toContainText(served.key);
  await drive.button('Close').click();
  await drive.button('Change the password').click();
  await drive.button('Suggest some').click();
  const suggested = await drive.dialog.locator('.field code').innerText();
  await page.getByLabel('The same again').fill(suggested);
  await drive.button('Change it').click();
  await expect(page.getByText('The password has been changed.')).toBeVisible();
  expect(await Promise.all([statusWith(NEW_PASSWORD), statusWith(suggested)])).toEqual([3, 0]);
});

test('a public store refuses a guessable password', async ({ page, drive, world }) => {
  const simulator = await world.simulator();
  await page.goto(await world.serve(world.box.machine(simulator.env), 'flickr:'));
  // Only the English word list knows this one.
  await drive.typeNewPassword('responsibilities');
  await drive.button('Create the volume').click();
  await expect(page.getByRole('alert')).toContainText('easy to guess');
  expect(simulator.stats().uploads).toBe(0);
});

test('upgrades a format 1 volume from Settings', async ({ page, drive, world }) => {
  const [machine, store] = [world.box.machine(), world.folder()];
  const key = await machine.init(store, ['--format-version', '1']);
  await machine.ok(['put', store, '-', '/kept.txt'], { input: 'kept' });
  await drive.unlock(await world.serve(machine, store), key);
  await drive.view('Photos');
  await expect(page.getByRole('main')).toContainText('needs an upgrade');
  await drive.button('Open Settings').click();
  await drive.button('Upgrade to format 2').click();
  await expect(drive.dialog).toContainText('Every published site');
  await expectAccessible(page);
  await drive.button('Upgrade', drive.dialog).click();
  await expect(page.getByLabel('Years to keep one a year')).toBeVisible();
  await expect(drive.button('Upgrade to format 2')).toBeHidden();
  expect(await machine.json(['status', store])).toMatchObject({ formatVersion: 2, files: 1 });
});
