import { randomBytes } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { createVolume, type Store } from '@ffs/core';
import { testPlatform } from '@ffs/core/testing';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { openPublicStore, siteSource } from '../src/browser.ts';
import { overriding } from '../src/contract/host-store.ts';
import { copyStore, formatPool, openStore, publishSite } from '../src/index.ts';
import { listAll, randomLabel, randomPng, storeContract } from './support/contract.ts';
import { type LocalServer, startHttp, startStaticHost } from './support/hosts.ts';
import { scratchFolders } from './support/scratch.ts';

const newFolder = scratchFolders();
const appDirectory = newFolder();
mkdirSync(join(appDirectory, 'assets'));
for (const name of ['index.html', 'assets/app.js', 'ffs-config.json'])
  writeFileSync(join(appDirectory, name), '{}');

async function storeWith(images: number): Promise<Store> {
  const store = await openStore(newFolder());
  for (let image = 0; image < images; image++) await store.put(randomLabel(), randomPng(500));
  return store;
}
function classicPng(): Buffer {
  const png = Buffer.from(randomPng(500)).fill(16, 24, 25);
  png.writeUInt32BE(crc32(png.subarray(12, 29)), 29);
  return png;
}
const namesIn = ({ address }: { address: string }) => readdirSync(address).sort();
function corrupt({ address }: Store, name: string): void {
  writeFileSync(join(address, name), readFileSync(join(address, name)).fill(0, 200, 300));
}

