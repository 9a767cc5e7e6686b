import { mkdirSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createVolume, FfsError, openVolume } from '@ffs/core';
import { testPlatform as platform } from '@ffs/core/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { type ExamineOptions, examineStore, requireWorkingStore } from '../src/doctor/index.ts';
import { newTestName } from '../src/doctor/test-image.ts';
import { copyStore, type HostStore, openStore, overriding, publishSite } from '../src/index.ts';
import { pathFor } from '../src/names/image-names.ts';
import { formatPool } from '../src/pool/definition.ts';
import { poolOf } from '../src/pool/store.ts';
import { ownerOf, simulate } from './flickr-support.ts';
import { randomLabel, randomPng } from './support/contract.ts';
import { startHttp, startStaticHost } from './support/hosts.ts';
import { recompress } from './support/recompress.ts';
import { scratchFolders } from './support/scratch.ts';

const newFolder = scratchFolders();
const PASSWORD = 'a password';

/** What is not simply in order, as `status check`. */
async function remarks(store: HostStore, options?: ExamineOptions): Promise<string[]> {
  const found: string[] = [];
  await examineStore(store, ({ status, check }) => found.push(`${status} ${check}`), { env: {}, ...options });
  return found.filter((finding) => !finding.startsWith('ok'));
}

async function withVolume(fileBytes = 10) {
  const folder = newFolder();
  const store = await openStore(folder);
  const volume = await createVolume(store, PASSWORD, { platform });
  await volume.writeFile('/note', randomPng(fileBytes));
  await volume.commit();
  await volume.close();
  const files = () => readdirSync(folder, { recursive: true }).sort();
  return { folder, store, files, before: files() };
}

test('a sound store is left as it was, wherever the run is broken off', async () => {
  const { store, files, before } = await withVolume();
  expect([await remarks(store), files()]).toEqual([[], before]);
  for (const step of ['put', 'get', 'list'] as const) {
    const stop = new AbortController();
    const call = store[step] as (...args: unknown[]) => never;
    const stopping = (...args: unknown[]) => {
      stop.abort();
      return call(...args);
    };
    await expect(
      remarks(overriding(store, { [step]: stopping }), { signal: stop.signal }),
    ).rejects.toMatchObject({ code: 'cancelled' });
    expect(files()).toEqual(before);
  }
});

test('what a killed run left disturbs no volume, and goes once it is old', async () => {
  const { folder, store, files, before } = await withVolume();
  const [old, running] = [newTestName(), newTestName()];
  for (const name of [old, running, 'ffs-doctor-test-mine']) await store.put(name, randomPng(9000));
  for (const name of [old, 'ffs-doctor-test-mine']) utimesSync(join(folder, `${name}.png`), 1, 1);
  const volume = await openVolume(store, { password: PASSWORD }, { platform });
  expect(await volume.check({ readData: true })).toMatchObject({ badImages: [], problems: [] });
  await volume.close();
  await remarks(store);
  expect(files()).toEqual([...before, `${running}.png`, 'ffs-doctor-test-mine.png'].sort());
});

const refuse = async (): Promise<never> => {
  throw new FfsError('restricted', 'Refused.');
};

test.each<[string, (store: HostStore) => Partial<HostStore>, string[], boolean]>([
  ['refuses uploads', () => ({ put: refuse }), ['problem write'], false],
  [
    'stores an upload and reports a failure',
    ({ put }) => ({ put: (...args) => put(...args).then(refuse) }),
    ['problem write'],
    false,
  ],
  ['alters images', ({ put }) => ({ put: (label) => put(label, randomPng(99)) }), ['problem read'], false],
  [
    'omits them from listings',
    ({ list }) => ({ list: () => list({ indexOnly: true }) }),
    ['problem list'],
    false,
  ],
  [
    'shifts ranges',
    ({ get }) => ({ get: (name, range) => get(name, range && { ...range, start: range.start + 1 }) }),
    ['problem range'],
    false,
  ],
  [
    'recompresses images',
    ({ put }) => ({ put: (label, png) => put(label, recompress(png)) }),
    ['warning read'],
    true,
  ],
  ['ignores ranges', ({ get }) => ({ get: (name) => get(name) }), ['note range'], true],
])('a host that %s', async (_habit, habit, expected, takesAVolume) => {
  const folder = newFolder();
  const sound = await openStore(folder);
  const store = overriding(sound, habit(sound));
  expect(await remarks(store)).toEqual(expected);
  expect(await requireWorkingStore(store).then(Boolean, () => false)).toBe(takesAVolume);
  expect(readdirSync(folder)).toEqual([]);
});

