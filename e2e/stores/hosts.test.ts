import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startSimulator } from '@ffs/flickr-sim';
import { type S3Server, startS3, startSocksProxy, startStaticHost } from '@ffs/stores/test-hosts';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { namesIn, PASSWORD, Sandbox, writeTree } from '../support/index.ts';
import { expectTree, IMPATIENT, sampleTree } from './flows.ts';

const box = new Sandbox();
const source = sampleTree(box, 'hosts');
// It warms up while the tests that do not need it run.
const startingS3 = startS3();
afterAll(async () => Promise.all([box.remove(), (await startingS3).close()]));

test('a published folder is a read-only store, through a proxy too, and follows later changes', async () => {
  const owner = box.machine();
  const reader = box.machine({ FFS_PASSWORD: await owner.init('vault') });
  await owner.ok(['put', 'vault', source, '/first']);
  writeFileSync(box.path('vault', 'holiday.jpg'), 'private');
  await owner.ok(['publish', 'vault', 'www/any/path'], { env: { FFS_PASSWORD: undefined } });
  const site = box.path('www/any/path');
  expect([existsSync(join(site, 'index.html')), existsSync(join(site, 'images/holiday.jpg'))]).toEqual([
    true,
    false,
  ]);

  const [host, proxy] = await Promise.all([startStaticHost(box.path('www')), startSocksProxy()]);
  onTestFinished(async () => void (await Promise.all([host.close(), proxy.close()])));
  const url = `${host.url}/any/path`;
  await expectTree(reader, url, '/first', source, ['--proxy', proxy.url]);
  expect(proxy.targets).toContain(`127.0.0.1:${host.port}`);
  expect(await reader.run(['mkdir', url, '/x'])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/read/),
  });

  await owner.ok(['mkdir', 'vault', '/second']);
  expect(await owner.json(['publish', 'vault', site])).toMatchObject({ images: { copied: 1 } });
  expect((await reader.ok(['ls', url, '/'])).stdout).toContain('second');

  // With no password, as from cron, what the store has dropped still leaves the site.
  await owner.ok(['gc', 'vault', '--grace', '0']);
  await owner.ok(['publish', 'vault', site], { env: { FFS_PASSWORD: undefined } });
  const images = (store: string) => namesIn(store).filter((name) => name.endsWith('.png'));
  expect(images(join(site, 'images'))).toEqual(images(box.path('vault')));
});

test('a Flickr volume outlives its account, by way of a folder', async () => {
  const flickr = await startSimulator();
  onTestFinished(() => flickr.close());
  const owner = box.machine({ ...IMPATIENT, ...flickr.env });
  await owner.init('flickr:');
  await owner.ok(['put', 'flickr:', source, '/kept']);
  await flickr.seed({ title: 'A holiday' });
  const oldIds = flickr.photos().map(({ id }) => id);
  const noPassword = { FFS_PASSWORD: undefined };
  expect(await owner.json(['copy', 'flickr:', 'backup'], { env: noPassword })).toMatchObject({
    copied: oldIds.length - 1,
  });

  flickr.setAccount('closed');
  expect((await owner.run(['copy', 'flickr:', 'backup', '--prune'])).status).toBe(4);
  const { env, userId } = flickr.addAccount();
  await owner.ok(['copy', 'backup', 'flickr:'], { env: { ...env, ...noPassword } });
  expect(flickr.photos(userId).filter(({ id }) => !oldIds.includes(id))).toHaveLength(oldIds.length - 1);

  await owner.ok(['publish', 'flickr:', 'flickr-site'], { env });
  const host = await startStaticHost(box.path('flickr-site'));
  onTestFinished(host.close);
  await expectTree(box.machine({ FFS_PASSWORD: PASSWORD }), host.url, '/kept', source);
});

