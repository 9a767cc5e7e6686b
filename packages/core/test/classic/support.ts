import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import type { Files } from '../../src/api/files.ts';
import type { OpenOptions, UnlockOptions } from '../../src/api/options.ts';
import type { Store, StoreTraits } from '../../src/api/store.ts';
import type { Volume } from '../../src/api/volume.ts';
import { toArray } from '../../src/async.ts';
import { createClassic, findClassic } from '../../src/classic/index.ts';
import { joinPath } from '../../src/paths.ts';
import { nodePlatform } from '../../src/platform/node.ts';
import { MemoryStore } from '../support/memory-store.ts';
import { readVolume } from './reference.ts';
import { SAMPLE_FOLDER, SAMPLE_FOLDERS, SAMPLE_PASSWORD, sampleHashes, sampleImage } from './sample.ts';

export const PASSWORD = SAMPLE_PASSWORD;

/** Names its images itself, ignores ranges, and dates uploads by a clock that the test moves. */
export class PhotoHost extends MemoryStore {
  override honoursRanges = false;
  time = 1_800_000_000_000;

  constructor(traits: Partial<StoreTraits> = {}) {
    super({ choosesNames: false, ...traits });
  }

  override now(): number {
    return this.time;
  }
}

export const STORES: [string, (traits?: Partial<StoreTraits>) => MemoryStore][] = [
  ['a folder', (traits) => new MemoryStore({ local: true, ...traits })],
  ['a photo host', (traits) => new PhotoHost(traits)],
];

/** A store with this limit gets images of 45 bytes of data. */
export const TINY_IMAGES = { maxImageBytes: 100 };

export async function sampleStore(): Promise<MemoryStore> {
  const store = new MemoryStore({ local: true });
  for (const name of readdirSync(SAMPLE_FOLDER)) await store.put(name, sampleImage(name), { name });
  return store;
}

export async function find(store: Store, password = PASSWORD, options: Partial<UnlockOptions> = {}) {
  const listing = (await toArray(store.list())).flatMap((page) => page.images);
  return findClassic(store, listing, password, { platform: nodePlatform, ...options });
}

export async function open(
  store: Store,
  options: Partial<UnlockOptions> & OpenOptions = {},
): Promise<Volume> {
  const unlocked = await find(store, PASSWORD, options);
  if (!unlocked) throw new Error('No classic volume was found.');
  return unlocked.open(options);
}

export function create(store: Store, password = PASSWORD): Promise<Volume> {
  return createClassic(store, password, { platform: nodePlatform });
}

export async function readFile(files: Files, path: string): Promise<Buffer> {
  return Buffer.concat(await toArray(files.read(path)));
}

export type Contents = Record<string, Buffer | 'folder'>;

export async function contentsOf(files: Files, folder = '/'): Promise<Contents> {
  const tree: Contents = {};
  for await (const { name, kind } of files.list(folder)) {
    const path = joinPath(folder, name);
    if (kind === 'file') tree[path] = await readFile(files, path);
    else Object.assign(tree, { [path]: 'folder' }, await contentsOf(files, path));
  }
  return tree;
}

/** What the second implementation reads, taking the table from where the original program would. */
export function judged(store: MemoryStore): Contents {
  const imageOf = (id: string) => store.files.get(id)?.bytes ?? new Uint8Array();
  return readVolume(imageOf, PASSWORD, store.traits.choosesNames ? 'i' : [...store.files.keys()].at(-1));
}

export function hashed(tree: Contents): Record<string, string> {
  const hash = (data: Buffer | 'folder') =>
    data === 'folder' ? data : createHash('sha256').update(data).digest('hex');
  return Object.fromEntries(Object.entries(tree).map(([path, data]) => [path, hash(data)]));
}

export const SAMPLE = Object.fromEntries([
  ...sampleHashes(),
  ...SAMPLE_FOLDERS.map((path) => [path, 'folder']),
]);