test('an index folder that takes no image is a problem', async () => {
  const { store } = await withVolume();
  const put: HostStore['put'] = (label, png) =>
    pathFor(label).includes('/') ? refuse() : store.put(label, png);
  expect(await remarks(overriding(store, { put }))).toEqual(['problem index']);
});

/** A folder that stands for a host on the network. */
async function hostThat(habit: (store: HostStore) => Partial<HostStore>, folder = newFolder()) {
  const sound = await openStore(folder);
  return overriding(sound, { ...habit(sound), traits: { ...sound.traits, local: false } });
}

const alters = ({ put }: HostStore): Partial<HostStore> => ({ put: (label) => put(label, randomPng(99)) });

const altersWide = ({ put }: HostStore): Partial<HostStore> => ({
  put: (label, png) => put(label, Buffer.from(png).readUInt32BE(16) > 1024 ? randomPng(99) : png),
});

test('a host that scales only wide images takes no volume, and no copy once that has one', async () => {
  await expect.soft(requireWorkingStore(await hostThat(altersWide))).rejects.toThrow('altered');
  const [store, host] = [await openStore(newFolder()), await hostThat(altersWide)];
  const volume = await createVolume(store, PASSWORD, { platform });
  await copyStore(store, host);
  await volume.writeFile('/large', randomPng(4 << 20));
  await volume.commit();
  await volume.close();
  for (const target of [host, await hostThat(altersWide)])
    await expect.soft(copyStore(store, target)).rejects.toThrow('altered it');
});

test("a host that takes no upload as large as a volume's is a problem", async () => {
  const host = await hostThat(({ put }) => ({
    put: (label, png) => (png.length > 10 << 20 ? refuse() : put(label, png)),
  }));
  expect(await remarks(host)).toEqual(['problem write']);
});

describe('a pool', () => {
  const joined = (...stores: HostStore[]) =>
    poolOf(
      'home',
      stores.map((store) => ({ address: store.address, open: async () => store })),
    );

  test.each([{}, { prove: async () => {} }])(
    'takes no volume if any member alters images, beside one with %o',
    async (other) => {
      const [sound, altering] = [await hostThat(() => other), await hostThat(alters)];
      for (const pool of [await joined(sound, altering), await joined(altering, sound)])
        await expect(requireWorkingStore(pool)).rejects.toThrow(`${altering.address} failed a trial`);
    },
  );

  test('takes a volume although a member openly refuses uploads', async () => {
    const pool = await joined(await hostThat(() => ({ put: refuse })), await hostThat(() => ({})));
    expect(await requireWorkingStore(pool)).toEqual([]);
  });

  test('warns of a member that takes uploads and gives none back', async () => {
    const member = await hostThat(() => ({ get: refuse }));
    expect(await requireWorkingStore(await joined(member, await hostThat(() => ({}))))).toEqual([
      expect.stringContaining(`${member.address} took a test image`),
    ]);
  });

  test('that a site leads to has a problem while a member is away', async () => {
    const members = [{ address: (await withVolume()).folder }, { address: join(newFolder(), 'away') }];
    expect(await remarks(await openStore(formatPool({ name: 'home', members })))).toEqual(['problem open']);
  });
});

test.each([
  ['authorization', 'note'],
  ['authorization, content-type, range, x-amz-content-sha256, x-amz-date', undefined],
  ['*', undefined],
])('a CORS rule for the headers %s', async (headers, status) => {
  const host = await startHttp((_request, response) => {
    for (const [what, value] of Object.entries({
      Origin: '*',
      Methods: 'GET, PUT, DELETE',
      Headers: headers,
    }))
      response.setHeader(`Access-Control-Allow-${what}`, value);
    response.end();
  });
  onTestFinished(host.close);
  const bucket = await hostThat(() => ({ address: `s3://bucket/vault?endpoint=${host.url}` }));
  expect(await remarks(bucket)).toEqual(status ? [`${status} cors`] : []);
});

