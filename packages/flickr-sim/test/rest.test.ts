import { expect, test } from 'vitest';
import { corsOf, idIn, idsIn, PNG, seedMany, simulate } from './client.ts';

const ORIGIN = { headers: { Origin: 'http://app.test' } };

test('9. errors come with status 200, and the format flags choose JSON, JSONP or XML', async () => {
  const { sim, client } = await simulate();
  const ask = async (fields: Record<string, string>) => {
    const call = { method: 'flickr.people.getInfo', user_id: sim.userId, api_key: sim.apiKey, ...fields };
    const response = await fetch(client.url('rest/', call));
    expect(response.status).toBe(200);
    return response.text();
  };
  const json = { format: 'json', nojsoncallback: '1' };
  expect(await ask({})).toMatch(/<rsp stat="ok">\s*<person id="\d+@N01".*<username>Account 1<\/username>/);
  expect(await ask({ format: 'json' })).toMatch(/^jsonFlickrApi\(\{"person":.*\)$/);
  expect(await ask({ format: 'yaml' })).toContain('<err code="111"');
  expect(JSON.parse(await ask({ ...json, api_key: 'x' }))).toMatchObject({ stat: 'fail', code: 100 });
  expect(JSON.parse(await ask({ ...json, method: 'x' }))).toMatchObject({ stat: 'fail', code: 112 });
  for (const code of [105, 106, 201]) {
    sim.addFault({ on: 'api', kind: 'code', code, count: 1 });
    expect(JSON.parse(await ask(json))).toMatchObject({ stat: 'fail', code });
  }
  sim.addFault({ on: 'api', kind: 'garbage', count: 1 });
  expect(await ask(json)).toMatch(/^<html>/);
  expect(JSON.parse(await ask(json)).stat).toBe('ok');
});

test('10. numbers change their type, and replies have fields that nobody asked for', async () => {
  const { sim, client } = await simulate();
  await sim.seed();
  const list = async () => (await client.asOwner('people.getPhotos', { user_id: 'me' })).photos;
  const totals = async () => new Set([(await list()).total, (await list()).total]);
  expect(await totals()).toEqual(new Set([1, '1']));
  sim.configure({ numbers: 'strings' });
  expect(await totals()).toEqual(new Set(['1']));
  expect((await list()).photo[0]).toHaveProperty('upgrade_sizes');
});

test('11. listings run newest first, shuffle ties, cap and shift their pages, and repeat the last', async () => {
  const { sim, client } = await simulate({ numbers: 'numbers' });
  const oldest = await sim.seed({ time: 1_000_999 });
  await seedMany(sim, 500, 2_000_000);
  const list = (page: string, per_page = '9999') =>
    client.asOwner('people.getPhotos', { user_id: 'me', page, per_page, extras: 'date_upload' });
  const [first, again] = [await list('1'), await list('1')];
  expect(first.photos).toMatchObject({ perpage: 500, pages: 2, total: 501 });
  expect(idsIn(first)).not.toEqual(idsIn(again));
  expect(idsIn(first).sort()).toEqual(idsIn(again).sort());
  for (const page of ['2', '7'])
    expect((await list(page)).photos.photo).toMatchObject([{ id: oldest.id, dateupload: '1000' }]);
  const newest = await sim.seed();
  expect([idsIn(await list('1'))[0], idsIn(await list('2')).length]).toEqual([newest.id, 2]);
  sim.configure({ ties: 'oldest' });
  expect(idsIn(await list('1'))).toEqual(idsIn(await list('1')));
});

test('12. uploads and deletions show late, and later still in search', async () => {
  const { sim, client } = await simulate({ listingLagMs: 300_000, searchLagMs: 300_000 });
  const countsAfter = async (minutes: number) => {
    sim.configure({ clockOffsetMs: minutes * 60_000 });
    const methods = ['people.getPublicPhotos', 'photos.search'];
    const replies = await Promise.all(
      methods.map((method) => client.asVisitor(method, { user_id: sim.userId })),
    );
    return replies.map((reply) => idsIn(reply).length).join();
  };
  const photo_id = idIn(await client.upload());
  expect([await countsAfter(0), await countsAfter(5), await countsAfter(10)]).toEqual(['0,0', '1,0', '1,1']);
  await client.asOwner('photos.delete', { photo_id });
  expect([await countsAfter(10), await countsAfter(15), await countsAfter(20)]).toEqual([
    '1,1',
    '0,1',
    '0,0',
  ]);
});

test('12. search is blind to hidden photos for outsiders, and stops at 4,000', async () => {
  const { sim, client } = await simulate({ ties: 'newest' });
  const id = idIn(await client.upload({ hidden: '2' }));
  const user = { user_id: sim.userId, per_page: '500' };
  expect(idsIn(await client.asVisitor('photos.search', user))).toEqual([]);
  expect(idsIn(await client.asOwner('photos.search', user))).toEqual([id]);
  await seedMany(sim, 4000);
  const page = async (method: string, number: string) =>
    idsIn(await client.asOwner(method, { ...user, page: number }));
  expect(await page('photos.search', '9')).toEqual(await page('photos.search', '8'));
  expect(await page('people.getPublicPhotos', '9')).toEqual([id]);
});

test('13. extras come on request, and tags are cleaned and capped', async () => {
  const { client } = await simulate();
  const filler = Array.from({ length: 80 }, (_, index) => `t${index}`).join(' ');
  const photo_id = idIn(
    await client.upload({ tags: `"Wesleyan Church" dc:identifier=https://a.org/p/1 ${filler}` }),
  );
  const entry = async (extras: string) =>
    (await client.asOwner('people.getPhotos', { user_id: 'me', extras })).photos.photo[0];
  expect(Object.keys(await entry('')).join()).not.toMatch(/tags|url_o|date|original/);
  const { tags, machine_tags, ...rest } = await entry('tags,machine_tags,url_o');
  expect(tags).toMatch(/^wesleyanchurch dc:identifier=httpsaorgp1 t0 .* t72$/);
  expect([machine_tags, Number(rest.width_o)]).toEqual(['dc:identifier=httpsaorgp1', 30]);
  const { photo } = await client.asOwner('photos.getInfo', { photo_id });
  expect(photo).toHaveProperty('tags.tag.0.raw', 'Wesleyan Church');
  expect(photo).toHaveProperty('tags.tag.length', 75);
});

test('14. private and deleted photos look alike to outsiders, and a second delete is code 1', async () => {
  const { client } = await simulate();
  const photo_id = idIn(await client.upload({ is_public: '0' }));
  const whilePrivate = await client.asVisitor('photos.getInfo', { photo_id });
  expect((await client.asOwner('photos.getInfo', { photo_id })).stat).toBe('ok');
  expect(await client.asOwner('photos.delete', { photo_id })).toEqual({ stat: 'ok' });
  expect(await client.asVisitor('photos.getInfo', { photo_id })).toEqual({ ...whilePrivate, code: 1 });
  expect((await client.asOwner('photos.delete', { photo_id })).code).toBe(1);
});

test('16. with downloads restricted, only the owner learns of the original', async () => {
  const { sim, client } = await simulate({ account: 'restricted' });
  const { id: photo_id, originalSecret } = await sim.seed();
  const fields = { photo_id, user_id: sim.userId, extras: 'url_o,original_format' };
  for (const method of ['people.getPhotos', 'photos.getInfo', 'photos.getSizes']) {
    expect(JSON.stringify(await client.asOwner(method, fields))).toContain(originalSecret);
    const reply = await client.asVisitor(method, fields);
    expect([reply.stat, JSON.stringify(reply).includes(originalSecret)]).toEqual(['ok', false]);
  }
});

test('accounts are apart, and a closed one is gone', async () => {
  const { sim, client } = await simulate();
  const { userId: user_id } = sim.addAccount();
  const { id: photo_id, url } = await sim.seed({ userId: user_id });
  expect(idsIn(await client.asOwner('people.getPhotos', { user_id: 'me' }))).toEqual([]);
  expect((await client.asOwner('photos.delete', { photo_id })).code).toBe(1);
  sim.setAccount('closed', user_id);
  expect((await client.asVisitor('people.getInfo', { user_id })).code).toBe(5);
  expect((await fetch(url)).status).toBe(404);
});

test('23. only simple REST requests can be read across origins', async () => {
  const { sim, client } = await simulate();
  const preflight = await fetch(client.url('rest/'), { ...ORIGIN, method: 'OPTIONS' });
  expect(preflight.headers.get('access-control-allow-headers')).toBeNull();
  const replies = [
    await client.visit('people.getInfo', { user_id: sim.userId }, ORIGIN),
    await client.send('upload/', {}, PNG, ORIGIN),
    await fetch(client.url('oauth/request_token'), ORIGIN),
    await fetch(client.url('feeds/photos_public.gne'), ORIGIN),
  ];
  expect(replies.map(corsOf)).toEqual(['*', null, null, null]);
});

test('24. the feed needs no key, and gives a few recent public photos with no original secret', async () => {
  const { sim, client } = await simulate();
  await seedMany(sim, 25, 1_000_000);
  await sim.seed({ title: 'private', isPublic: false });
  const { originalSecret } = await sim.seed({ title: 'newest' });
  const query = { id: sim.userId, format: 'json', nojsoncallback: '1' };
  const text = await (await fetch(client.url('feeds/photos_public.gne', query))).text();
  const { items } = JSON.parse(text);
  expect([items.length, items[0].title]).toEqual([20, 'newest']);
  expect(text).not.toMatch(new RegExp(`${originalSecret}|private`));
});
