import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { describeTree, imagesIn, storedBytes } from '../support/index.ts';
import { newSandbox, newVolume } from './volume.ts';

test.each([
  ['put store file', 'Usage: ffs put [options] <store> <local> <path>'],
  ['passwd lst store', 'The commands of "ffs passwd" are: change, add, list'],
  ['init store --redundancy 99+9', 'K from 1 to 32'],
  ['serve --port 65536', '--port takes a whole number from 0 to 65535'],
])('"ffs %s" is refused before anything is made', async (line, words) => {
  const box = newSandbox();
  const result = await box.machine().run(line.split(' '));
  expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining(words) });
  expect(existsSync(box.path('store'))).toBe(false);
});

test('a share link never passes for its whole store, nor for the address of the app', async () => {
  const { box, ffs } = await newVolume();
  await ffs.ok(['mkdir', 'store', '/shared']);
  await ffs.ok(['link', 'https://example.org/app/']);
  const { link } = await ffs.json<{ link: string }>(['share', 'create', 'store', '/shared']);
  const before = describeTree(box.root);
  for (const command of ['copy', 'publish']) {
    const result = await ffs.run([command, link, 'out']);
    expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining('not a share link') });
  }
  expect(await ffs.json(['link', link])).toMatchObject({ url: link });
  expect(await ffs.run(['mkdir', link, '/a'])).toMatchObject({
    status: 1,
    stderr: 'ffs: Nothing can be changed here: a share is read-only\n',
  });
  expect(describeTree(box.root)).toEqual(before);
});

test('a dry run of a first copy makes no folder, and import says that a native volume is not classic', async () => {
  const { box, ffs, store } = await newVolume();
  expect(await ffs.json(['copy', 'store', 'new', '--dry-run'])).toMatchObject({
    copied: imagesIn(store).length,
    bytes: storedBytes(store),
  });
  const imported = await ffs.run(['import', 'store', 'new']);
  expect(imported).toMatchObject({ status: 3, stderr: expect.stringContaining('No classic volume') });
  expect(existsSync(box.path('new'))).toBe(false);
});

test('a folder that cannot be made is an error, also where its parent answers that nothing exists', async () => {
  const { ffs } = await newVolume();
  const place = '/proc/ffs/folder';
  const results = [
    await ffs.run(['get', 'store', '/', place]),
    await ffs.run(['copy', 'store', place]),
    await ffs.run(['name', 'add', 'vault', 'store'], { env: { XDG_CONFIG_HOME: place } }),
  ];
  expect(results).toMatchObject(
    [1, 4, 1].map((status) => ({ status, stderr: expect.stringContaining('/proc/ffs') })),
  );
});