describe('a copy', () => {
  test('fails again where a host keeps what it has altered', async () => {
    const [{ store }, host] = [
      await withVolume(),
      await hostThat((of) => ({ ...alters(of), delete: refuse })),
    ];
    await expect(copyStore(store, host)).rejects.toThrow('altered it');
    await expect(copyStore(store, host)).rejects.toThrow('altered it');
  });

  test.each([undefined, 'classic'] as const)(
    'of format %s needs a host that keeps the pixels',
    async (format) => {
      const store = await openStore(newFolder());
      const volume = await createVolume(store, PASSWORD, { platform, format });
      await volume.writeFile('/note', randomPng(100));
      await volume.commit();
      await volume.close();
      await expect(copyStore(store, await hostThat(alters))).rejects.toThrow('altered it');
      const host = await hostThat(({ put }) => ({
        put: (label, png, options) => put(label, recompress(png), options),
      }));
      await copyStore(store, host);
      const copy = await openVolume(host, { password: PASSWORD }, { platform });
      expect(await copy.check({ readData: true })).toMatchObject({ ok: true });
      await copy.close();
    },
  );

  test('tells damage in an image that was recompressed', async () => {
    const [source, target] = [newFolder(), newFolder()];
    const store = await hostThat(({ put }) => ({ put: (label, png) => put(label, recompress(png)) }), source);
    await copyStore((await withVolume()).store, store);
    const copy = await openStore(target);
    await copyStore(store, copy);
    const name = readdirSync(source).filter((name) => name.endsWith('.png'))[0];
    const png = readFileSync(join(source, name));
    png[png.length - 30] ^= 1;
    writeFileSync(join(target, name), png);
    expect.soft(await copyStore(store, copy, { checksum: true })).toMatchObject({ copied: 1 });
    writeFileSync(join(source, name), png);
    expect(await copyStore(store, await openStore(newFolder()))).toMatchObject({ unreadable: [name] });
  });

  test('from Flickr, which lists no sizes, replaces what a host holds cut or altered', async () => {
    const [flickr, folder] = [await ownerOf(await simulate()), newFolder()];
    await copyStore((await withVolume()).store, flickr);
    const host = await hostThat(() => ({}), folder);
    await copyStore(flickr, host);
    const [name] = readdirSync(folder).filter((name) => name.endsWith('.png'));
    const png = readFileSync(join(folder, name));
    for (const flawed of [png.subarray(0, -100), randomPng(99)]) {
      writeFileSync(join(folder, name), flawed);
      expect.soft(await copyStore(flickr, host)).toMatchObject({ copied: 1 });
      expect.soft(png.equals(readFileSync(join(folder, name)))).toBe(true);
    }
    expect(await copyStore(flickr, overriding(host, { get: refuse }))).toMatchObject({ copied: 0 });
  });

  test('names an image that lost pixels where it lay, or for which Flickr sends another picture', async () => {
    const [{ store, folder }, flickr] = [await withVolume(), await ownerOf(await simulate())];
    await copyStore(store, flickr);
    const placeholders = overriding(flickr, { get: async () => ({ bytes: randomPng(99), whole: true }) });
    expect.soft(await copyStore(placeholders, await openStore(newFolder()))).toMatchObject({ copied: 0 });
    const [name] = readdirSync(folder).filter((name) => name.endsWith('.png'));
    writeFileSync(join(folder, name), recompress(readFileSync(join(folder, name)), 0xf0));
    expect(await copyStore(store, await openStore(newFolder()))).toMatchObject({ unreadable: [name] });
  });

  test('goes to a host that lets nothing be read, as an archive does', async () => {
    const [{ store, before }, folder] = [await withVolume(), newFolder()];
    await copyStore(store, await hostThat(() => ({ get: refuse }), folder));
    expect(readdirSync(folder, { recursive: true }).sort()).toEqual(before);
  });

  test.each<[string, (store: HostStore) => Partial<HostStore>]>([
    ['altered it', alters],
    ['does not list it', ({ list }) => ({ list: () => list({ indexOnly: true }) })],
  ])('fails if the host took an image but %s', async (fault, habit) => {
    const folder = newFolder();
    const host = await hostThat(habit, folder);
    await expect(copyStore((await withVolume()).store, host)).rejects.toThrow(fault);
    expect(readdirSync(folder)).toEqual([]);
  });

  test('does not take a web server that agrees to everything for a bucket', async () => {
    const host = await startHttp(
      (request, response) => void request.resume().on('end', () => response.end('<html></html>')),
    );
    onTestFinished(host.close);
    const env = { AWS_ACCESS_KEY_ID: 'key', AWS_SECRET_ACCESS_KEY: 'secret' };
    const target = await openStore(`s3://bucket/vault?endpoint=${host.url}`, { env });
    onTestFinished(() => target.close?.());
    await expect(copyStore((await withVolume()).store, target)).rejects.toThrow('does not answer as an S3');
  });

  test('works again once a repair has deleted an upload that was cut short long ago', async () => {
    const { folder, store, files, before } = await withVolume();
    const cut: string[] = [];
    const put: HostStore['put'] = async (label, png) => {
      cut.push(join(folder, (await store.put(label, png.subarray(0, 9000))).name));
      return refuse();
    };
    const killed = await openVolume(
      overriding(store, { put, delete: refuse }),
      { password: PASSWORD },
      { platform },
    );
    await killed.writeFile('/large', randomPng(3 << 20));
    await expect(killed.commit()).rejects.toThrow('Refused');
    const volume = await openVolume(store, { password: PASSWORD }, { platform });
    await volume.upkeep?.repair();
    expect((await copyStore(store, await openStore(newFolder()))).unreadable).toHaveLength(new Set(cut).size);
    for (const path of cut) utimesSync(path, 1, 1);
    await volume.upkeep?.repair();
    await volume.close();
    expect([cut.length > 0, files()]).toEqual([true, before]);
  });
});

