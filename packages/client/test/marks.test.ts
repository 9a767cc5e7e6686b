import { cpSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createVolume, openVolume, type Volume } from '@ffs/core';
import { testPlatform as platform } from '@ffs/core/testing';
import { localStateOf } from '@ffs/machine';
import { openStore } from '@ffs/stores';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { openSession } from '../src/index.ts';
import { thisMachine } from '../src/node/index.ts';
import { canonicalAddress } from '../src/node/spelling.ts';

const secret = { password: 'a password for tests' };
let root: string;
const at = (name: string) => `${root}/${name}`;

beforeEach(async () => {
  root = realpathSync(mkdtempSync(join(tmpdir(), 'ffs-test-')));
  vi.stubEnv('XDG_STATE_HOME', at('state'));
  vi.stubEnv('XDG_CONFIG_HOME', at('config'));
  await createVolume(await openStore(at('vault'), { create: true }), secret.password, { platform });
  cpSync(at('vault'), at('old'), { recursive: true });
  symlinkSync('vault', at('link'));
  symlinkSync('.', at('here'));
});
afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(root, { recursive: true });
});

async function open(name: string, options = {}): Promise<Volume> {
  const device = thisMachine({ trace: true, platform });
  return (await openSession(device, await openStore(at(name)), secret, options)).volume;
}

/** FFS 1 kept one mark, under the address as it was given. */
async function openAsFfs1(name: string): Promise<Volume> {
  return openVolume(await openStore(at(name)), secret, { platform, local: localStateOf(at(name)) });
}

async function change(volume: Volume, path = '/new'): Promise<void> {
  await volume.mkdir(path);
  await volume.commit();
}

function rollBack(to = 'old'): void {
  rmSync(at('vault'), { recursive: true });
  cpSync(at(to), at('vault'), { recursive: true });
}

const expectRollback = (name: string) =>
  expect(open(name).then(() => name)).rejects.toMatchObject({ code: 'rolled-back' });

test.each(['vault', 'link'])('a mark made through %s holds for every spelling', async (first) => {
  await change(await open(first));
  rollBack();
  for (const name of ['vault', 'vault/', 'link', 'link//', 'here/vault', 'old/../vault'])
    await expectRollback(name);
});

test('a rollback that is accepted under one spelling is accepted under all', async () => {
  await change(await open('link'));
  rollBack();
  await open('vault', { acceptRollback: true });
  expect(await (await open('link')).stat('/new')).toBeUndefined();
});

test('an older copy has marks of its own, until a link is turned to it', async () => {
  await change(await open('link'));
  expect(await (await open('old')).stat('/new')).toBeUndefined();
  rmSync(at('link'));
  symlinkSync('old', at('link'));
  await expectRollback('link');
});

test.each([
  ['vault', 'link'],
  ['link', 'link'],
])("FFS 1's mark for %s holds for %s", async (then, now) => {
  await change(await openAsFfs1(then));
  rollBack();
  await expectRollback(now);
});

test("FFS 1's mark for a link holds for the folder, once the link has been used again", async () => {
  await change(await open('vault'));
  cpSync(at('vault'), at('middle'), { recursive: true });
  await change(await openAsFfs1('link'), '/newer');
  await open('link');
  rollBack('middle');
  await expectRollback('vault');
});

test.each([
  ['s3://bucket/vault', 's3://bucket/vault?region=eu-west-1&profile=work'],
  ['s3://bucket/a/b?endpoint=http://host', 's3://bucket/a//b/?endpoint=HTTP://HOST:80/'],
  ['rclone:drive:a/b', 'rclone:drive:./a//b'],
  ['flickr:1@N01', 'flickr:as:1@N01'],
])('%s is also %s', async (address, other) => {
  expect(await canonicalAddress(other)).toBe(address);
});