describe('copying', () => {
  test('it copies what is new, leaves strangers alone, and deletes only when told to', async () => {
    const [from, to] = [await storeWith(3), await storeWith(1)];
    const [names, [extra]] = [namesIn(from), namesIn(to)];
    writeFileSync(join(from.address, 'holiday.png'), randomPng(9_000, Buffer.from(randomLabel(), 'hex')));
    writeFileSync(join(to.address, 'notes.txt'), '');
    expect(await copyStore(from, to, { prune: true, dryRun: true })).toMatchObject({ copied: 3, pruned: 1 });
    expect(namesIn(to)).toEqual([extra, 'notes.txt']);
    expect(await copyStore(from, to)).toMatchObject({ copied: 3, unchanged: 0, pruned: 0 });
    expect(namesIn(to)).toContain(extra);
    expect(await copyStore(from, to, { prune: true })).toMatchObject({ copied: 0, unchanged: 3, pruned: 1 });
    expect(namesIn(to)).toEqual([...names, 'notes.txt']);
  });

  test('an image that is cut short in the target is copied again, though the source lists no sizes', async () => {
    const [store, to] = [await storeWith(2), await storeWith(0)];
    const from = overriding(store, {
      async *list(options) {
        for await (const page of store.list(options))
          yield { ...page, images: page.images.map((image) => ({ ...image, size: undefined })) };
      },
    });
    await copyStore(from, to);
    truncateSync(join(to.address, namesIn(to)[0]), 300);
    expect(await copyStore(from, to)).toMatchObject({ copied: 1, unchanged: 1 });
  });

  test('a store that lacks its index folder does not strip its site', async () => {
    const [store, site] = [await storeWith(0), newFolder()];
    const salt = randomLabel().slice(2, 34);
    for (const form of [2, 3, 3])
      await store.put(`0${form}${salt}${randomLabel().slice(34)}`, randomPng(500));
    await publishSite(store, site, { appDirectory });
    rmSync(join(store.address, 'ffs-index'), { recursive: true });
    const refusal = await publishSite(store, site, { appDirectory }).catch((error) => error);
    expect(await listAll(await openStore(join(site, 'images')))).toHaveLength(3);
    expect(refusal.message).toMatch(/lacks the images of its folder ffs-index/);
  });

  test('a store that has its key images and has lost its commits strips no copy or site', async () => {
    const [store, copy, site] = [await storeWith(0), await storeWith(0), newFolder()];
    const volume = await createVolume(store, 'a password', { platform: testPlatform });
    await volume.writeFile('/file', Buffer.from('kept'));
    await volume.commit();
    const keys = (await volume.images()).filter(({ role }) => role === 'key').map(({ label }) => label);
    await volume.close();
    await copyStore(store, copy);
    await publishSite(store, site, { appDirectory });
    const whole = await listAll(store);
    for (const { label, locator } of whole)
      if (label.startsWith('02') && !keys.includes(label)) await store.delete(locator);
    await expect(copyStore(store, copy, { prune: true })).rejects.toThrow('lacks the newest images');
    await expect(publishSite(store, site, { appDirectory })).rejects.toThrow('lacks the newest images');
    expect(await listAll(await openStore(join(site, 'images')))).toHaveLength(whole.length);
    await copyStore(copy, store);
    expect(await copyStore(store, copy, { prune: true })).toMatchObject({
      unchanged: whole.length,
      pruned: 0,
    });
  });

  test('a store that is left with its index folder alone strips no copy or site', async () => {
    const [store, copy, site] = [await storeWith(0), await storeWith(0), newFolder()];
    const volume = await createVolume(store, 'a password', { platform: testPlatform });
    await volume.writeFile('/file', randomBytes(3_000_000));
    await volume.commit();
    await volume.close();
    await copyStore(store, copy);
    await publishSite(store, site, { appDirectory });
    const whole = namesIn(store);
    expect(whole.filter((name) => statSync(join(store.address, name)).size > 1e6)).not.toEqual([]);
    for (const name of whole) if (name.endsWith('.png')) rmSync(join(store.address, name));
    await expect(copyStore(store, copy, { prune: true })).rejects.toThrow('no image outside');
    await expect(publishSite(store, site, { appDirectory })).rejects.toThrow('no image outside');
    expect([namesIn(copy), namesIn({ address: join(site, 'images') })]).toEqual([whole, whole]);
  });

  test.each([
    ['data', '03', 'no image outside'],
    ['index', '02', 'lacks the images of its folder'],
  ])('a store that loses its %s while it is read strips no copy or site', async (_name, form, message) => {
    for (const update of [
      (from: Store, to: string) => openStore(to).then((copy) => copyStore(from, copy, { prune: true })),
      (from: Store, to: string) => publishSite(from, join(to, '..'), { appDirectory }),
    ]) {
      const [store, target] = [await storeWith(0), join(newFolder(), 'images')];
      mkdirSync(target);
      const salt = randomLabel().slice(2, 34);
      const add = (first: string) => store.put(`${first}${salt}${randomLabel().slice(34)}`, randomPng(500));
      const images = [await add('02'), await add('03')];
      await update(store, target);
      images.push(await add(form));
      const failing = overriding(store, {
        async get(locator) {
          for (const image of images) if (image.label.startsWith(form)) await store.delete(image.locator);
          return store.get(locator);
        },
      });
      const refusal = await update(failing, target).catch((error) => error);
      expect(await listAll(await openStore(target))).toHaveLength(2);
      expect(refusal.message).toContain(message);
    }
  });

  test('a commit is pruned though its successor came with an earlier copy', async () => {
    const [from, to] = [await storeWith(0), await storeWith(0)];
    const salt = randomLabel().slice(2, 34);
    const add = () => from.put(`02${salt}${randomLabel().slice(34)}`, randomPng(500));
    const folded = await add();
    await copyStore(from, to);
    utimesSync(join(to.address, folded.locator), 1e9, 1e9);
    await add();
    await from.delete(folded.locator);
    await copyStore(from, to);
    expect(await copyStore(from, to, { prune: true })).toMatchObject({ copied: 0, pruned: 1 });
  });

  test('images from before an upgrade come with a warning, and prune nothing of a store that has had one', async () => {
    const [old, upgraded] = [await storeWith(0), await storeWith(0)];
    const salt = randomLabel().slice(2, 34);
    const add = (store: Store, form: number) =>
      store.put(`0${form}${salt}${randomLabel().slice(34)}`, randomPng(500));
    await add(old, 1);
    await add(upgraded, 2);
    await expect(copyStore(old, upgraded, { prune: true })).rejects.toThrow(
      /ffs-index, so nothing was pruned/,
    );
    expect(await listAll(upgraded)).toHaveLength(1);
    expect((await copyStore(old, upgraded)).predatesUpgrade).toBe(true);
    expect((await copyStore(old, upgraded)).predatesUpgrade).toBeUndefined();
    await add(upgraded, 1);
    expect((await copyStore(upgraded, old)).predatesUpgrade).toBeUndefined();
  });

  test('index images are copied after the data and pruned before it, and never for a lost index folder', async () => {
    const [from, to] = [await storeWith(0), await storeWith(0)];
    const salt = randomLabel().slice(2, 34);
    const add = (form: number) => from.put(`0${form}${salt}${randomLabel().slice(34)}`, randomPng(500));
    const old = [await add(2), await add(3), await add(2), await add(3)];
    const steps: string[] = [];
    const watched = overriding(to, {
      put: (label, png) => to.put(label, png).finally(() => steps.push(label.slice(0, 2))),
      delete: (locator) => to.delete(locator).finally(() => steps.push(locator)),
    });
    await copyStore(from, watched);
    expect(steps.splice(0)).toEqual(['03', '03', '02', '02']);
    for (const { locator } of old.slice(2)) await from.delete(locator);
    await add(2);
    await copyStore(from, watched, { prune: true });
    expect(steps).toEqual(['02', old[2].locator, old[3].locator]);
    rmSync(join(from.address, 'ffs-index'), { recursive: true });
    await expect(copyStore(from, to, { prune: true })).rejects.toThrow(/ffs-index, so nothing was pruned/);
    expect(await listAll(to)).toHaveLength(3);
  });

  test('nothing is pruned on the word of an empty, damaged or partly absent source', async () => {
    const [to, damaged, member] = [await storeWith(1), await storeWith(1), await storeWith(1)];
    const [kept] = namesIn(to);
    await expect(copyStore(await storeWith(0), to, { prune: true })).rejects.toMatchObject({ code: 'usage' });
    truncateSync(join(damaged.address, namesIn(damaged)[0]), 300);
    expect(await copyStore(damaged, to, { prune: true })).toMatchObject({
      copied: 0,
      unreadable: namesIn(damaged),
    });
    const gone = join(newFolder(), 'gone');
    const pool = await openStore(
      formatPool({ name: 'p', members: [{ address: member.address }, { address: gone }] }),
    );
    expect(await copyStore(pool, to, { prune: true })).toMatchObject({ copied: 1, absentMembers: [gone] });
    expect(namesIn(to)).toContain(kept);
  });

  test.each([
    ['is empty', [1], ''],
    ['has lost its index', [2, 3], 'ffs-index'],
  ])('a pool with a member that %s strips no copy or site', async (_name, forms, lost) => {
    const [a, b, copy, site] = [await storeWith(0), await storeWith(0), await storeWith(0), newFolder()];
    const salt = randomLabel().slice(2, 34);
    const add = (store: Store, form: number) =>
      store.put(`0${form}${salt}${randomLabel().slice(34)}`, randomPng(500));
    for (const store of [a, b]) for (const form of forms) await add(store, form);
    const members = [{ address: a.address }, { address: b.address }];
    const pool = await openStore(formatPool({ name: 'p', members }));
    const update = async () => [
      await copyStore(pool, copy, { prune: true }),
      (await publishSite(pool, site, { appDirectory })).images,
    ];
    for (const report of await update()) expect(report).toMatchObject({ absentMembers: [] });
    rmSync(join(b.address, lost), { recursive: true });
    mkdirSync(b.address, { recursive: true });
    await add(a, forms[0]);
    for (const report of await update())
      expect(report).toMatchObject({ copied: 1, pruned: 0, absentMembers: [b.address] });
  });

  test.each([[[1]], [[3, 2]]])('a pool that a small copy has filled is whole: forms %j', async (forms) => {
    const [from, a, b, back] = await Promise.all([0, 0, 0, 0].map(storeWith));
    const salt = randomLabel().slice(2, 34);
    for (const form of forms) await from.put(`0${form}${salt}${randomLabel().slice(34)}`, randomPng(500));
    const members = [{ address: a.address }, { address: b.address }];
    const pool = await openStore(formatPool({ name: 'p', members }));
    await copyStore(from, pool);
    expect(await copyStore(pool, back)).toMatchObject({ copied: forms.length, absentMembers: [] });
  });

  test.each(['missing', 'empty'])('a pool is not pruned while the folder of a member is %s', async (how) => {
    const [from, a, b] = await Promise.all([1, 1, 1].map(storeWith));
    const address = formatPool({ name: 'p', members: [{ address: a.address }, { address: b.address }] });
    const mirror = async () => copyStore(from, await openStore(address), { prune: true });
    const away = join(newFolder(), 'away');
    renameSync(b.address, away);
    if (how === 'empty') mkdirSync(b.address);
    expect(await mirror()).toMatchObject({ copied: 1, pruned: 0, absentTargetMembers: [b.address] });
    renameSync(away, b.address);
    expect(await mirror()).toMatchObject({ pruned: 2 });
    // That took the only image of one member, which must not pass for an unmounted disk.
    expect(await mirror()).not.toHaveProperty('absentTargetMembers');
  });

  test('a corrupt image that a first copy took is named again, and replaced once the source is repaired', async () => {
    const [from, to] = await Promise.all([1, 0].map(storeWith));
    const [name] = namesIn(from);
    const sound = readFileSync(join(from.address, name));
    corrupt(from, name);
    for (let run = 0; run < 2; run++) expect((await copyStore(from, to)).unreadable).toEqual([name]);
    expect(namesIn(to)).toEqual([name]);
    writeFileSync(join(from.address, name), sound);
    expect(await copyStore(from, to)).toMatchObject({ copied: 1, unreadable: [] });
    expect(readFileSync(join(to.address, name))).toEqual(sound);
  });

  test('a copy that is resumed takes a corrupt image too, and prunes nothing for it', async () => {
    const [from, to] = await Promise.all([1, 1].map(storeWith));
    const [[name], [replaced]] = [from, to].map(namesIn);
    corrupt(from, name);
    for (const prune of [false, true])
      expect(await copyStore(from, to, { prune })).toMatchObject({ pruned: 0, unreadable: [name] });
    expect(namesIn(to)).toEqual([name, replaced].sort());
    let listings = 0;
    const skipping = overriding(from, {
      async *list() {
        const skips = listings++ === 0;
        for await (const page of from.list())
          yield { ...page, images: page.images.filter((image) => !skips || image.name !== name) };
      },
    });
    await from.put(randomLabel(), randomPng(500));
    expect(await copyStore(skipping, to, { prune: true })).toMatchObject({ pruned: 0, unreadable: [name] });
  });

  test('a first copy of a classic volume gets its table although another image is corrupt', async () => {
    const [from, to] = await Promise.all([0, 0].map(storeWith));
    for (const name of ['i', '1350490027']) await from.put(name, classicPng(), { name });
    corrupt(from, '1350490027');
    expect((await copyStore(from, to)).unreadable).toEqual(['1350490027']);
    expect(namesIn(to)).toEqual(namesIn(from));
  });

  test.each(['corrupt', 'replaced'])('an image that only the last listing shows is %s', async (how) => {
    const [from, to] = await Promise.all([1, 1].map(storeWith));
    const name = `${randomLabel()}.png`;
    let listings = 0;
    const busy = overriding(from, {
      async *list() {
        if (++listings === 2) await from.put(name.slice(0, -4), randomPng(500));
        yield* from.list();
        if (listings !== 2) return;
        if (how === 'corrupt') corrupt(from, name);
        else renameSync(join(from.address, name), join(from.address, `${randomLabel()}.png`));
      },
    });
    expect(await copyStore(busy, to, { prune: true })).toMatchObject(
      how === 'corrupt' ? { pruned: 0, unreadable: [name] } : { copied: 2, pruned: 1, unreadable: [] },
    );
  });

  test('an image that a writer replaces meanwhile is followed to its successor', async () => {
    const [from, to] = [await storeWith(1), await storeWith(0)];
    const [folded] = namesIn(from);
    const busy = overriding(from, {
      get(locator) {
        if (locator === folded)
          renameSync(join(from.address, folded), join(from.address, `${randomLabel()}.png`));
        return from.get(locator);
      },
    });
    expect(await copyStore(busy, to)).toMatchObject({ copied: 1, unreadable: [] });
    expect(namesIn(to)).toEqual(namesIn(from));
  });

  test('an image is not pruned before its successor is copied, though a listing showed neither', async () => {
    const [from, to] = [await storeWith(2), await storeWith(0)];
    await copyStore(from, to);
    const [folded] = namesIn(from);
    await from.delete(folded);
    let isWritten = false;
    const busy = overriding(from, {
      async *list() {
        yield* from.list();
        if (!isWritten) await from.put(randomLabel(), randomPng(500));
        isWritten = true;
      },
    });
    expect(await copyStore(busy, to, { prune: true })).toMatchObject({ copied: 1, pruned: 1 });
    expect(namesIn(to)).toEqual(namesIn(from));
  });

  test("a classic volume's table replaces a later one only when told to", async () => {
    const [backup, original] = [await storeWith(0), await storeWith(0)];
    for (const store of [backup, original]) await store.put('i', classicPng(), { name: 'i' });
    utimesSync(join(backup.address, 'i'), 1e9, 1e9);
    const tableOf = ({ address }: Store) => readFileSync(join(address, 'i'));
    const later = tableOf(original);
    await expect(copyStore(backup, original)).rejects.toMatchObject({ code: 'EEXIST' });
    expect(tableOf(original)).toEqual(later);
    await copyStore(backup, original, { prune: true });
    expect(tableOf(original)).toEqual(tableOf(backup));
  });

  test('a classic volume keeps its names, and its table is copied last and again when it changes', async () => {
    const [from, to] = [await storeWith(0), await storeWith(0)];
    for (const name of ['i', '1350490027']) await from.put(name, classicPng(), { name });
    writeFileSync(join(from.address, 'README'), 'text');
    const order: string[] = [];
    await copyStore(
      from,
      overriding(to, { put: (label, ...rest) => to.put(order[order.push(label) - 1], ...rest) }),
    );
    expect([order, namesIn(to)]).toEqual([
      ['1350490027', 'i'],
      ['1350490027', 'i'],
    ]);
    expect(await copyStore(from, to)).toMatchObject({ copied: 0 });
    await from.put('i', classicPng(), { name: 'i' });
    expect(await copyStore(from, to)).toMatchObject({ copied: 1 });
    expect(readFileSync(join(to.address, 'i'))).toEqual(readFileSync(join(from.address, 'i')));
  });
});

