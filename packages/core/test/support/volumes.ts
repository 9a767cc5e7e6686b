import { createHash } from 'node:crypto';
import { toArray } from '../../src/async.ts';
import type {
  Files,
  FormatVersion,
  OpenOptions,
  Platform,
  Settings,
  StoreTraits,
  UnlockOptions,
  Volume,
} from '../../src/index.ts';
import { createVolume, joinPath, openVolume } from '../../src/index.ts';
import { testPlatform } from './index.ts';
import { MemoryStore } from './memory-store.ts';
import { Random } from './random.ts';

export const PASSWORD = 'a password for tests';

export const text = (content: string) => new TextEncoder().encode(content);
export const sha256 = (bytes: Uint8Array) => createHash('sha256').update(bytes).digest('hex');

export async function bytesOf(files: Files, path: string): Promise<Buffer> {
  return Buffer.concat(await toArray(files.read(path)));
}

export async function textOf(files: Files, path: string): Promise<string> {
  return (await bytesOf(files, path)).toString();
}

export async function namesIn(files: Files, path = '/'): Promise<string[]> {
  return (await toArray(files.list(path))).map(({ name }) => name);
}

/** Every path with what it holds: a file's hash, a link's target, or "folder". */
export async function treeOf(files: Files, path = '/', tree = new Map<string, string>()) {
  for await (const entry of files.list(path)) {
    const child = joinPath(path, entry.name);
    if (tree.has(child)) throw new Error(`${child} is listed twice.`);
    tree.set(child, entry.kind === 'file' ? sha256(await bytesOf(files, child)) : (entry.target ?? 'folder'));
    if (entry.kind === 'directory') await treeOf(files, child, tree);
  }
  return tree;
}

/** A native volume has every part. */
export type Native = Volume & {
  [Part in 'history' | 'shares' | 'keys' | 'upkeep']: NonNullable<Volume[Part]>;
};

export interface TestVolume<S = MemoryStore> {
  store: S;
  volume: Native;
  warnings: string[];
  /** Another client, with no local state. */
  open(options?: Partial<OpenOptions & UnlockOptions> & { password?: string }): Promise<Native>;
  openShare(shareToken: string, password?: string): Promise<Volume>;
}

/** Keys decide where chunks end, so with random ones a count of bytes would differ from run to run. */
function seededPlatform(seed: string | number) {
  const random = new Random(`keys ${seed}`);
  return { ...testPlatform, randomBytes: (length: number) => random.bytes(length) };
}

let volumesMade = 0;

export async function volumeIn<S extends MemoryStore>(
  store: S,
  settings?: Partial<Settings>,
  formatVersion?: FormatVersion,
  platform: Platform = seededPlatform(`of volume ${volumesMade++}`),
): Promise<TestVolume<S>> {
  const warnings: string[] = [];
  const options = { platform: testPlatform, onWarning: (message: string) => warnings.push(message) };
  return {
    store,
    warnings,
    volume: (await createVolume(store, PASSWORD, {
      ...options,
      platform,
      settings,
      formatVersion,
    })) as Native,
    open: ({ password = PASSWORD, ...more } = {}) =>
      openVolume(store, { password }, { ...options, ...more }) as Promise<Native>,
    openShare: (shareToken, password) => openVolume(store, { shareToken, password }, options),
  };
}

export function newVolume(settings?: Partial<Settings>, traits?: Partial<StoreTraits>): Promise<TestVolume> {
  return volumeIn(new MemoryStore(traits), settings);
}

/** One whose keys are the same whichever tests ran before. */
export function seededVolume(seed: string | number, format?: FormatVersion, settings?: Partial<Settings>) {
  return volumeIn(new MemoryStore(), settings, format, seededPlatform(seed));
}

/** Writes each content to one path from a device of its own, so that all but one become conflict copies. */
export async function editApart({ volume, open }: TestVolume, path: string, contents: string[]) {
  const devices = await Promise.all(contents.map(() => open()));
  for (const [i, device] of devices.entries()) await device.writeFile(path, text(contents[i]));
  for (const device of devices) await device.commit();
  await volume.refresh();
}
