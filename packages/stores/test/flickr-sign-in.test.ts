import { chmodSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Simulator } from '@ffs/flickr-sim';
import { expect, onTestFinished, test } from 'vitest';
import { endpointsOf } from '../src/flickr/endpoints.ts';
import { logIn, signInFile } from '../src/flickr/login.ts';
import { failure, openBare, simulate } from './flickr-support.ts';
import { listAll, randomPng } from './support/index.ts';

const keyOf = ({ env }: Simulator) => ({
  apiKey: env.FFS_FLICKR_API_KEY,
  apiSecret: env.FFS_FLICKR_API_SECRET,
});

function signInTo(sim: Simulator, userId: string) {
  return logIn(keyOf(sim), { env: { FFS_FLICKR_URL: sim.url } }, async (url) => {
    const page = await (await fetch(`${url}&account=${userId}`)).text();
    return /\d{3}-\d{3}-\d{3}/.exec(page)?.[0] ?? '';
  });
}

function machineWith(text: string) {
  const env = { XDG_CONFIG_HOME: mkdtempSync(join(tmpdir(), 'ffs-test-')) };
  onTestFinished(() => rmSync(env.XDG_CONFIG_HOME, { recursive: true }));
  mkdirSync(dirname(signInFile(env)));
  writeFileSync(signInFile(env), text, { mode: 0o600 });
  return env;
}

test('saved sign-ins may upload and delete, each under its own address', async () => {
  const sim = await simulate({ faults: [{ on: 'oauth', kind: '504', count: 1 }] });
  const [second, stranger] = [sim.addAccount(), sim.addAccount()];
  const signIns = [await signInTo(sim, second.userId), await signInTo(sim, sim.userId)];
  const env = machineWith(JSON.stringify({ signIns }));
  for (const [address, userId] of [
    ['flickr:', second.userId],
    [`flickr:as:${sim.userId}`, sim.userId],
    [`flickr:as:${sim.username}`, sim.userId],
  ]) {
    const store = await openBare(address, env);
    const { locator } = await store.put('title', randomPng(100));
    expect([store.address, sim.photos(userId).length]).toEqual([`flickr:as:${userId}`, 1]);
    await store.delete(locator);
  }
  expect((await openBare(`flickr:as:${stranger.userId}`, env)).traits.writable).toBe(false);
});

test('a wrong code, key or secret is named', async () => {
  const sim = await simulate();
  const attempt = (changes: object) =>
    logIn({ ...keyOf(sim), ...changes }, { env: sim.env }, async () => '1');
  await expect(attempt({})).rejects.toMatchObject(failure('usage', /that code/));
  await expect(attempt({ apiKey: 'x' })).rejects.toMatchObject(failure('restricted', /API key/));
  await expect(attempt({ apiSecret: 'x' })).rejects.toMatchObject(failure('restricted', /secret is wrong/));
});

test("the first FFS's variables work", async () => {
  const sim = await simulate();
  const store = await openBare('flickr:', {
    FFS_FLICKR_URL: sim.url,
    FFS_FLICKR_APP_CONSUMER_KEY: sim.env.FFS_FLICKR_API_KEY,
    FFS_FLICKR_APP_CONSUMER_SECRET: sim.env.FFS_FLICKR_API_SECRET,
    FFS_FLICKR_ACCESS_TOKEN: sim.env.FFS_FLICKR_TOKEN,
    FFS_FLICKR_ACCES_TOKEN_SECRET: sim.env.FFS_FLICKR_TOKEN_SECRET,
  });
  expect(store.address).toBe(`flickr:as:${sim.userId}`);
});

test.each([
  [
    { FFS_FLICKR_TOKEN: '', FFS_FLICKR_TOKEN_SECRET: '' },
    { code: 'usage', next: 'sign-in' },
  ],
  [{ FFS_FLICKR_API_SECRET: '' }, failure('usage', /Set FFS_FLICKR_API_SECRET/)],
  [{ FFS_FLICKR_USER: 'someone' }, failure('usage', /FFS_FLICKR_USER/)],
  [{ FFS_FLICKR_TIMEOUT_SECONDS: 'soon' }, failure('usage', /FFS_FLICKR_TIMEOUT_SECONDS/)],
  [{ FFS_FLICKR_TOKEN: 'revoked' }, failure('restricted', /no longer accepts this sign-in/)],
  [{ FFS_FLICKR_TOKEN_SECRET: 'wrong' }, failure('restricted', /^[^=]*secret is wrong[^=]*$/)],
])('the environment %o is refused with its cause', async (changes, expected) => {
  const sim = await simulate();
  await expect(openBare('flickr:', { ...sim.env, ...changes }).then(listAll)).rejects.toMatchObject(expected);
});

test('a sign-in file that is damaged, or that others can read, is refused', async () => {
  const env = machineWith('{"signIns": [{"token": 1}]}');
  await expect(openBare('flickr:', env)).rejects.toMatchObject(failure('usage', /is damaged/));
  chmodSync(signInFile(env), 0o644);
  await expect(openBare('flickr:', env)).rejects.toMatchObject(failure('usage', /chmod 600/));
});

test("this machine's credentials go to no other Flickr than their own", async () => {
  const [own, other] = [await simulate(), await simulate()];
  const saved = machineWith(JSON.stringify({ signIns: [await signInTo(own, own.userId)] }));
  const refused = { code: 'usage' };
  const linked = openBare(`flickr:as:${own.userId}`, { ...saved, ...own.env }, { flickrUrl: other.url });
  await expect(linked).rejects.toMatchObject(refused);
  await expect(openBare('flickr:', { ...saved, FFS_FLICKR_URL: other.url })).rejects.toMatchObject(refused);
  expect(other.stats().apiCalls).toBe(0);
});

test("only URLs on Flickr's image servers are taken from its replies", () => {
  const { holdsImages } = endpointsOf(undefined);
  const urls = [
    'https://live.staticflickr.com/1',
    'http://live.staticflickr.com/1',
    'https://staticflickr.com.example/1',
  ];
  expect(urls.map((url) => holdsImages(new URL(url)))).toEqual([true, false, false]);
});
