import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn, writeTree } from '../support/index.ts';
import type { Drive } from './support/drive.ts';
import { expect, test } from './support/test.ts';
import type { World } from './support/world.ts';

async function upload(drive: Drive, world: World, name: string): Promise<void> {
  await drive.upload('Files', [join(writeTree(world.folder(), { [name]: name }), name)]);
  await drive.finishTransfers();
  await drive.saved();
}

test('a tab follows its pool as members come and go @desktop', async ({ drive, world, served }) => {
  const { url, store, machine, key } = served;
  const second = world.folder();
  await drive.unlock(url, key);
  await machine.ok(['pool', 'add', store, second, '--name', 'home']);
  await upload(drive, world, 'both.txt');

  const elsewhere = world.box.machine({ FFS_PASSWORD: key });
  await elsewhere.ok(['pool', 'remove', second, store, '--join-pool']);
  await upload(drive, world, 'late.txt');
  // The serving machine now learns that the store which it serves has left.
  await machine.ok(['pool', 'add', 'home', world.folder()]);
  await upload(drive, world, 'last.txt');
  rmSync(store, { recursive: true });
  await elsewhere.ok(['ls', second, '--join-pool']);
  for (const name of ['both.txt', 'late.txt', 'last.txt'])
    expect((await elsewhere.ok(['cat', second, `/${name}`])).stdout).toBe(name);
});

test('nothing is destroyed through one member that is served alone @desktop', async ({
  page,
  drive,
  world,
  served,
}) => {
  const { store, machine, key } = served;
  await machine.ok(['pool', 'add', store, world.folder(), '--name', 'home']);
  const stranger = world.box.machine({ FFS_PASSWORD: key });
  const before = namesIn(store);
  await drive.unlock(await world.serve(stranger, store), key);
  await expect(page.getByText(/holds only a part of the pool home\. Some files/)).toBeVisible();
  await drive.view('Health');
  await drive.button('Repair').click();
  await expect(page.getByText(/so nothing is repaired/)).toBeVisible();
  expect(namesIn(store)).toEqual(before);

  await stranger.ok(['ls', store, '--join-pool']);
  await drive.button('Repair').click();
  await expect(page.getByText(/so nothing is repaired/)).toBeHidden();
  await expect(page.getByText('The volume is whole.')).toBeVisible();
});
