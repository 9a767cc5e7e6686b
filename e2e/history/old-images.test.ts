import { cpSync, mkdirSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { labelOfPath } from '@ffs/core';
import { expect, test } from 'vitest';
import { describeTree, imagesIn, PASSWORD } from '../support/index.ts';
import { expectRefusal, inVolume, Lab, namesIn, opens, SECOND_PASSWORD, type Vault } from './support.ts';

const lab = new Lab();

const share = ({ ffs, store }: Vault) =>
  ffs.json<{ id: string; link: string }>(['share', 'create', store, '/', '--follow']);

test('a password and a link that a copy brings back are deleted by the next writer, which says so', async () => {
  const vault = await lab.vault({ '/a': 'a' });
  const { store, ffs, key } = vault;
  const { id, link } = await share(vault);
  const replica = lab.newPath();
  await ffs.ok(['copy', store, replica]);
  await inVolume(vault, key, async ({ keys, shares }) => {
    await keys?.changePassword(SECOND_PASSWORD);
    await shares?.revoke(id);
  });
  await ffs.ok(['copy', replica, store]);
  expect((await ffs.ok(['passwd', 'list', store])).stdout).toContain('removed');
  const { stderr } = await ffs.ok(['gc', store]);
  expect(stderr).toMatch(/removed password[\s\S]*revoked share/);
  expect([await opens(vault, PASSWORD), await opens(vault, SECOND_PASSWORD)]).toEqual([false, true]);
  expectRefusal(await ffs.run(['ls', link]), 3, 'revoked');
});

test('a revoked link reads nothing new after its images return and the newer commit is cut short', async () => {
  const vault = await lab.vault({ '/old': 'old' });
  const { store, ffs } = vault;
  const { id, link } = await share(vault);
  const earlier = lab.copyOf(vault).store;
  await ffs.ok(['share', 'revoke', store, id]);
  const known = namesIn(earlier);
  for (const { path } of imagesIn(store))
    if (!known.some((name) => path.endsWith(name))) truncateSync(path, 300);
  cpSync(earlier, store, { recursive: true, preserveTimestamps: true });
  const before = describeTree(store);
  expect((await ffs.run(['put', store, '-', '/secret'], { input: 'secret' })).status).not.toBe(0);
  expect(describeTree(store)).toEqual(before);
  expect((await lab.box.machine().ok(['ls', link])).stdout).not.toContain('secret');
});

test('init says when it joins a planted salt, and takes a new one if asked', async () => {
  const ffs = lab.box.machine({ FFS_PASSWORD: PASSWORD });
  const zeros = '0'.repeat(32);
  const planted = () => {
    const store = lab.newPath();
    mkdirSync(store);
    writeFileSync(join(store, `01${zeros}${'a'.repeat(110)}.png`), 'x');
    return store;
  };
  expect((await ffs.ok(['init', planted()])).stderr).toMatch(/joins the salt 0{32}[\s\S]*--new-salt/);
  const store = planted();
  expect(await ffs.json(['init', store, '--new-salt'])).not.toHaveProperty('joinedSalt');
  expect(imagesIn(store).filter(({ name }) => labelOfPath(name).includes(zeros))).toHaveLength(1);
});
