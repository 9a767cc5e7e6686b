import { getEventListeners } from 'node:events';
import { symlinkSync } from 'node:fs';
import { FfsError, type Store, type StoredImage } from '@ffs/core';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { missingImage } from '../src/contract/failures.ts';
import { NETWORK_TRAITS } from '../src/contract/traits.ts';
import { formatPool, listImages, openStore, poolOf, refuseTwins } from '../src/index.ts';
import { pause } from '../src/timing/pause.ts';
import { uploadPace } from '../src/timing/throttle.ts';
import { listAll, randomLabel, storeContract } from './support/contract.ts';
import { scratchFolders } from './support/scratch.ts';

const newFolder = scratchFolders();
const MIB = 1 << 20;
const IMAGE = new Uint8Array(16 * MIB);

storeContract('a pool', () =>
  openStore(
    formatPool({
      name: 'test',
      members: [{ address: newFolder(), quota: 100 * MIB }, { address: newFolder() }],
    }),
  ),
);

test('a listing of index images does not pass for what a member with a quota holds', async () => {
  const store = await openStore(newFolder());
  await store.put(randomLabel(3), new Uint8Array(MIB));
  const pool = await openStore(
    formatPool({ name: 'small', members: [{ address: store.address, quota: 2 * MIB }] }),
  );
  for await (const { images } of pool.list({ indexOnly: true })) expect(images).toEqual([]);
  await expect(pool.put(randomLabel(3), new Uint8Array(MIB))).rejects.toMatchObject({ code: 'full' });
});

describe('two members that are one place', () => {
  test('are found by a probe, whatever their addresses', async () => {
    const store = await openStore(newFolder());
    const addresses = ['s3://bucket/vault', 'rclone:remote:bucket/vault'];
    const pool = await poolOf(
      'twins',
      addresses.map((address) => ({ address, open: async () => store })),
    );
    await expect(refuseTwins(pool, [addresses[1]])).rejects.toThrow('are the same place');
    expect(await listAll(store)).toEqual([]);
  });

  test('list an image once, if one folder has become a link to the other', async () => {
    const [link, store] = [`${newFolder()}/link`, await openStore(newFolder())];
    await store.put(randomLabel(), new Uint8Array(1));
    symlinkSync(store.address, link);
    const pool = await openStore(formatPool({ name: 'twins', members: [{ address: link }, store] }));
    expect(await listImages(pool)).toMatchObject({
      images: [{ member: store.address }],
      absentMembers: [link],
    });
  });
});

/** A host at the end of a line of its own. It keeps no bytes, and its time is the test's. */
class Host implements Store {
  readonly traits = NETWORK_TRAITS;
  readonly images = new Map<string, StoredImage>();
  failure: FfsError | 'hang' | undefined;
  calls = 0;
  freeBytes: number | undefined;
  readonly #line;

  constructor(
    readonly address: string,
    mibPerSecond = 20,
    readonly quota?: number,
  ) {
    this.#line = uploadPace(mibPerSecond * MIB);
  }

  async #transfer(bytes: Uint8Array, signal?: AbortSignal): Promise<void> {
    this.calls++;
    await pause(this.failure === 'hang' ? 3_600_000 : 30, signal);
    if (this.failure) throw this.failure;
    for await (const _piece of this.#line(bytes, signal));
  }

  put: Store['put'] = async (label, png, options) => {
    await this.#transfer(png, options?.signal);
    const image = { label, locator: label, name: label, time: Date.now(), size: png.length };
    this.images.set(label, image);
    return image;
  };

  get: Store['get'] = async (locator) => {
    await this.#transfer(IMAGE);
    if (!this.images.has(locator)) throw missingImage(this.address, locator);
    return { bytes: IMAGE, whole: true };
  };

  async *list(options?: { signal?: AbortSignal }) {
    await this.#transfer(new Uint8Array(), options?.signal);
    yield { images: [...this.images.values()], time: Date.now() };
  }

  delete = async (locator: string) => void this.images.delete(locator);
  space = async () => ({ freeBytes: this.freeBytes });
}

const down = new FfsError('unreachable', 'No answer.');
const join = (...hosts: Host[]) =>
  poolOf(
    'test',
    hosts.map((host) => ({ address: host.address, quota: host.quota, open: async () => host })),
  );
const counts = (...hosts: Host[]) => hosts.map((host) => host.images.size);

async function run<T>(work: Promise<T>): Promise<T> {
  const state = { settled: false };
  const end = () => Object.assign(state, { settled: true });
  work.then(end, end);
  while (!state.settled) await vi.advanceTimersByTimeAsync(50);
  return work;
}

/** Uploads as a volume does, and gives the simulated seconds that it took. */
async function upload(pool: Store, images: number, groupOf?: (index: number) => string): Promise<number> {
  const start = performance.now();
  let next = 0;
  async function worker(): Promise<void> {
    for (let index = next++; index < images; index = next++) {
      const group = groupOf?.(index);
      await pool.put(`${group} ${randomLabel()}`, IMAGE, { group });
    }
  }
  await run(Promise.all(Array.from({ length: pool.traits.parallelUploads }, worker)));
  return (performance.now() - start) / 1000;
}

