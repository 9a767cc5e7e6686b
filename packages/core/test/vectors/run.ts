import { toArray } from '../../src/async.ts';
import { concat, fromHex, toHex, utf8 } from '../../src/bytes.ts';
import {
  createVolume,
  type FfsError,
  type Files,
  joinPath,
  openVolume,
  type Platform,
} from '../../src/index.ts';
import { MemoryStore } from '../support/memory-store.ts';

// Runs unchanged in Node and in a browser, so images cross over as hex.

export type Images = Record<string, string>;

export interface Sample {
  images: Images;
  password: string;
  share: { shareToken: string; password: string };
}

async function storeOf(images: Images): Promise<MemoryStore> {
  const store = new MemoryStore();
  for (const [label, png] of Object.entries(images)) await store.put(label, fromHex(png));
  return store;
}

/** A line for every path, with all that is stored about it. */
async function describe(platform: Platform, files: Files, path = '/'): Promise<string[]> {
  const hash = async (bytes: Uint8Array) => toHex(await platform.sha256(bytes)).slice(0, 16);
  const lines: string[] = [];
  for await (const stat of files.list(path)) {
    const { name, kind, size, mode, uid, mtime, links, target, special, media } = stat;
    const child = joinPath(path, name);
    const read = () =>
      toArray(files.read(child)).then(
        (pieces) => hash(concat(pieces)),
        (error: FfsError) => error.code,
      );
    const xattrs = [...(await files.extendedAttributes(child))].map(
      ([key, value]) => `${key}=${toHex(value)}`,
    );
    const thumbnail = await files.thumbnail(child);
    const facts = [
      kind,
      size,
      mode.toString(8),
      uid,
      mtime,
      links,
      kind === 'file' ? await read() : target,
      ...xattrs,
      ...(special ? [`${special.type}:${special.major}:${special.minor}`] : []),
      ...(media ? [`${media.width}x${media.height}@${media.taken}`] : []),
    ];
    lines.push([child, ...facts, thumbnail && (await hash(thumbnail))].join(' ').trim());
    if (kind === 'directory') lines.push(...(await describe(platform, files, child)));
  }
  return lines;
}

export async function primitives(platform: Platform) {
  const [key, nonce, block] = [new Uint8Array(32), new Uint8Array(12), new Uint8Array(16)];
  const sealed = concat(await platform.encrypt(key, nonce, block));
  const repeated = utf8('again and '.repeat(100));
  const attempt = async (work: () => unknown) =>
    Promise.resolve()
      .then(work)
      .then(
        () => 'accepted',
        () => 'refused',
      );
  const deflated = await platform.deflate(repeated);
  return {
    sha256: toHex(await platform.sha256(utf8('abc'))),
    gcm: toHex(sealed),
    gcm128: toHex(concat(await platform.encrypt(key.subarray(16), nonce, block))),
    opened: toHex((await platform.decrypt(key, nonce, sealed)) ?? utf8('failed')),
    forged:
      (await platform.decrypt(
        key,
        nonce,
        sealed.map((byte) => byte ^ 1),
      )) === undefined,
    gmac: toHex(await platform.gmac(key, nonce, [block.subarray(16), block.subarray(16)])),
    ctr: toHex(await platform.ctr(key, fromHex('00000000000000000000000000000002'), block)),
    crc32: await platform.crc32(utf8('123456789')),
    inflated: toHex(await platform.inflate(deflated, repeated.length)) === toHex(repeated),
    bomb: await attempt(() => platform.inflate(deflated, repeated.length - 1)),
    short: await attempt(() => platform.inflate(deflated, repeated.length + 1)),
  };
}

export async function readSample(platform: Platform, { images, password, share }: Sample) {
  const store = await storeOf(images);
  const volume = await openVolume(store, { password }, { platform });
  return {
    present: await describe(platform, volume),
    snapshot: await describe(platform, await (volume.history?.at('first') ?? Promise.reject())),
    share: await describe(platform, await openVolume(store, share, { platform })),
    isSound: (await volume.check({ readData: true })).ok,
  };
}

export async function readPresent(platform: Platform, images: Images, password: string): Promise<string[]> {
  return describe(platform, await openVolume(await storeOf(images), { password }, { platform }));
}

export async function writeVolume(platform: Platform) {
  const store = new MemoryStore({ imageBytes: 300_000 });
  const volume = await createVolume(store, 'written here', {
    platform,
    settings: { redundancy: { data: 2, parity: 1 } },
  });
  await volume.writeFile('/noise', platform.randomBytes(600_000));
  await volume.writeFile('/text', utf8('compressible '.repeat(5000)));
  await volume.commit();
  const images = Object.fromEntries(
    [...store.files.values()].map(({ label, bytes }) => [label, toHex(bytes)]),
  );
  return { images, recoveryKey: volume.keys?.recoveryKey() ?? '', present: await describe(platform, volume) };
}