test('two copies of a folder, written apart and joined file by file, merge', async () => {
  const home = box.machine();
  const away = box.machine({ FFS_PASSWORD: await home.init('home') });
  await home.ok(['put', 'home', writeTree(box.path('v0'), { both: 'old', dropped: '' }), '/']);
  await home.ok(['copy', 'home', 'away']);
  await home.ok(['put', 'home', writeTree(box.path('v1'), { both: 'from home', a: 'a' }), '/']);
  await away.ok(['put', 'away', writeTree(box.path('v2'), { both: 'from far away', b: 'b' }), '/']);
  await away.ok(['rm', 'away', '/dropped']);
  cpSync(box.path('away'), box.path('home'), { recursive: true, force: false });

  await home.ok(['get', 'home', '/', 'joined']);
  const contents = readdirSync(box.path('joined')).map((name) =>
    readFileSync(box.path('joined', name), 'utf8'),
  );
  expect(contents.sort()).toEqual(['a', 'b', 'from far away', 'from home']);
  await home.ok(['check', '--read-data', 'home']);
});

test('rclone is started without any password of FFS', async () => {
  const bin = box.folder('recording-bin');
  writeFileSync(join(bin, 'rclone'), '#!/bin/sh\nenv >"$0.env"\n', { mode: 0o755 });
  const env = { PATH: `${bin}:${process.env.PATH}`, FFS_PASSWORD: PASSWORD, FFS_NEW_PASSWORD: PASSWORD };
  await box.machine({ ...IMPATIENT, ...env }).run(['ls', 'rclone:cloud:vault']);
  const seen = readFileSync(join(bin, 'rclone.env'), 'utf8');
  expect(seen).toContain('cloud:vault');
  expect(seen).not.toContain(PASSWORD);
});

describe('with an S3 server', () => {
  let s3: S3Server;
  beforeAll(async () => {
    s3 = await startingS3;
  });
  const signedIn = () => box.machine({ ...IMPATIENT, ...s3.env, ...s3.rcloneEnv('cloud') });

  test.each([
    ['S3', 's3://made-by-init/vault'],
    ['rclone', 'rclone:cloud:vault/by-rclone'],
  ])('the main flow on %s', async (_kind, store) => {
    const machine = signedIn();
    const key = await machine.init(store);
    expect((await machine.ok(['put', store, source, '/new', '--quiet'])).stderr).toBe('');
    await machine.ok(['mv', store, '/new', '/kept']);
    const other = signedIn();
    other.env.FFS_PASSWORD = key;
    await expectTree(other, store, '/kept', source);
    await other.ok(['rm', '-r', store, '/kept/photos']);
    expect((await machine.ok(['ls', store, '/kept'])).stdout).toMatch(/^empty\/?\nnotes.txt\n$/);
    await machine.ok(['check', '--read-data', store]);
  });

  test('a store that is dead or refuses the keys exits with 4, not as a wrong password', async () => {
    const dead = await startStaticHost(box.root);
    await dead.close();
    for (const [store, env, cause] of [
      [s3.newStore(), { AWS_ENDPOINT_URL: dead.url }, /Cannot reach/],
      [s3.newStore(), { AWS_SECRET_ACCESS_KEY: 'wrong' }, /refuses the AWS credentials/],
      [s3.newStore(), { AWS_ACCESS_KEY_ID: undefined }, /No AWS credentials/],
      [dead.url, {}, /Cannot reach/],
    ] as const) {
      const result = await signedIn().run(['ls', store, '/'], { env: { FFS_PASSWORD: PASSWORD, ...env } });
      expect([result.status, result.stderr]).toEqual([4, expect.stringMatching(cause)]);
    }
  });

  test('a site for a public bucket holds only the app, and its link needs no keys', async () => {
    const { address, url } = s3.newPublicStore();
    const owner = signedIn();
    const visitor = box.machine({ FFS_PASSWORD: await owner.init(address) });
    await owner.ok(['put', address, source, '/shown']);
    await owner.ok(['publish', address, 'bucket-site']);
    expect(JSON.parse(readFileSync(box.path('bucket-site/ffs-config.json'), 'utf8'))).toEqual({ store: url });
    expect(readdirSync(box.path('bucket-site'))).not.toContain('images');

    expect((await owner.run(['link', address])).status).toBe(2);
    const { stdout } = await owner.ok(['link', address, 'https://app.example/vault']);
    const link = stdout.split('\n')[0];
    expect(new URLSearchParams(link.replace('https://app.example/vault/#', '')).get('store')).toBe(url);
    expect(stdout).toMatch(/([█▀▄ ]{25,}\n){12}/);
    expect(await owner.json(['link', address])).toMatchObject({ url: link });
    await expectTree(visitor, link, '/shown', source);
  });
});
