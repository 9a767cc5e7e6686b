import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import { parseFlags } from '../src/flags.ts';
import { bytesOf, PNG, simulate } from './client.ts';

const SCRIPT = fileURLToPath(new URL('../../../scripts/flickr-sim', import.meta.url));

/** Load can only lengthen these times, so tests give lower bounds alone. */
async function msOf(...work: (() => Promise<unknown>)[]): Promise<number> {
  const start = performance.now();
  await Promise.all(work.map((each) => each()));
  return performance.now() - start;
}

test('transfers share one line in each direction, and delays add to them', async () => {
  const { sim, client } = await simulate({ downMbit: 8, upMbit: 8 });
  const bytes = Buffer.concat([PNG], 100_000);
  const { url } = await sim.seed({ bytes });
  const [download, upload] = [async () => bytesOf(await fetch(url)), () => client.upload({}, bytes)];
  expect(await msOf(download, download, download)).toBeGreaterThan(270);
  expect(await msOf(upload, upload, upload)).toBeGreaterThan(270);
  sim.configure({ upMbit: 0, latencyMs: 100, uploadDelayMs: 150 });
  expect(await msOf(upload)).toBeGreaterThan(240);
});

test('a fault strikes the requests that its counts choose', async () => {
  const { client } = await simulate({ faults: [{ on: 'api', kind: '500', skip: 1, every: 3, count: 2 }] });
  let outcomes = '';
  for (let call = 0; call < 9; call++) outcomes += (await client.visit('test.login')).ok ? '.' : 'x';
  expect(outcomes).toBe('.x..x....');
});

test('switches, faults, accounts and photos can be set over HTTP, and nonsense is refused', async () => {
  const { sim, client } = await simulate();
  const post = (path: string, body: object) =>
    fetch(`${sim.url}/_sim/${path}`, { method: 'POST', body: JSON.stringify(body) });
  expect(await (await post('settings', { range: true })).json()).toMatchObject({ range: true, gone: '404' });
  const { userId } = await (await post('accounts', {})).json();
  await post(`accounts/${userId}`, { state: 'free' });
  expect(await client.asVisitor('people.getInfo', { user_id: userId })).toHaveProperty('person.nsid', userId);
  await fetch(`${sim.url}/_sim/photos?title=seeded&user=${userId}`, {
    method: 'POST',
    body: new Uint8Array(PNG),
  });
  expect(sim.photos(userId)).toMatchObject([{ title: 'seeded', width: 30 }]);
  expect((await fetch(sim.photos(userId)[0].url)).status).toBe(403);
  await post('faults', { on: 'api', kind: 504 });
  expect((await client.visit('test.login')).status).toBe(504);

  const nonsense = [
    post('settings', { rnage: true }),
    post('settings', { latencyMs: -1 }),
    post('faults', { on: 'api', kind: 'fire' }),
    post('accounts/nobody', { state: 'pro' }),
    post('photos', { not: 'a picture, though long enough for one' }),
  ];
  expect((await Promise.all(nonsense)).map(({ status }) => status)).toEqual([400, 400, 400, 400, 400]);
});

test('flags name the switches', () => {
  const flags =
    '--range --down-mbit 100 --gone 410 --account free --fault on=upload,kind=504,when=after,every=3';
  expect(parseFlags(flags.split(' ')).options).toMatchObject({
    range: true,
    downMbit: 100,
    gone: '410',
    account: 'free',
    faults: [{ on: 'upload', kind: '504', when: 'after', every: 3 }],
  });
  expect(() => parseFlags(['--account', 'gold'])).toThrow('must be one of pro, free');
});

test('the script writes its variables when ready, and finds its photos again after a restart', async () => {
  const dir = mkdtempSync(join(tmpdir(), 'flickr-sim-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  const envFile = join(dir, 'env');
  const child = spawn(SCRIPT, ['--port', '0', '--dir', dir, '--env-file', envFile], { stdio: 'ignore' });
  onTestFinished(() => void child.kill());
  await vi.waitUntil(() => existsSync(envFile), 120_000);
  const url = /^export FFS_FLICKR_URL=(.+)$/m.exec(readFileSync(envFile, 'utf8'))?.[1];
  await fetch(`${url}/_sim/photos`, { method: 'POST', body: new Uint8Array(PNG) });
  const counters = { uploads: 0, deletes: 0, apiCalls: 0, downloads: 0, bytesUp: 0, bytesDown: 0, photos: 1 };
  expect(await (await fetch(`${url}/_sim/stats`)).json()).toMatchObject(counters);
  child.kill();
  expect(await once(child, 'exit')).toEqual([0, null]);
  const { sim } = await simulate({ dir });
  expect(await bytesOf(await fetch(sim.photos()[0].url))).toEqual(PNG);
});
