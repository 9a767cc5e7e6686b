import { OwnedVolume, write } from './support/owned.ts';
import { expect, expectAccessible, test } from './support/test.ts';

const RAW_TIME = /\d\dT\d\d:/;

test('Deleted files restores, and deletes for good', async ({ page, drive, world }) => {
  const owned = new OwnedVolume(world);
  await owned.edit(async (volume) => {
    await volume.mkdir('/Trip');
    for (const path of ['/Trip/plan.txt', '/diary.txt', '/secret.txt', '/moved.txt'])
      await write(volume, path, path);
    await volume.history?.createSnapshot('all');
    await volume.rename('/moved.txt', '/here.txt');
    for (const path of ['/Trip', '/diary.txt', '/secret.txt']) await volume.remove(path, { recursive: true });
  });
  await drive.unlock(await owned.serve(), owned.key);
  await drive.view('Deleted');
  const items = page.getByRole('main').getByRole('listitem');
  const item = (name: string) => items.filter({ hasText: name });
  await expect(items).toHaveCount(3);
  await expectAccessible(page);
  await drive.button('View', item('diary.txt')).click();
  await expect(drive.dialog.locator('pre')).toHaveText('/diary.txt');
  await page.goBack();

  await drive.button('Delete for good', item('secret.txt')).click();
  await expect(drive.dialog).toContainText('every version, snapshot and link');
  await drive.button('Delete for good', drive.dialog).click();
  await expect(items).toHaveCount(2);
  expect(await owned.look(({ history }) => history?.log('/secret.txt'))).toEqual([]);
  await drive.button('Restore', item('Trip')).click();
  await expect(items).toHaveCount(1);
  await drive.saved();
  await drive.button('Delete for good').click();
  await page.getByLabel('Free the space at once').check();
  await drive.button('Delete for good', drive.dialog).click();
  await expect(page.getByText(/^Deleting for good: Freed/)).toBeVisible();
  await expect(items).toHaveCount(0);
  expect(await owned.look(({ history }) => history?.log('/diary.txt'))).toEqual([]);
  expect(await owned.files()).toEqual({ '/Trip/plan.txt': '/Trip/plan.txt', '/here.txt': '/moved.txt' });
});

test('deleting for good lists what goes with a file, and then what has stayed', async ({
  page,
  drive,
  world,
}) => {
  const owned = new OwnedVolume(world);
  await owned.edit((volume) => write(volume, '/draft.txt', 'first'));
  await owned.edit(async (volume) => {
    await write(volume, '/saving', 'second');
    await volume.rename('/saving', '/draft.txt');
  });
  await owned.edit((volume) => write(volume, '/draft.txt', 'the third'));
  await owned.edit((volume) => volume.rename('/draft.txt', '/letter.txt'));
  await owned.edit((volume) => volume.remove('/letter.txt'));
  await drive.unlock(await owned.serve(), owned.key);
  await drive.view('Deleted');
  await drive.button('Delete for good').click();
  await expect(drive.dialog.getByRole('listitem')).toHaveText([/draft\.txt · 6 B/, /draft\.txt · 5 B/]);
  await expect(page.getByLabel('1 file that it was saved or moved over')).not.toBeChecked();
  await expectAccessible(page);
  await page.getByLabel('Free the space at once').check();
  await drive.button('Delete for good', drive.dialog).click();
  await expect(drive.dialog).toContainText(
    /Not all is gone.*\/draft\.txt: a copy or another version is in the history/,
  );
  await drive.button('Done').click();
  await expect(page.getByRole('main').getByRole('listitem')).toHaveText([/draft\.txt.*5 B/]);
});

test('all changes since a snapshot are shown, and a restore says what goes', async ({
  page,
  drive,
  world,
}) => {
  const owned = new OwnedVolume(world);
  await owned.edit(async (volume) => {
    for (const folder of ['/Album', '/Work']) await volume.mkdir(folder);
    for (const path of ['/Album/z.txt', '/Work/draft.txt']) await write(volume, path, 'then');
    await volume.commit();
    await volume.history?.createSnapshot('before');
    for (let i = 0; i < 250; i++) await write(volume, `/Album/${i}.txt`, 'new');
    await write(volume, '/Album/z.txt', 'now');
    await volume.commit();
    await volume.rename('/Work/draft.txt', '/Work/final.txt');
    await volume.commit();
    await write(volume, '/Work/final.txt', 'last');
  });
  await drive.unlock(await owned.serve(), owned.key);
  const snapshots = page.getByRole('region', { name: 'Snapshots' });
  const showChanges = async () => {
    await drive.view('History');
    await drive.button('More actions', snapshots).click();
    await drive.choose('Changes since then');
  };
  await showChanges();
  await expect(drive.dialog).toContainText('1 changed, 1 removed, 251 added');
  await expectAccessible(page);
  await drive.button(/^Show more/).click();
  await expect(drive.button(/^Open \d+\.txt$/)).toHaveCount(250);
  await drive.button('Open z.txt as it was').click();
  await expect(drive.dialog.locator('pre')).toHaveText('then');
  await drive.button('Close the preview').click();
  await showChanges();
  await drive.button('Restore z.txt').click();
  await expect(drive.dialog).toContainText(': 1 removed, 251 added');
  await drive.button('Close').click();

  await drive.button('Browse', snapshots).click();
  await drive.act('Album', 'Restore');
  await expect(drive.dialog).toContainText(/Restore “Album”\?.*the snapshot “before”, of \w+ \d+, 20/);
  await expect(drive.dialog).toContainText('Newer, and will be removed: 250 items/Album/0.txt');
  await expectAccessible(page);
  await drive.button('Restore', drive.dialog).click();
  await drive.button('Back to the present').click();

  await drive.open('Work');
  await drive.act('final.txt', 'Versions');
  const oldest = drive.dialog.getByRole('listitem').last();
  await expect(oldest).toContainText('As /Work/draft.txt');
  await drive.button('Restore', oldest).click();
  await expect(drive.dialog).toContainText('the version of');
  await expect(drive.dialog).not.toContainText(RAW_TIME);
  await drive.button('Restore', drive.dialog).click();
  await expect(page.getByText('Restored “final.txt”')).toBeVisible();
  expect(await owned.files()).toEqual({ '/Album/z.txt': 'then', '/Work/final.txt': 'then' });

  await owned.edit(async ({ history }) => history?.restore((await history.log())[2].name, '/Work'));
  await drive.button('Look for changes').click();
  await drive.view('History');
  await expect(page.getByRole('region', { name: 'Versions' })).toContainText('restore from');
  await expect(page.getByRole('main')).not.toContainText(RAW_TIME);
});