describe('publishing', () => {
  test('a second run touches only what changed, and withdraws what the store dropped', async () => {
    const [store, site] = [await storeWith(2), newFolder()];
    writeFileSync(join(site, 'CNAME'), 'example.org');
    await publishSite(store, site, { appDirectory });
    const [dropped, kept] = namesIn(store);
    const untouched = () =>
      ['index.html', 'ffs-config.json', 'CNAME', `images/${kept}`].map(
        (name) => statSync(join(site, name)).ino,
      );
    const before = untouched();
    await store.delete(dropped);
    await store.put(randomLabel(), randomPng(500));
    expect((await publishSite(store, site, { appDirectory })).images).toMatchObject({ copied: 1, pruned: 1 });
    expect([untouched(), namesIn({ address: join(site, 'images') })]).toEqual([before, namesIn(store)]);
    expect(JSON.parse(readFileSync(join(site, 'ffs-config.json'), 'utf8'))).toEqual({ store: './' });
  });

  test("it does not withdraw a site's images when they are the store", async () => {
    const site = newFolder();
    await publishSite(await storeWith(2), site, { appDirectory });
    const store = await openStore(join(site, 'images'));
    const options = { appDirectory, source: { address: 'flickr:1@N01' }, replace: true };
    await expect(publishSite(store, site, options)).rejects.toMatchObject({ code: 'usage' });
    expect(namesIn(store)).toHaveLength(2);
  });

  test('readers of format 1 find only their own images, or are told to update', async () => {
    const [store, site] = [await storeWith(0), newFolder()];
    const published = async () => {
      await publishSite(store, site, { appDirectory });
      return JSON.parse(readFileSync(join(site, 'listing.json'), 'utf8'));
    };
    for (const form of [2, 3]) await store.put(randomLabel(form), randomPng(500));
    expect(await published()).toMatchObject({ ffsListing: 2, images: [] });
    const { name } = await store.put(randomLabel(), randomPng(500));
    expect(await published()).toMatchObject({ ffsListing: 1, images: [{ name }], format2: [{}, {}] });
    await publishSite(store, site, { appDirectory, source: { address: 'flickr:1@N01' }, replace: true });
    expect([existsSync(join(site, 'ffs-index.json')), readdirSync(join(site, 'images'))]).toEqual([
      false,
      [],
    ]);
  });

  test('it can hold just some images', async () => {
    const [store, site] = [await storeWith(3), newFolder()];
    const [image] = await listAll(store);
    await publishSite(store, site, { appDirectory, only: [image] });
    expect(readdirSync(join(site, 'images'))).toEqual([image.name]);
  });

  test("it replaces neither a stranger's site nor, unasked, another store's", async () => {
    const [store, other, site, blog] = [await storeWith(1), await storeWith(1), newFolder(), newFolder()];
    writeFileSync(join(blog, 'index.html'), 'my blog');
    await publishSite(other, site, { appDirectory });
    for (const folder of [blog, site, store.address, appDirectory]) {
      await expect(publishSite(store, folder, { appDirectory })).rejects.toMatchObject({ code: 'usage' });
    }
    const source = { address: 'flickr:1@N01' };
    await expect(publishSite(store, site, { appDirectory, source })).rejects.toMatchObject({ code: 'usage' });
    expect([readdirSync(blog), readdirSync(join(site, 'images'))]).toEqual([['index.html'], namesIn(other)]);
    await publishSite(store, site, { appDirectory, source, replace: true });
    expect([existsSync(join(site, 'listing.json')), readdirSync(join(site, 'images'))]).toEqual([false, []]);
  });
});