test.each([refuse, async () => {}])(
  'a host that does not delete takes a volume, with a warning',
  async (remove) => {
    const store = overriding(await openStore(newFolder()), { delete: remove });
    expect(await remarks(store)).toEqual(['warning delete']);
    expect(await requireWorkingStore(store)).toEqual([expect.stringContaining('old passwords keep opening')]);
  },
);

describe('Flickr', () => {
  test('is proved before a first copy goes there', async () => {
    const sim = await simulate({ alterOriginals: true });
    await expect(copyStore((await withVolume()).store, await ownerOf(sim))).rejects.toThrow(/altered/);
    expect(sim.photos()).toEqual([]);
  });

  test('costs few calls, however many photos there are', async () => {
    const sim = await simulate({ listOthers: 'asked', range: true });
    const bytes = randomPng(100);
    for (let count = 0; count < 120; count++) await sim.seed({ title: randomLabel(), bytes });
    expect(await remarks(await ownerOf(sim))).toEqual(['note public', 'warning erase']);
    expect([sim.photos().length, sim.stats().uploads]).toEqual([120, 1]);
    expect(sim.stats().apiCalls).toBeLessThan(15);
  });

  test.each([
    ['never', false, /for its owner/],
    ['owner', false, /for visitors/],
    ['owner', true, undefined],
    ['asked', false, undefined],
  ] as const)(
    'that lists such uploads %s (private: %s) takes a volume only if it can be found',
    async (listOthers, isPrivate, cause) => {
      const sim = await simulate({ listOthers });
      const haste = setInterval(
        () => sim.stats().downloads > 0 && sim.configure({ clockOffsetMs: 660_000 }),
        20,
      );
      onTestFinished(() => clearInterval(haste));
      const making = createVolume(await ownerOf(sim, { private: isPrivate }), PASSWORD, { platform });
      if (cause) {
        await expect(making).rejects.toThrow(cause);
        return expect(sim.photos()).toEqual([]);
      }
      await (await making).close();
      await (await openVolume(await ownerOf(sim), { password: PASSWORD }, { platform })).close();
    },
  );
});

