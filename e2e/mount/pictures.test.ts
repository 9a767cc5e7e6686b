import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { REPOSITORY } from '../support/index.ts';
import { MountLab, shell } from './support.ts';

const lab = new MountLab();
afterAll(() => lab.remove());

test('pictures that programs write get their dates and thumbnails', async () => {
  const store = await lab.store();
  const mount = await lab.mount(store);
  const script = `mkdir new; cp "$1" new/copied.heic; rsync "$1" new/synced.heic; cp "$1" new/deleted.heic
    rm new/deleted.heic; echo text > new/text.jpg; mv new moved`;
  await shell(mount.path, script, join(REPOSITORY, 'packages/client/test/fixtures/phone.heic'));
  await mount.unmount();
  const dated = { hasThumbnail: true, taken: '2022-07-08T07:10:11.000Z' };
  expect(await lab.machine().json(['ls', store, '/moved'])).toMatchObject([
    dated,
    dated,
    { hasThumbnail: false },
  ]);
});
