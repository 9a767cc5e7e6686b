import type { BrowserContext, Route } from '@playwright/test';
import { PASSWORD, writeTree } from '../support/index.ts';
import { OwnedVolume } from './support/owned.ts';
import { expect, expectAccessible, NETWORK_ERROR, test } from './support/test.ts';
import { editVolume } from './support/world.ts';

const UPLOADS = '**/api/store/image*';
const OTHER_PASSWORD = 'ladder comet violet harbour nutmeg';

/** Holds back the page's uploads. `release` lets them and all later ones through. */
async function holdUploads(context: BrowserContext) {
  const held: (() => void)[] = [];
  let isHolding = true;
  await context.route(UPLOADS, (route) => {
    if (isHolding && route.request().method() === 'POST') held.push(() => route.continue());
    else route.continue();
  });
  return {
    arrived: () => expect.poll(() => held.length).toBeGreaterThan(0),
    release() {
      isHolding = false;
      for (const pass of held) pass();
    },
  };
}

/** Answers the page's uploads as a full store does, until the result is called. */
async function failUploads(context: BrowserContext) {
  const json = { code: 'full', message: 'There is no room.', retryable: false, rateLimited: false };
  const refuse = (route: Route) =>
    route.request().method() === 'POST' ? route.fulfill({ status: 507, json }) : route.fallback();
  await context.route(UPLOADS, refuse);
  return () => context.unroute(UPLOADS, refuse);
}

test('passwords are listed, added and removed, and a cancelled or failed change is not made @desktop', async ({
  page,
  context,
  drive,
  world,
  expectedErrors,
}) => {
  expectedErrors.push(NETWORK_ERROR);
  const owned = new OwnedVolume(world);
  const stored = () => owned.look(async ({ keys }) => (await keys?.passwords())?.map(({ id }) => id));
  const [first] = (await stored()) ?? [];
  await drive.unlock(await owned.serve(), owned.key);
  await drive.view('Settings');
  const passwords = page.getByRole('region', { name: 'Password and recovery' }).getByRole('listitem');
  await expect(passwords).toHaveCount(1);
  await expect(drive.button('Remove')).toBeHidden();
  async function submit(button: string, verb: string) {
    await drive.button(button).click();
    await drive.typeNewPassword(OTHER_PASSWORD);
    await drive.button(verb).click();
  }

  const uploads = await holdUploads(context);
  await submit('Change the password', 'Change it');
  await uploads.arrived();
  await drive.button('Cancel', drive.dialog).click();
  uploads.release();
  await expect(page.getByText('Not done: Change the password')).toBeVisible();
  expect(await stored()).toEqual([first]);

  const mend = await failUploads(context);
  await submit('Change the password', 'Change it');
  await drive.button('See what takes the space', drive.dialog).click();
  await expect(page.getByRole('region', { name: 'Space' })).toBeVisible();
  await mend();
  await drive.view('Settings');
  await submit('Add a password', 'Add it');
  await expect(passwords).toHaveCount(2);
  await expectAccessible(page);
  await drive.button('Remove', passwords.filter({ hasText: first })).click();
  await drive.button('Remove', drive.dialog).click();
  await expect(passwords).toHaveCount(1);
  const left = await stored();
  expect(left).toHaveLength(1);
  expect(left).not.toContain(first);
});

test('a link needs a sound password, is made once, and its folder is marked and guarded', async ({
  page,
  context,
  drive,
  world,
  expectedErrors,
}) => {
  expectedErrors.push(NETWORK_ERROR);
  const files = { 'Trips/Album/one.txt': 'one', 'Trips/Private/two.txt': 'two' };
  const { machine, key } = await world.flickr(writeTree(world.folder(), files));
  async function expectLinks(expected: object[]) {
    await editVolume(machine, 'flickr:', async ({ shares }) =>
      expect(await shares?.list()).toMatchObject(expected),
    );
  }
  await drive.unlock(await world.serve(machine, 'flickr:'), key);
  await drive.open('Trips');
  await drive.act('Album', 'Share');
  await page.getByLabel('Password for the link').fill('1');
  await drive.button('Create link').click();
  await expect(drive.dialog.getByRole('alert')).toContainText('easy to guess');

  const uploads = await holdUploads(context);
  await page.getByLabel('Password for the link').fill('');
  await drive.button('Create link').click();
  await uploads.arrived();
  await drive.button('Cancel', drive.dialog).click();
  uploads.release();
  await expect(page.getByText('Not done: Share “Album”')).toBeVisible();
  await drive.act('Album', 'Share');
  const mend = await failUploads(context);
  await drive.button('Create link').click();
  await expect(drive.dialog.getByRole('alert').first()).toContainText('The store is full');
  await mend();
  await page.getByLabel('Password for the link').fill(PASSWORD);
  await page.getByLabel('Show later changes').check();
  await drive.button('Create link').click();
  await drive.button('Done').click();
  await expectLinks([{ path: '/Trips/Album', hasPassword: true }]);
  const marks = page.getByRole('img', { name: /^Shared/ });
  await expect(drive.row('Album').locator(marks)).toBeVisible();
  await expect(marks).toHaveCount(1);

  async function rename(name: string, to: string, warning: string) {
    await drive.act(name, 'Rename');
    await page.getByLabel('Name', { exact: true }).fill(to);
    await drive.button('Rename', drive.dialog).click();
    await expect(drive.dialog).toContainText(warning);
  }
  await drive.crumb('Files');
  await rename('Trips', 'Old', 'The link to /Trips/Album does not move along');
  await expectAccessible(page);
  await drive.button('Cancel', drive.dialog).click();
  await drive.open('Trips');
  await rename('Album', 'Old', 'does not move along');
  await page.getByLabel('Revoke the link').uncheck();
  await drive.button('Go on').click();
  await expect.poll(() => drive.names()).toEqual(['Old', 'Private']);
  await rename('Private', 'Album', 'will see what you put there');
  await drive.button('Go on').click();
  await expect.poll(() => drive.names()).toEqual(['Album', 'Old']);
  await expect(marks).toHaveCount(0);
  await expectLinks([]);
});

test('a restore that is cancelled while it waits for the store is not made @desktop', async ({
  page,
  context,
  drive,
  world,
  expectedErrors,
}) => {
  expectedErrors.push(NETWORK_ERROR);
  const owned = new OwnedVolume(world);
  await owned.edit((volume) => volume.writeFile('/gone.txt', Buffer.from('gone')));
  await owned.edit((volume) => volume.remove('/gone.txt'));
  await drive.unlock(await owned.serve(), owned.key);
  await drive.view('Deleted');
  const uploads = await holdUploads(context);
  await drive.button('Restore').click();
  await uploads.arrived();
  await drive.button('Recent changes').click();
  await drive.button('Cancel', drive.dialog).click();
  uploads.release();
  await expect(drive.dialog).toContainText('Cancelled');
  await drive.button('Close').click();
  await expect(page.getByRole('main').getByRole('listitem')).toContainText('gone.txt');
  expect(await owned.files()).toEqual({});
});
