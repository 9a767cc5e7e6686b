import { describe, expect, it } from 'vitest';
import { KIB, MIB } from '../src/bytes.ts';
import { type ByteRange, createVolume, type Files, openVolume } from '../src/index.ts';
import { MemoryStore, testPlatform } from './support/index.ts';
import { Random } from './support/random.ts';
import { bytesOf, PASSWORD, sha256 } from './support/volumes.ts';

const GRID = 32 * KIB;
const options = { platform: testPlatform };

/** Notes what a host would see of each range request. */
class WatchedStore extends MemoryStore {
  requests: (ByteRange & { fileBytes: number })[] = [];

  override get(locator: string, range?: ByteRange) {
    if (range) this.requests.push({ ...range, fileBytes: this.files.get(locator)?.bytes.length ?? 0 });
    return super.get(locator, range);
  }

  get offGrid() {
    return this.requests.filter(
      ({ start, end, fileBytes }) => start % GRID || (end % GRID && end !== fileBytes),
    );
  }
}

/** Each stretch compresses by a share of its own, so that the lengths of its blocks would identify it. */
function knownFile(length: number): Uint8Array {
  const random = new Random('known');
  const content = random.bytes(length);
  for (let at = 0; at < length; at += 64 * KIB) content.fill(1, at, at + random.below(24 * KIB));
  return content;
}

async function storeWith(
  files: Record<string, Uint8Array>,
  formatVersion: 1 | 2,
  store = new WatchedStore(),
) {
  const volume = await createVolume(store, PASSWORD, { ...options, formatVersion });
  await volume.mkdir('/in');
  for (const [name, content] of Object.entries(files)) await volume.writeFile(`/in/${name}`, content);
  await volume.commit();
  return { store, volume, open: () => openVolume(store, { password: PASSWORD }, options) };
}

describe.each([1, 2] as const)('in format %i', (format) => {
  const files = { large: knownFile(5 * MIB + 1234), small: knownFile(700), medium: knownFile(70_000) };

  it.each([
    { local: false, honoursRanges: true },
    { local: true, honoursRanges: true },
    { local: false, honoursRanges: false },
  ])('owners and receivers of shares ask only for whole cells, with %o', async ({ local, honoursRanges }) => {
    const store = Object.assign(new WatchedStore({ local, imageBytes: 3 * MIB }), { honoursRanges });
    const { volume, open } = await storeWith(files, format, store);
    const shareToken = (await volume.shares?.create('/in', {}))?.token ?? '';
    const readers: [() => Promise<Files>, string][] = [
      [open, '/in'],
      [() => openVolume(store, { shareToken }, options), ''],
    ];
    for (const [reader, folder] of readers) {
      store.requests = [];
      const streaming = await reader();
      for (const [name, content] of Object.entries(files))
        expect(sha256(await bytesOf(streaming, `${folder}/${name}`))).toBe(sha256(content));
      const handle = await (await reader()).open(`${folder}/large`);
      for (let at = files.large.length - 10; at > 0; at -= 700_000)
        expect([...(await handle.read(at, 10))]).toEqual([...files.large.subarray(at, at + 10)]);
      expect(store.requests.length).toBeGreaterThan(1);
      expect(store.offGrid).toEqual([]);
    }
  });

  it('a small file among large ones costs at most two cells', async () => {
    const { store, open } = await storeWith({ ...files, later: knownFile(MIB).reverse() }, format);
    const volume = await open();
    await volume.stat('/in/small');
    store.counts.bytesDown = 0;
    await bytesOf(volume, '/in/small');
    expect([GRID, 2 * GRID]).toContain(store.counts.bytesDown);
  });
});

it('a known file under two keys fills images of one length, and is read in whole cells', async () => {
  const known = knownFile(44 * MIB);
  const lengths: number[] = [];
  for (const _key of [1, 2]) {
    const { store, open } = await storeWith({ known }, 2);
    const sizes = [...store.files.values()].map(({ bytes }) => bytes.length).sort((a, b) => b - a);
    lengths.push(...sizes.slice(0, 2));
    const handle = await (await open()).open('/in/known');
    for (let at = 40 * MIB; at > 0; at -= 4 * MIB) await handle.read(at, 1);
    expect(store.requests.length).toBeGreaterThanOrEqual(10);
    expect(store.offGrid).toEqual([]);
  }
  expect(new Set(lengths).size).toBe(1);
});
