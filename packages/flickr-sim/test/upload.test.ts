import { readdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { plainPng } from '../src/index.ts';
import { codeIn, idIn, PNG, seedMany, simulate } from './client.ts';

test('4. upload and replace answer XML with status 200, and an upload gives only the id', async () => {
  const { sim, client } = await simulate();
  const uploaded = await client.send('upload/', { format: 'json' }, PNG);
  const [{ id }] = sim.photos();
  const replaced = await client.send('replace/', { photo_id: id }, PNG);
  const failed = await client.send('upload/', {});
  for (const { status, headers } of [uploaded, replaced, failed]) {
    expect([status, headers.get('content-type')]).toEqual([200, 'text/xml; charset=utf-8']);
  }
  expect(await uploaded.text()).toBe(
    `<?xml version="1.0" encoding="utf-8" ?>\n<rsp stat="ok">\n<photoid>${id}</photoid>\n</rsp>\n`,
  );
  expect(await replaced.text()).toMatch(
    new RegExp(`<photoid secret="\\w{10}" originalsecret="\\w{10}">${id}<`),
  );
  expect(await failed.text()).toMatch(/<rsp stat="fail">\s*<err code="2" msg="No photo specified" \/>/);
});

test('5. empty, unknown, too large and too wide files are refused, and leave nothing on disk', async () => {
  const { sim, client } = await simulate();
  expect(sim.configure({}).maxPhotoBytes).toBe(209_715_200);
  sim.configure({ maxPhotoBytes: 100_000 });
  const padded = (length: number) => Buffer.concat([PNG], length);
  const refused = [Buffer.of(), Buffer.alloc(100), padded(100_001), padded(3_000_000), plainPng(126, 4)];
  const codes = [];
  for (const file of refused) codes.push(codeIn(await client.upload({}, file)));
  expect(codes).toEqual([4, 5, 8, 8, 5]);
  for (const file of [padded(100_000), plainPng(125, 4)]) await client.upload({}, file);
  expect(sim.stats()).toMatchObject({ uploads: 2, photos: 2 });
  await vi.waitUntil(() => readdirSync(dirname(sim.photos()[0].file)).length === 2, 60_000);
});

test('6. the same bytes make two photos, unless dedup_check is sent', async () => {
  const { sim, client } = await simulate();
  const first = idIn(await client.upload());
  expect(idIn(await client.upload())).not.toBe(first);
  const reply = await client.upload({ dedup_check: '1' });
  expect([codeIn(reply), sim.stats().photos]).toEqual([9, 2]);
  expect(reply).toContain(`<duplicate_photo_id>${first}</duplicate_photo_id>`);
});

describe.each([
  ['before', 0],
  ['after', 1],
] as const)('7. %s the photo is stored, an upload', (when, photos) => {
  test.each(['500', '504'] as const)('fails with an HTML %s', async (kind) => {
    const { sim, client } = await simulate({ faults: [{ on: 'upload', kind, when }] });
    const response = await client.send('upload/', {}, PNG);
    expect([response.status, sim.stats().photos]).toEqual([Number(kind), photos]);
    expect(await response.text()).toMatch(/^<html>/);
  });

  test('is cut', async () => {
    const { sim, client } = await simulate({ faults: [{ on: 'upload', kind: 'cut', when }] });
    await expect(client.upload()).rejects.toThrow('fetch failed');
    expect(sim.stats().photos).toBe(photos);
  });

  test('hangs', async () => {
    const { sim, client } = await simulate({ faults: [{ on: 'upload', kind: 'hang', when, count: 1 }] });
    const controller = new AbortController();
    const hung = client.send('upload/', {}, PNG, { signal: controller.signal });
    await vi.waitUntil(() => sim.stats().faults, 60_000);
    await client.upload();
    controller.abort();
    await expect(hung).rejects.toThrow('aborted');
    expect(sim.stats().photos).toBe(photos + 1);
  });
});

test('8. tickets are pending, then done or failed; unknown ones are invalid', async () => {
  const { sim, client } = await simulate({ ticketDelayMs: 600_000 });
  const good = idIn(await client.upload({ async: '1' }));
  const bad = idIn(await client.upload({ async: '1' }, Buffer.alloc(50)));
  const check = () => client.asVisitor('photos.upload.checkTickets', { tickets: `${good},${bad},x` });
  expect(await check()).toMatchObject({
    uploader: { ticket: [{ complete: 0 }, { complete: 0 }, { invalid: 1 }] },
  });
  sim.configure({ clockOffsetMs: 600_000 });
  const ticket = [{ id: good, complete: 1, photoid: sim.photos()[0].id }, { complete: 2 }, { invalid: 1 }];
  expect(await check()).toMatchObject({ uploader: { ticket } });
});

test('15. a free account holds 1,000 items, cannot replace, and hides originals even from its owner', async () => {
  const { sim, client } = await simulate({ account: 'free' });
  await seedMany(sim, 999);
  const photo_id = idIn(await client.upload());
  expect(codeIn(await client.upload())).toBe(6);
  expect(codeIn(await client.upload({ photo_id }, PNG, 'replace/'))).toBe(1);
  const replies = [
    await client.asOwner('people.getPhotos', { user_id: 'me', extras: 'url_o,original_format' }),
    await client.asOwner('photos.getInfo', { photo_id }),
    await client.asOwner('photos.getSizes', { photo_id }),
  ];
  expect(replies.map(({ stat }) => stat)).toEqual(['ok', 'ok', 'ok']);
  expect(JSON.stringify(replies)).not.toMatch(/original|url_o/i);
  const [{ url }] = sim.photos();
  expect((await fetch(url)).status).toBe(403);
  sim.configure({ keepKnownUrls: true });
  expect((await fetch(url)).status).toBe(200);
});
