// Part of network.test.ts, whose S3 server takes long to start.
import { createVolume, openVolume } from '@ffs/core';
import { testPlatform as platform } from '@ffs/core/testing';
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { openDirectStore } from '../src/direct.ts';
import { examineStore, type Finding, requireWorkingStore } from '../src/doctor/index.ts';
import { type HostStore, openStore, type StoreOptions } from '../src/index.ts';
import { formatPool } from '../src/pool/definition.ts';
import { fetchAsBrowser, ORIGIN } from './support/as-browser.ts';
import {
  type BucketFront,
  type BucketHabits,
  type Refusal,
  startBucketFront,
} from './support/bucket-front.ts';
import { listAll, randomLabel, randomPng, storeContract } from './support/contract.ts';
import { type S3Server, startHttp } from './support/hosts.ts';
import { RCLONES } from './support/rclones.ts';

const SKEW_MS = 20 * 60_000;
const refuseIndex = (_method: string, url: string) =>
  /prefix=[^&]*ffs-index/.test(url) && { status: 403, code: 'AccessDenied' };
const EVERY_METHOD = [
  { AllowedOrigins: [ORIGIN], AllowedMethods: ['GET', 'PUT', 'DELETE'], AllowedHeaders: ['*'] },
];

export function bucketHabits(setting: () => { s3: S3Server; env: StoreOptions['env'] }): void {
  const fronts: BucketFront[] = [];
  afterAll(async () => void (await Promise.all(fronts.map((front) => front.close()))));

  async function behind(habits: BucketHabits, store = setting().s3.newStore()) {
    const front = await startBucketFront(setting().s3, habits);
    fronts.push(front);
    return { front, address: `${store}?endpoint=${front.url}` };
  }

  async function open(address: string, options: StoreOptions = {}): Promise<HostStore> {
    const store = await openStore(address, { ...options, env: { ...setting().env, ...options.env } });
    onTestFinished(() => store.close?.());
    return store;
  }

  /** The front cannot pass on a signature in the query, so `fetch` does the refusing. */
  function browserDenied(
    store: string,
    denied: Pick<RegExp, 'test'>,
    { status, code }: Refusal = { status: 403, code: 'AccessDenied' },
  ): Promise<HostStore> {
    const address = `${store}?endpoint=${setting().s3.endpoint}`;
    const { fetch } = globalThis;
    const denial = () => new Response(`<Error><Code>${code}</Code></Error>`, { status });
    vi.stubGlobal('fetch', async (url: string, init: RequestInit) =>
      denied.test(url) ? denial() : fetch(url, init),
    );
    onTestFinished(() => void vi.unstubAllGlobals());
    return openDirectStore({ address, credentials: { [address]: setting().s3.env } });
  }

  async function versioned() {
    const bucket = await setting().s3.newBucket();
    await bucket.keepVersions();
    await bucket.setCors(EVERY_METHOD);
    return { ...bucket, store: `s3://${bucket.name}/vault` };
  }

  async function findings(store: HostStore, origin?: string): Promise<Record<string, Finding>> {
    const all: Finding[] = [];
    await examineStore(store, (finding) => all.push(finding), { origin, env: {} });
    return Object.fromEntries(all.map((finding) => [finding.check, finding]));
  }

  /** A new volume's format when it is opened again, and the number of warnings that its maker got. */
  async function newFormat(store: HostStore) {
    const onWarning = vi.fn();
    await (await createVolume(store, 'a password', { platform, onWarning })).close();
    const volume = await openVolume(store, { password: 'a password' }, { platform });
    await volume.close();
    return [volume.formatVersion, onWarning.mock.calls.length];
  }

  /** An index folder that cannot be listed would end every listing of the store. */
  async function expectOnlyFormat1(store: HostStore) {
    expect.soft((await findings(store)).index).toMatchObject({ status: 'warning' });
    expect.soft(await requireWorkingStore(store)).toEqual([]);
    await expect.soft(store.put(randomLabel(2), randomPng(100))).rejects.toThrow('only format 1');
    expect(await listAll(store)).toEqual([]);
    expect(await newFormat(store)).toEqual([1, 1]);
  }

  storeContract(
    'S3 with versions, in another region and with another time',
    async () => {
      const habits = { region: { name: 'eu-north-1', refusal: 'redirect' }, clockLeadMs: SKEW_MS } as const;
      return openStore((await behind(habits, (await versioned()).store)).address, { env: setting().env });
    },
    { clockLeadMs: SKEW_MS },
  );

  describe('a bucket', () => {
    test.each(['redirect', 'malformed'] as const)(
      'in another region is found by a %s, once',
      async (refusal) => {
        const { address, front } = await behind({ region: { name: 'eu-north-1', refusal } });
        const store = await open(address, { env: { FFS_RETRY_SECONDS: '0' } });
        for (const bytes of [2 << 20, 100]) await store.put(randomLabel(), randomPng(bytes));
        expect([(await listAll(store)).length, front.refusals.length]).toEqual([2, 1]);
        expect(await store.credentials?.()).toMatchObject({ AWS_REGION: 'eu-north-1' });
        front.habits.region = { name: 'eu-west-3', refusal };
        await store.put(randomLabel(), randomPng(100));
        expect([(await listAll(store)).length, front.refusals.length]).toEqual([3, 2]);
      },
    );

    test('that redirects to another host sends nothing there', async () => {
      const reached = vi.fn((_request, response) => response.end());
      const other = await startHttp(reached);
      onTestFinished(other.close);
      const headers = {
        Location: other.url,
        'x-amz-bucket-region': 'x.test/',
        'Access-Control-Allow-Origin': '*',
      };
      const { address, front } = await behind({
        refuse: () => ({ status: 307, code: 'TemporaryRedirect', headers }),
      });
      const inBrowser = await openDirectStore({ address, credentials: { [address]: setting().s3.env } });
      for (const store of [await open(address), inBrowser])
        await expect(store.put(randomLabel(), randomPng(100))).rejects.toThrow(
          /Give the endpoint and region/,
        );
      expect([reached.mock.calls.length, front.refusals.length]).toEqual([0, 2]);
    });

    test.each([SKEW_MS, -SKEW_MS])(
      'whose clock differs by %d ms works, and the doctor says so',
      async (clockLeadMs) => {
        const { address, front } = await behind({ clockLeadMs });
        const { clock, write } = await findings(await open(address));
        expect([write.status, front.refusals]).toEqual(['ok', ['RequestTimeTooSkewed']]);
        expect(clock.message).toContain(`20 minutes ${clockLeadMs > 0 ? 'behind' : 'ahead'}`);
      },
    );

    test.each<[Refusal, object]>([
      [
        { status: 403, code: 'AccessDenied', message: 'Cannot upload files, storage cap exceeded.' },
        { code: 'full' },
      ],
      [
        { status: 403, code: 'AccessDenied', message: 'Transaction cap exceeded' },
        { code: 'restricted', message: expect.stringContaining('Raise that cap') },
      ],
    ])('that answers %o is understood', async (refusal, error) => {
      const { address } = await behind({ refuse: (method) => method === 'PUT' && refusal });
      await expect((await open(address)).put(randomLabel(), randomPng(100))).rejects.toMatchObject(error);
    });

    test('with versions is left with none of a deleted image, from Node and from a browser', async () => {
      const { store: address, versionCount } = await versioned();
      const store = await open(address);
      const whole = `${address}?endpoint=${setting().s3.endpoint}`;
      const inBrowser = await openDirectStore({ address: whole, credentials: { [whole]: setting().s3.env } });
      await store.put('', randomPng(100), { name: 'image.png.kept' });
      fetchAsBrowser();
      onTestFinished(() => void vi.unstubAllGlobals());
      for (const deleter of [store, inBrowser]) {
        for (const _try of [1, 2]) await store.put('image', randomPng(100));
        await deleter.delete('image.png');
        expect([await versionCount(), await deleter.keepsDeleted?.()]).toEqual([1, undefined]);
      }
    });

    test('whose versions these keys may not erase keeps the image hidden, and that is said', async () => {
      const { store: bucket, versionCount } = await versioned();
      const refuse = (_method: string, url: string) =>
        url.includes('versionId') && { status: 403, code: 'AccessDenied' };
      const store = await open((await behind({ refuse }, bucket)).address);
      await store.delete((await store.put(randomLabel(2), randomPng(100))).locator);
      expect([await listAll(store), await versionCount()]).toEqual([[], 2]);
      expect(await store.keepsDeleted?.()).toContain('s3:DeleteObjectVersion');
      expect(await (await open(bucket)).keepsDeleted?.()).toContain('deleted or replaced earlier');
      expect(await versionCount()).toBe(2);
    });

    test('whose versions a browser may not list is not said to have erased them', async () => {
      const inBrowser = await browserDenied((await versioned()).store, /versions=/);
      await inBrowser.delete((await inBrowser.put(randomLabel(2), randomPng(100))).locator);
      expect(await inBrowser.keepsDeleted?.()).toContain('s3:ListBucketVersions');
    });

    test.each([
      [{ status: 503, code: 'SlowDown' }, 0],
      [{ status: 500, code: 'InternalError' }, 2],
    ])('whose versions are once answered with %o is not taken to have none', async (refusal, left) => {
      const { store, versionCount } = await versioned();
      let refusals = 1;
      const once = { test: (url: string) => url.includes('versions=') && refusals-- > 0 };
      const inBrowser = await browserDenied(store, once, refusal);
      for (const name of ['first', 'second'])
        await inBrowser.delete((await inBrowser.put(name, randomPng(100))).locator);
      expect(await versionCount()).toBe(left);
      refusals = 1;
      expect(await inBrowser.keepsDeleted?.()).toContain('did not answer');
    });

    test('whose host has no versions gets no warning of them', async () => {
      const refusal = { status: 501, code: 'NotImplemented' };
      const inBrowser = await browserDenied(setting().s3.newStore(), /versions=/, refusal);
      await inBrowser.delete((await inBrowser.put('image', randomPng(100))).locator);
      expect(await inBrowser.keepsDeleted?.()).toBeUndefined();
    });

    test('whose keys may list only its own prefix gets format 1, alone or in a pool', async () => {
      const limited = async () => (await behind({ refuse: refuseIndex })).address;
      await expectOnlyFormat1(await open(await limited()));
      const members = [{ address: await limited() }, { address: setting().s3.newStore() }];
      expect(await newFormat(await open(formatPool({ name: 'home', members })))).toEqual([1, 1]);
      expect(await newFormat(await open(setting().s3.newStore()))).toEqual([2, 0]);
    });

    test('whose keys may list only its own prefix gets format 1 from a browser too', async () => {
      const inBrowser = await browserDenied(setting().s3.newStore(), /prefix=[^&]*ffs-index/);
      expect(await newFormat(inBrowser)).toEqual([1, 1]);
    });

    test('that is public does not pass for private in another region', async () => {
      const region = { name: 'eu-north-1', refusal: 'redirect' } as const;
      const { address, front } = await behind({ region }, setting().s3.newPublicStore().address);
      const store = await open(address);
      // At Amazon the visitor's address names the region, so that must be known before the visitor asks.
      expect(await store.publicSource?.()).toBeDefined();
      expect(front.refusals).toEqual(['PermanentRedirect']);
      expect((await open(address, { create: true })).traits.public).toBe(true);
    });

    test('whose lifecycle rule will delete images says so to the doctor, and once to any writer', async () => {
      const { address, front } = await behind({ expiration: 'NotImplemented' });
      const onWarning = vi.fn();
      const store = await open(address, { onWarning });
      await store.put(randomLabel(), randomPng(100));
      front.habits.expiration = 'expiry-date="Fri, 23 Dec 2050 00:00:00 GMT", rule-id="tidy"';
      expect
        .soft(Object.values(await findings(store)).filter(({ status }) => status === 'problem'))
        .toMatchObject([{ check: 'expiry', message: expect.stringContaining('2050-12-23') }]);
      expect.soft([await requireWorkingStore(store), onWarning.mock.calls]).toEqual([[], []]);
      await newFormat(store);
      expect(onWarning.mock.calls).toEqual([[expect.stringContaining('2050-12-23')]]);
    });

    test('whose lifecycle rule has archived images says so to the doctor, a check and a reader', async () => {
      const { address, front } = await behind({});
      const [store, onWarning] = [await open(address), vi.fn()];
      await newFormat(store);
      front.habits.storageClass = 'DEEP_ARCHIVE';
      expect((await findings(store)).archive.status).toBe('warning');
      const volume = await openVolume(store, { password: 'a password' }, { platform, onWarning });
      await volume.check();
      await volume.close();
      expect(onWarning.mock.lastCall?.[0]).toContain('archive');
      front.habits.refuse = () => ({ status: 403, code: 'InvalidObjectState' });
      await expect(store.get('old.png')).rejects.toThrow('Restore the images');
    });

    test("gets the doctor's word on access and CORS", async () => {
      const { s3 } = setting();
      const { name, setCors } = await s3.newBucket();
      const store = await open(`s3://${name}/vault`);
      const before = await findings(store, ORIGIN);
      expect([before.public.message, before.cors.status]).toEqual([
        expect.stringMatching(/^Private/),
        'note',
      ]);
      await setCors(JSON.parse(before.cors.message.replace(/^.*\n/, '')));
      expect(Object.values(await findings(store, ORIGIN)).filter(({ status }) => status !== 'ok')).toEqual(
        [],
      );
      expect(await listAll(store)).toEqual([]);
      const { address, url } = s3.newPublicStore();
      for (const form of [address, url]) {
        const found = await findings(await open(form), ORIGIN);
        expect([found.public.message, found.cors.status]).toEqual([expect.stringMatching(/^Public/), 'ok']);
      }
      const halfOpen = await behind(
        {
          refuse: (_method, url) =>
            /\.png$|prefix=[^&]*ffs-index/.test(url) && { status: 403, code: 'AccessDenied' },
        },
        address,
      );
      // The SDK names its request in the query, and a visitor does not.
      expect(await findings(await open(halfOpen.address), ORIGIN)).toMatchObject({
        public: { status: 'warning' },
        index: { status: 'warning' },
      });
      const reader = await findings(await open(s3.newStore(), { env: s3.readerEnv }));
      expect([reader.open.status, reader.write.status]).toEqual(['ok', 'problem']);
    });
  });

  describe.each(RCLONES)('a bucket through %s', (_name, path) => {
    async function through(
      habits: BucketHabits,
      options: StoreOptions = {},
      bucket = setting().s3.newStore(),
    ) {
      const { front } = await behind(habits);
      const env = {
        PATH: path(),
        ...setting().s3.rcloneEnv('cloud', front.url),
        RCLONE_S3_NO_CHECK_BUCKET: 'true',
      };
      return open(bucket.replace('s3://', 'rclone:cloud:'), { ...options, env });
    }

    test("waits when a download is refused in a host's own words, and names a wrong clock", async () => {
      const habits: BucketHabits = {};
      const onSlowDown = vi.fn(() => void delete habits.refuse);
      const store = await through(habits, { onSlowDown });
      const { locator, size } = await store.put(randomLabel(), randomPng(100));
      const throttled = {
        status: 403,
        code: 'activityLimitReached',
        message: 'The request has been throttled',
      };
      habits.refuse = (method, url) => method === 'GET' && url.includes('.png') && throttled;
      expect([(await store.get(locator)).bytes.length, onSlowDown.mock.calls.length]).toEqual([size, 1]);
      habits.refuse = () => ({ status: 403, code: 'RequestTimeTooSkewed' });
      await expect(listAll(store)).rejects.toMatchObject({ next: 'set-clock' });
    });

    test('whose keys may list only its own prefix gets format 1', async () => {
      await expectOnlyFormat1(await through({ refuse: refuseIndex }));
    });

    test('says when the bucket has versions', async () => {
      expect(await (await through({})).keepsDeleted?.()).toBeUndefined();
      expect(await (await through({}, {}, (await versioned()).store)).keepsDeleted?.()).toContain(
        'hidden versions',
      );
    });

    test('stores nothing of an upload that is cut short', async () => {
      const store = await through({}, { uploadBytesPerSecond: 120_000 });
      await listAll(store);
      const signal = AbortSignal.timeout(250);
      await expect(store.put(randomLabel(), randomPng(4 << 20), { signal })).rejects.toMatchObject({
        code: 'cancelled',
      });
      const { label } = await store.put(randomLabel(), randomPng(20_000));
      expect(await listAll(store)).toMatchObject([{ label }]);
    });
  });
}