describe.each([
  ['Node, with ranges', true, (address: string) => openStore(address)],
  ['a browser, with ranges', true, (address: string) => openPublicStore({ address })],
  ['a browser, with none', false, (address: string) => openPublicStore({ address })],
])('a published site', (name, ranges, open) => {
  const root = newFolder();
  const site = join(root, 'any path', 'é');
  let host: LocalServer;
  beforeAll(async () => {
    host = await startStaticHost(root, { ranges });
  });
  afterAll(() => host.close());
  storeContract(`read by ${name}`, () => storeWith(0), {
    async reader(writer) {
      if (namesIn(writer).length > 0) await publishSite(writer, site, { appDirectory });
      else {
        mkdirSync(site, { recursive: true });
        writeFileSync(join(site, 'listing.json'), '{"ffsListing":1,"images":[]}');
        writeFileSync(join(site, 'ffs-config.json'), '{}');
      }
      return open(`${host.url}/any path/é`);
    },
  });
});

describe('reading a site', () => {
  async function hostOf(files: Record<string, string>, otherwise?: string): Promise<string> {
    const host = await startHttp(({ url = '' }, response) => {
      const body = files[url] ?? otherwise;
      response.writeHead(body === undefined ? 404 : 200).end(body);
    });
    onTestFinished(host.close);
    return host.url;
  }

  test('an app leads on to the store in its settings, but not in a circle', async () => {
    const images = await hostOf({ '/listing.json': '{"ffsListing":1,"images":[{"name":"a.png","time":1}]}' });
    const files = {
      '/ffs-config.json': JSON.stringify({ store: images }),
      '/own/ffs-config.json': '{"store":"./"}',
    };
    const app = await hostOf(files);
    expect(await listAll(await openStore(app))).toMatchObject([
      { label: 'a', url: `${images}/images/a.png` },
    ]);
    expect(await siteSource(`${app}/own/index.html`)).toEqual({ address: `${app}/own/` });
    files['/ffs-config.json'] = JSON.stringify({ store: app });
    await expect(openStore(app)).rejects.toThrow(/circle/);
  });

  test.each([
    ['no site', {}, undefined, 'unreachable'],
    ['one page for every path', {}, '<!doctype html>', 'unreachable'],
    [
      'a name that leads elsewhere',
      { '/listing.json': '{"ffsListing":1,"images":[{"name":"../x","time":1}]}' },
      undefined,
      'unreachable',
    ],
    ['a later listing', { '/listing.json': '{"ffsListing":3}' }, undefined, 'newer-format'],
  ])('a host with %s is no empty store', async (_name, files, otherwise, code) => {
    await expect(openStore(await hostOf(files, otherwise))).rejects.toMatchObject({ code });
  });
});
