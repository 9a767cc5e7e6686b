import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { PASSWORD, writeTree } from '../support/index.ts';
import { Drive } from './support/drive.ts';
import { prepared } from './support/prepared.ts';
import { expect, expectAccessible, NETWORK_ERROR, test } from './support/test.ts';

test('missing images are named as the cause, not the password @desktop', async ({
  page,
  drive,
  world,
  sample,
  expectedErrors,
}) => {
  expectedErrors.push(NETWORK_ERROR);
  const site = world.folder();
  cpSync(prepared().sample.published, site, { recursive: true, filter: (path) => !path.endsWith('/images') });
  await page.goto(await world.host(site));
  await drive.submitPassword(PASSWORD);
  await expect(page.getByRole('alert')).toContainText('The images are missing');

  await drive.button('Open another store').click();
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    drive.button('Choose a folder of images').click(),
  ]);
  await chooser.setFiles(join(sample.folder, 'Documents'));
  await drive.submitPassword(PASSWORD);
  await expect(page.getByRole('alert')).toContainText('There are no FFS images in Documents');
});

test('a second tab makes no second volume, and an unsaved recovery key is shown again @desktop', async ({
  page,
  context,
  drive,
  world,
}) => {
  const url = await world.serve(world.box.machine(), world.folder());
  const second = new Drive(await context.newPage());
  for (const [tab, password] of [
    [drive, PASSWORD],
    [second, 'quite another walrus tundra'],
  ] as const) {
    await tab.page.goto(url);
    await tab.typeNewPassword(password);
  }
  await drive.button('Create the volume').click();
  await drive
    .button(/Deriving|Opening/)
    .or(page.locator('.recovery-key'))
    .waitFor();
  await second.page.keyboard.press('Enter');
  await expect(second.page.getByText('A volume has been made in this store meanwhile')).toBeVisible();

  const key = await page.locator('.recovery-key').innerText();
  await page.reload();
  await drive.submitPassword(PASSWORD);
  await expect(page.locator('.recovery-key')).toHaveText(key);
  await drive.button('I have saved it').click();
  await second.submitPassword(PASSWORD);
  await expect(second.page.getByText('Add your first files')).toBeVisible();
});

test('a volume whose making is cut short is finished, and shows its recovery key @desktop', async ({
  page,
  context,
  drive,
  world,
  expectedErrors,
}) => {
  expectedErrors.push(NETWORK_ERROR);
  let uploadsLeft = 0;
  await context.route('**/api/store/image*', (route) =>
    route.request().method() === 'POST' && --uploadsLeft < 0 ? route.abort() : route.continue(),
  );
  await page.goto(await world.serve(world.box.machine(), world.folder()));
  await drive.typeNewPassword(PASSWORD);
  // The first try stores only a commit, and the second also one of the password's two key images.
  for (const count of [1, 2]) {
    uploadsLeft = count;
    await drive.button('Create the volume').click();
    await expect.poll(() => uploadsLeft).toBeLessThan(0);
    await expect(page.getByRole('alert')).toContainText('does not answer');
  }
  uploadsLeft = Infinity;
  await page.reload();
  await drive.submitPassword(PASSWORD);
  await expect(page.locator('.recovery-key')).toBeVisible();
});

test('a share shows under its name, and closes when it is revoked', async ({ page, drive, world }) => {
  const { machine, site } = await world.flickr(writeTree(world.folder(), { 'Summer trip/a.txt': 'a' }));
  await machine.ok(['link', 'flickr:', site]);
  const { stdout } = await machine.ok(['share', 'create', 'flickr:', '/Summer trip', '--json']);
  const { id, link } = JSON.parse(stdout);
  await page.goto(link);
  await expect(page.getByRole('navigation', { name: 'Folders' })).toHaveText('Summer trip');
  await expect(page.getByRole('main')).toContainText('Shared with you');
  await expectAccessible(page);
  const zip = await drive.downloadFrom(() => drive.button('Download all').click());
  expect(zip.suggestedFilename()).toBe('Summer trip.zip');

  await drive.open('a.txt');
  await expect(drive.dialog.locator('pre')).toHaveText('a');
  await machine.ok(['share', 'revoke', 'flickr:', id]);
  await page.evaluate(() => document.dispatchEvent(new Event('visibilitychange')));
  await expect(page.getByText('This share has been closed')).toBeVisible();
  await expect(page.getByText('a.txt')).toBeHidden();
});