describe('on a simulated clock', () => {
  beforeEach(() => void vi.useFakeTimers());
  afterEach(() => void vi.useRealTimers());

  test.each([0, 100, 250])('equal members get equal shares of images that come every %i ms', async (ms) => {
    const hosts = ['a', 'b', 'c'].map((name) => new Host(name, 10));
    const pool = await join(...hosts);
    const { signal } = new AbortController();
    const put = async (index: number) => {
      await pause(index * ms);
      await pool.put(randomLabel(), IMAGE, { signal });
      expect(getEventListeners(signal, 'abort')).toEqual([]);
    };
    await run(Promise.all(Array.from({ length: 12 }, (_, index) => put(index))));
    expect(counts(...hosts)).toEqual([4, 4, 4]);
  });

  test('three equal members are at least 2.5 times as fast as one', async () => {
    const one = await upload(await join(new Host('a')), 32);
    const three = await upload(await join(new Host('a'), new Host('b'), new Host('c')), 32);
    expect(one / three).toBeGreaterThan(2.5);
  });

  test.each([8, 16, 32, 64])(
    'a member ten times slower costs under a second or a tenth, over %i images',
    async (images) => {
      const without = await upload(await join(new Host('a'), new Host('b')), images);
      const hosts = [new Host('slow', 2), new Host('a'), new Host('b')];
      const seconds = await upload(await join(...hosts), images);
      expect(seconds).toBeLessThan(Math.max(without + 1, without * 1.1));
      expect(counts(...hosts).reduce((sum, count) => sum + count)).toBe(images);
    },
  );

  test('the images of a group go to different members, even if one is slow', async () => {
    const hosts = [new Host('a'), new Host('b'), new Host('slow', 4)];
    await upload(await join(...hosts), 15, (index) => `${Math.floor(index / 3)}`);
    for (const host of hosts)
      expect(
        [...host.images.keys()]
          .map((label) => label[0])
          .sort()
          .join(''),
      ).toBe('01234');
  });

  test('members fill in step with their room, and never past it', async () => {
    const hosts = [new Host('small', 20, 100 * MIB), new Host('large', 20, 300 * MIB), new Host('disk')];
    hosts[2].freeBytes = 40 * MIB;
    const pool = await join(...hosts);
    const put = () => run(pool.put(randomLabel(), IMAGE));
    for (let image = 0; image < 13; image++) await put();
    expect(counts(...hosts)).toEqual([3, 8, 2]);
    await expect(upload(pool, 20)).rejects.toMatchObject({ code: 'full' });
    await vi.advanceTimersByTimeAsync(60_000);
    expect(counts(...hosts)).toEqual([6, 18, 2]);
    expect(await run(pool.space())).toEqual({ totalBytes: 440 * MIB, freeBytes: 24 * MIB });

    // What is already stored counts in a new process, and a deletion makes room.
    const again = await join(hosts[0], hosts[1]);
    await expect(run(again.put(randomLabel(), IMAGE))).rejects.toMatchObject({ code: 'full' });
    const pinned = (png: Uint8Array) => run(again.put(randomLabel(), png, { member: 'small' }));
    await expect(pinned(IMAGE)).rejects.toMatchObject({ code: 'full' });
    await pinned(new Uint8Array(4096));
    const [{ locator, member }] = await run(listAll(again));
    await again.delete(locator);
    expect(await run(again.put(randomLabel(), IMAGE))).toMatchObject({ member });
  });

  test.each([down, new FfsError('full', 'Full.'), new FfsError('restricted', 'Closed.')])(
    'uploads go elsewhere when a member says $code, and it is not asked each time',
    async (failure) => {
      const hosts = [new Host('bad'), new Host('good')];
      hosts[0].failure = failure;
      const pool = await join(...hosts);
      for (let image = 0; image < 6; image++) await run(pool.put(randomLabel(), IMAGE, { group: 'one' }));
      expect([counts(...hosts), hosts[0].calls]).toEqual([[0, 6], 1]);
      await expect(run(pool.put(randomLabel(), IMAGE, { member: 'bad' }))).rejects.toBe(failure);
    },
  );

  test.each([down, 'hang' as const])(
    'a member that is away is named, its images are not missing, and it may come back',
    async (failure) => {
      const hosts = [new Host('a'), new Host('b')];
      const pool = await join(...hosts);
      const list = async () => (await run(pool.list()[Symbol.asyncIterator]().next())).value;
      const [{ locator }] = await run(
        Promise.all(['a', 'b'].map((member) => pool.put(member, IMAGE, { member }))),
      );
      hosts[0].failure = failure;
      expect(await list()).toMatchObject({ images: [{ member: 'b' }], absentMembers: ['a'] });
      await expect(run(pool.get(locator))).rejects.toMatchObject({ code: 'unreachable' });
      hosts[0].failure = undefined;
      await vi.advanceTimersByTimeAsync(31_000);
      expect(await list()).toMatchObject({ images: { length: 2 }, absentMembers: undefined });
      for (const host of hosts) host.failure = down;
      await expect(list()).rejects.toMatchObject({ code: 'unreachable' });
    },
  );

  test('it opens without a member that cannot be opened', async () => {
    const onWait = vi.fn();
    const absent = {
      address: 'absent',
      open: () => Promise.reject(new FfsError('usage', 'No such remote.')),
    };
    const pool = await poolOf('test', [absent, { address: 'a', open: async () => new Host('a') }], {
      onWait,
    });
    expect(await run(pool.report())).toMatchObject([{ problem: 'absent: No such remote.' }, { images: 0 }]);
    expect(onWait).toHaveBeenCalledOnce();
    await expect(poolOf('test', [absent])).rejects.toMatchObject({ code: 'unreachable' });
  });

  test('readers are sent to the member that has proved faster', async () => {
    const pool = await join(new Host('slow', 2), new Host('fast'));
    const [slow, fast] = await run(
      Promise.all(['slow', 'fast'].map((member) => pool.put('x', IMAGE, { member }))),
    );
    await run(Promise.all([slow, fast].map(({ locator }) => pool.get(locator))));
    expect(pool.readDelay(slow.locator) / pool.readDelay(fast.locator)).toBeGreaterThan(5);
    expect((await run(listAll(pool))).map(({ member }) => member)).toEqual(['fast', 'slow']);
  });
});
