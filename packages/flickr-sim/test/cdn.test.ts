import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { plainPng } from '../src/index.ts';
import { bytesOf, corsOf, idIn, PNG, simulate } from './client.ts';

const LARGE = Buffer.concat([PNG, randomBytes(2_500_000)]);

test('17. an original comes back exactly, from another origin and under its own secret, unless altered', async () => {
  const { sim, client } = await simulate();
  const photo_id = idIn(await client.upload({}, LARGE));
  const { photo } = await client.asVisitor('photos.getInfo', { photo_id });
  const urlWith = (secret: unknown) => `${sim.cdnUrl}/${photo.server}/${photo_id}_${secret}_o.png`;
  expect(sim.cdnUrl).not.toBe(sim.url);
  expect((await fetch(urlWith(photo.secret))).status).toBe(404);
  const isExact = async () => LARGE.equals(await bytesOf(await fetch(urlWith(photo.originalsecret))));
  expect(await isExact()).toBe(true);
  sim.configure({ alterOriginals: true });
  expect(await isExact()).toBe(false);
  expect(sim.stats()).toMatchObject({ uploads: 1, downloads: 2, apiCalls: 1, bytesDown: 2 * LARGE.length });
  expect(sim.stats().bytesUp / LARGE.length).toBeCloseTo(1, 2);
});

test.each(['404', 'served'] as const)(
  '18. replace and tighter privacy change the URL; the old one: %s',
  async (gone) => {
    const { sim, client } = await simulate({ gone });
    const { id: photo_id, url: first } = await sim.seed({ bytes: PNG, title: 'kept' });
    const other = plainPng(9, 9);
    await client.upload({ photo_id }, other, 'replace/');
    const [{ url: second }] = sim.photos();
    await client.asOwner('photos.setPerms', { photo_id, is_public: '0' });
    const [{ url: third, title }] = sim.photos();
    expect([new Set([first, second, third]).size, title]).toEqual([3, 'kept']);
    const bodies = await Promise.all([first, second, third].map(async (url) => bytesOf(await fetch(url))));
    expect(bodies).toEqual(gone === 'served' ? [PNG, other, other] : [Buffer.of(), Buffer.of(), other]);
  },
);

test('19. any origin may read an original, but none of its headers; it has no length and is cached a year', async () => {
  const { sim } = await simulate();
  const { url } = await sim.seed();
  const headers = Object.fromEntries((await fetch(url)).headers);
  expect(headers).toMatchObject({
    'access-control-allow-origin': '*',
    'transfer-encoding': 'chunked',
    'cache-control': 'public, max-age=31536000',
  });
  const preflight = Object.fromEntries((await fetch(url, { method: 'OPTIONS' })).headers);
  expect(Object.keys(headers).join()).not.toMatch(/expose-headers|content-length|accept-ranges/);
  expect(preflight).not.toHaveProperty('access-control-allow-headers');
});

test('20. Range is ignored until it is switched on', async () => {
  const { sim } = await simulate();
  const { url } = await sim.seed({ bytes: PNG });
  const get = async (span: string) => {
    const response = await fetch(url, { headers: { Range: `bytes=${span}` } });
    return [response.status, await bytesOf(response)];
  };
  expect(await get('10-19')).toEqual([200, PNG]);
  sim.configure({ range: true });
  expect(await get('10-19')).toEqual([206, PNG.subarray(10, 20)]);
  expect(await get('10-99999')).toEqual([206, PNG.subarray(10)]);
  expect(await get(`${PNG.length}-`)).toEqual([416, Buffer.of()]);
});

test.each([
  ['404', 404, null, Buffer.of()],
  ['403', 403, null, Buffer.of()],
  ['410', 410, null, Buffer.of()],
  ['placeholder', 200, '*', plainPng(500, 374)],
  ['served', 200, '*', PNG],
] as const)('21. a deleted photo: %s', async (gone, ...expected) => {
  const { sim, client } = await simulate({ gone });
  const { id, url } = await sim.seed({ bytes: PNG });
  await client.asOwner('photos.delete', { photo_id: id });
  const response = await fetch(url);
  expect([response.status, corsOf(response), await bytesOf(response)]).toEqual(expected);
  expect(sim.stats()).toMatchObject({ deletes: 1, photos: 0 });
});

test.each(['api', 'cdn'] as const)(
  '22. the %s has a limit of its own, met with a bare HTML 429',
  async (host) => {
    const { sim, client } = await simulate({ [`${host}Limit`]: 3 });
    const { url } = await sim.seed();
    const origin = { headers: { Origin: 'http://app.test' } };
    const ask = { api: () => client.visit('test.echo', {}, origin), cdn: () => fetch(url, origin) };
    for (let round = 0; round < 3; round++)
      expect([(await ask.api()).ok, (await ask.cdn()).ok]).toEqual([true, true]);
    const refused = await ask[host]();
    expect([refused.status, corsOf(refused), refused.headers.get('retry-after')]).toEqual([429, null, null]);
    expect(await refused.text()).toContain('<h1>429 Too Many Requests</h1>');
    expect((await ask[host === 'api' ? 'cdn' : 'api']()).ok).toBe(true);
    sim.configure({ [`${host}WindowMs`]: 0 });
    expect((await ask[host]()).ok).toBe(true);
  },
);

test('a download can be cut half way', async () => {
  const { sim } = await simulate({ faults: [{ on: 'download', kind: 'cut', when: 'after' }] });
  const response = await fetch((await sim.seed({ bytes: LARGE })).url);
  await expect(bytesOf(response)).rejects.toThrow('terminated');
  expect(sim.stats().bytesDown).toBe(Math.floor(LARGE.length / 2));
});