describe('a site', () => {
  async function published(fileBytes?: number) {
    const [directory, { store }] = [newFolder(), await withVolume(fileBytes)];
    const appDirectory = newFolder();
    writeFileSync(join(appDirectory, 'index.html'), `<!doctype html>${' '.repeat(5000)}`);
    const publish = (replace?: boolean) =>
      publishSite(replace ? undefined : store, directory, { appDirectory, replace });
    return { directory, publish, report: await publish() };
  }

  test.each([
    { frontPage: false, ranges: true },
    { frontPage: true, ranges: true },
    { frontPage: true, ranges: false },
  ])("without its images is the host's fault, with %o", async (habits) => {
    const { directory } = await published();
    const host = await startStaticHost(directory, habits);
    onTestFinished(host.close);
    const store = await openStore(host.url, { env: {} });
    onTestFinished(() => store.close?.());
    expect(await remarks(store)).toEqual([...(habits.ranges ? [] : ['note range']), 'note public']);
    rmSync(join(directory, 'images'), { recursive: true });
    await expect(openVolume(store, { password: PASSWORD }, { platform })).rejects.toMatchObject({
      code: 'unreachable',
      reason: 'images-missing',
    });
    for (const start of [0, 100, 9000])
      await expect(store.get('gone.png', { start, end: start + 9 })).rejects.toMatchObject({
        code: 'image-missing',
      });
    expect(await remarks(store)).toContain('problem read');
  });

  test('has a problem if any one image is absent or altered', async () => {
    const { directory } = await published(3 << 20);
    const host = await startStaticHost(directory);
    onTestFinished(host.close);
    const store = await openStore(host.url, { env: {} });
    onTestFinished(() => store.close?.());
    for (const name of readdirSync(join(directory, 'images'), { recursive: true, encoding: 'utf8' })) {
      if (!name.endsWith('.png')) continue;
      const path = join(directory, 'images', name);
      const png = readFileSync(path);
      rmSync(path);
      expect.soft(await remarks(store)).toContain('problem read');
      writeFileSync(path, randomPng(9));
      expect.soft(await remarks(store)).toContain('problem read');
      writeFileSync(path, png);
    }
  });

  test('whose host recompresses is sound and can be copied, unless pixels were lost', async () => {
    const { directory } = await published();
    const paths = readdirSync(join(directory, 'images'), { recursive: true, encoding: 'utf8' })
      .filter((name) => name.endsWith('.png'))
      .map((name) => join(directory, 'images', name));
    for (const path of paths) writeFileSync(path, recompress(readFileSync(path)));
    const host = await startStaticHost(directory);
    onTestFinished(host.close);
    const store = await openStore(host.url, { env: {} });
    onTestFinished(() => store.close?.());
    const unreadable = async () => (await copyStore(store, await openStore(newFolder()))).unreadable.length;
    expect([await remarks(store), await unreadable()]).toEqual([['warning read', 'note public'], 0]);
    writeFileSync(paths[0], randomPng(9));
    expect([await remarks(store), await unreadable()]).toEqual([['problem read', 'note public'], 1]);
  });

  test('that lacks only data is blamed for the file that cannot be read', async () => {
    const { directory } = await published(3 << 20);
    for (const name of readdirSync(join(directory, 'images')))
      if (name.endsWith('.png')) rmSync(join(directory, 'images', name));
    const host = await startStaticHost(directory, { frontPage: true });
    onTestFinished(host.close);
    const volume = await openVolume(
      await openStore(host.url, { env: {} }),
      { password: PASSWORD },
      { platform },
    );
    await expect(volume.read('/note')[Symbol.asyncIterator]().next()).rejects.toThrow(
      /upload all its images again/,
    );
    expect(await volume.check()).toMatchObject({
      ok: false,
      lostFiles: expect.arrayContaining([expect.objectContaining({ path: '/note' })]),
      problems: [expect.stringContaining('does not deliver')],
    });
    await volume.close();
  });

  test("gets a page for missing files unless it has one, and warnings of its host's limits and of git", async () => {
    const { directory, publish, report } = await published();
    expect([report.warnings, readFileSync(join(directory, '404.html'), 'utf8')]).toEqual([
      [],
      expect.stringContaining('Not found'),
    ]);
    writeFileSync(join(directory, '404.html'), 'mine');
    mkdirSync(join(directory, '.git'));
    for (let count = 0; count < 1000; count++) writeFileSync(join(directory, `${count}`), '');
    expect((await publish()).warnings).toEqual([expect.stringContaining('drag and drop')]);
    expect((await publish(true)).warnings[1]).toContain('history that git keeps');
    expect(readFileSync(join(directory, '404.html'), 'utf8')).toBe('mine');
  });
});
