import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { startStaticHost } from '@ffs/stores/test-hosts';
import { expect, onTestFinished, test } from 'vitest';
import { describeTree, MIB, seededBytes, storedBytes, writeTree } from '../support/index.ts';
import { expectRefusal, inVolume, Lab, namesIn, SECOND_PASSWORD, write } from './support.ts';

const lab = new Lab();
/** It has no password, no settings and no sign-in. */
const receiver = lab.box.machine();

interface Share {
  id: string;
  link: string;
  path: string;
}

async function expectToGet(link: string, files: Record<string, string | Uint8Array>): Promise<void> {
  const out = lab.newPath();
  await receiver.ok(['get', link, '/', out]);
  expect(describeTree(out)).toEqual(describeTree(writeTree(lab.newPath(), files)));
}

test('a link to a Flickr account is all that the receiver needs, until it is revoked', async () => {
  const photo = seededBytes('photo', MIB);
  const vault = await lab.onFlickr(await lab.vault({ '/d/photo': photo, '/d/note': 'old', '/sibling': 'x' }));
  const { store, ffs } = vault;
  const first = await ffs.ok(['share', 'create', store, '/d']);
  expect(first.stderr).toContain('No address of the web app is known');
  const frozen = first.stdout.trim();

  await ffs.ok(['link', 'https://example.org/app']);
  const following = await ffs.json<Share>(['share', 'create', store, '/d', '--follow']);
  expect(following.link).toMatch(/^https:\/\/example\.org\/app\/#store=flickr:/);
  await write(vault, { '/d/note': 'new' });
  await expectToGet(frozen, { photo, note: 'old' });
  await expectToGet(following.link, { photo, note: 'new' });
  expectRefusal(await receiver.run(['log', frozen]), 1, 'only gives the shared files');

  await ffs.ok(['share', 'revoke', store, following.id]);
  expect((await receiver.run(['ls', following.link])).status).toBe(3);
  expect((await receiver.ok(['ls', frozen])).stdout).toBe('note\nphoto\n');
  await ffs.ok(['share', 'revoke', store, '/d/']);
  expect(await ffs.json(['share', 'list', store])).toEqual([]);
  expectRefusal(await ffs.run(['share', 'revoke', store, '/d']), 1, 'No share has');
});

test('--exclude and --redact withhold exactly what they name', async () => {
  const { store, ffs } = await lab.vault({
    '/case/a:b.txt': '0123456789',
    '/case/drafts/x': 'draft',
    '/case/private': 'private',
    '/outside': 'x',
  });
  const create = (...flags: string[]) => ffs.run(['share', 'create', store, '/case', ...flags]);
  const before = namesIn(store);
  expectRefusal(await create('--exclude', 'draft'), 1, '/case/draft: no such file');
  expectRefusal(await create('--exclude', '../outside'), 1, 'not inside /case');
  expectRefusal(await create('--exclude', 'drafts', '--follow'), 2, 'Only a frozen share');
  expectRefusal(await create('--redact', 'a:b.txt:5-2'), 2, 'not FILE:FROM-TO');
  expectRefusal(await create('--redact', 'a:b.txt:10-20'), 2, 'has 10 bytes');
  expect(namesIn(store)).toEqual(before);

  const { stdout, stderr } = await create(
    ...['--exclude', 'drafts/', '--exclude', '/case/private'],
    ...['--redact', 'a:b.txt:1-3', '--redact', '/case/a:b.txt:8-'],
  );
  expect(stderr).toMatch(/No outsider can reach this store.*--publish DIR/);
  await expectToGet(stdout.trim(), { 'a:b.txt': '0\0\0\u00004567\0\0' });
  expect((await ffs.ok(['share', 'list', store, '/case', '--links'])).stdout).toContain(stdout);
  expect(await ffs.json(['share', 'list', store, '--links'])).toMatchObject([{ link: stdout.trim() }]);
  expect((await ffs.ok(['share', 'list', store, '--json'])).stdout).not.toContain(stdout.trim().slice(-20));
});

test('a share with a password opens only with it', async () => {
  const { store, ffs } = await lab.vault({ '/d/file': 'text', '/d/sibling': 'x' });
  const create = ['share', 'create', store, '/d/file', '--with-password'];
  expectRefusal(await ffs.run(create), 2, 'FFS_SHARE_PASSWORD');
  const { link } = await ffs.json<Share>(create, { env: { FFS_SHARE_PASSWORD: SECOND_PASSWORD } });
  expectRefusal(await receiver.run(['ls', link]), 2, 'no terminal');
  expect((await receiver.run(['ls', link], { env: { FFS_PASSWORD: 'wrong' } })).status).toBe(3);
  expect((await receiver.ok(['ls', link], { env: { FFS_PASSWORD: SECOND_PASSWORD } })).stdout).toBe('file\n');
});

test('--publish writes a site that opens the share, and leaves the rest of the volume out', async () => {
  const film = seededBytes('film', 5 * MIB);
  const vault = await lab.vault({ '/private': seededBytes('private', 8 * MIB) });
  await write(vault, { '/d/film': film });
  const { store, ffs, key } = vault;

  const foreign = writeTree(lab.newPath(), { 'index.html': 'mine' });
  expectRefusal(await ffs.run(['share', 'create', store, '/d', '--publish', foreign]), 2, 'another web site');
  expect(await inVolume(vault, key, async ({ shares }) => shares?.list())).toEqual([]);

  const site = lab.box.folder('site');
  const host = await startStaticHost(site, { ranges: true });
  onTestFinished(() => host.close());
  const where = ['--url', host.url];
  const { link } = await ffs.json<Share>([
    'share',
    'create',
    store,
    '/d',
    '--follow',
    '--publish',
    site,
    ...where,
  ]);
  expect(existsSync(join(site, 'index.html'))).toBe(true);
  expect(storedBytes(join(site, 'images'))).toBeLessThan(6 * MIB);

  await write(vault, { '/d/later': 'x' });
  expectRefusal(await ffs.run(['share', 'publish', store, '/d', site]), 2, '--replace');
  await ffs.ok(['share', 'publish', store, '/d', site, '--replace']);
  rmSync(store, { recursive: true });
  await expectToGet(link, { film, later: 'x' });
});
