import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openStore } from '@ffs/stores';
import { relayInfo, relayMounts, relayStore } from '@ffs/stores/browser';
import { randomPng } from '@ffs/stores/testing';
import { beforeAll, expect, test } from 'vitest';
import type { Daemon } from '../../src/serve/index.ts';
import { nativeLabel, send, workbench } from './support.ts';

const bench = workbench();
let daemon: Daemon;
beforeAll(async () => {
  daemon = await bench.start({ store: await openStore(bench.folder()) });
});

const ROUTES = [
  ['GET', '/api/info'],
  ['GET', '/api/mounts'],
  ['GET', '/api/store'],
  ['GET', '/api/store/space'],
  ['GET', '/api/store/kept'],
  ['POST', '/api/store/listing'],
  ['GET', '/api/store/image?locator=a'],
  ['POST', '/api/store/image?label=a'],
  ['DELETE', '/api/store/image?locator=a'],
  ['POST', '/api/store/proof?locator=a'],
];

test('the link is on loopback, with a fresh token in its fragment', async () => {
  expect(daemon.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/#token=[\w-]{43}$/);
  expect((await bench.start()).token).not.toBe(daemon.token);
});

test.each(ROUTES)('%s %s wants the token, a loopback host and its own origin', async (method, path) => {
  const refused = [
    { authorization: '' },
    { authorization: `Bearer ${daemon.token.slice(1)}` },
    { host: `example.test:${daemon.port}` },
    { host: `localhost.example.test:${daemon.port}` },
    { origin: 'https://example.test' },
    { origin: `http://127.0.0.1:${daemon.port + 1}` },
    { origin: 'null' },
  ];
  for (const headers of refused) {
    const { status, body } = await send(daemon, method, path, headers);
    expect([status, JSON.parse(body).code], JSON.stringify(headers)).toEqual([403, 'restricted']);
  }
  expect((await send(daemon, method, path, { origin: daemon.origin })).status).not.toBe(403);
});

test('a tunnel may use another port of localhost', async () => {
  const headers = { host: 'localhost:9000', origin: 'http://localhost:9000' };
  expect((await send(daemon, 'GET', '/api/info', headers)).status).toBe(200);
});

test('the app needs no token, but is neither framed nor served under another name', async () => {
  const page = await send(daemon, 'GET', '/', { authorization: '' });
  expect(page.body).toBe('<title>The app</title>');
  expect(page.headers).toMatchObject({
    'content-security-policy': "frame-ancestors 'self'",
    'cross-origin-resource-policy': 'same-origin',
    'referrer-policy': 'no-referrer',
    'x-content-type-options': 'nosniff',
  });
  expect((await send(daemon, 'GET', '/', { host: 'example.test' })).status).toBe(403);
  expect((await send(daemon, 'GET', '/api/info')).headers['cache-control']).toBe('no-store');
});

test('nothing beside the app is served', async () => {
  writeFileSync(join(bench.root, 'beside.txt'), 'private');
  for (const path of ['/../beside.txt', '/%2e%2e/beside.txt', '/..%2fbeside.txt', '/%', '/stream/1']) {
    expect((await send(daemon, 'GET', path)).status, path).toBe(404);
  }
});

test.each([
  '/api/store/image',
  '/api/store/image?locator=a&locator=b',
  '/api/store/image?locator=a&start=1',
  '/api/store/image?locator=a&start=-1&end=4',
  '/api/store/image?locator=a&start=9&end=4',
  '/api/store/image?locator=a&start=0&end=99999999999999999999',
])('%s is a usage error', async (path) => {
  const { status, body } = await send(daemon, 'GET', path);
  expect([status, JSON.parse(body).code]).toEqual([400, 'usage']);
});

test('an upload that is too large, or no PNG, is refused and not stored', async () => {
  const folder = bench.folder();
  const store = await openStore(folder);
  const relay = await bench.relay({ ...store, traits: { ...store.traits, maxImageBytes: 10_000 } });
  await expect(relay.put(nativeLabel(), randomPng(2_000_000))).rejects.toMatchObject({
    code: 'EFBIG',
    message: expect.stringContaining('10000 bytes'),
  });
  await expect(relay.put(nativeLabel(), new Uint8Array(100))).rejects.toMatchObject({ code: 'usage' });
  expect(readdirSync(folder)).toEqual([]);
});

test('a stale link and a stopped daemon are told apart', async () => {
  await expect(relayStore(daemon.origin, 'stale ✗\n')).rejects.toMatchObject({ code: 'restricted' });
  const stopped = await bench.start();
  await stopped.close();
  await expect(relayInfo(stopped.origin, stopped.token)).rejects.toMatchObject({ code: 'unreachable' });
});

test('a ticket outlives a restart on the same store and port, and an old link does not', async () => {
  const options = { store: await openStore(bench.folder()), secret: Uint8Array.of(1, 2, 3) };
  let run = await bench.start(options);
  const { origin, token } = run;
  const { ticket } = await relayInfo(origin, token);
  async function restart(change = {}) {
    await run.close();
    run = await bench.start({ ...options, port: Number(new URL(origin).port), ...change });
    // This request may meet a connection to the last run.
    await relayInfo(origin, run.token).catch(() => {});
  }
  const refused = { code: 'restricted' };

  await restart();
  expect(await relayInfo(origin, { token, ticket })).toHaveProperty('store');
  await expect(relayInfo(origin, token)).rejects.toMatchObject(refused);
  const elsewhere = await bench.start(options);
  await expect(relayInfo(elsewhere.origin, { token, ticket })).rejects.toMatchObject(refused);
  await restart({ store: await openStore(bench.folder()) });
  await expect(relayInfo(origin, { token, ticket })).rejects.toMatchObject(refused);
});

test('without a store it serves the app and the mounts', async () => {
  const mount = { mountPoint: '/mnt/vault', store: '/vault', pendingBytes: 1234 };
  const { url, origin, token } = await bench.start({ mounts: async () => [{ ...mount, pid: 1 }] });
  expect(url).toBe(`${origin}/`);
  expect(await relayInfo(origin, token)).toEqual({});
  expect(await relayMounts(origin, token)).toEqual([mount]);
  await expect(relayStore(origin, token)).rejects.toMatchObject({ code: 'usage' });
});

test('a port that is taken is named', async () => {
  await expect(bench.start({ port: daemon.port })).rejects.toMatchObject({
    code: 'EBUSY',
    message: expect.stringContaining(`Port ${daemon.port} is in use`),
  });
});
