import { onTestFinished } from 'vitest';
import { type Machine, Sandbox } from '../support/index.ts';
import { createKeyedVolume } from '../support/keyed-volume.ts';

export interface Entry {
  name: string;
  path: string;
  kind: string;
  size: number;
  mode: number;
  links: number;
  hasThumbnail: boolean;
}

export function newSandbox(): Sandbox {
  const box = new Sandbox();
  onTestFinished(() => box.remove());
  return box;
}

/**
 * A sandbox with an empty volume in its folder `store`, and a machine that holds the recovery key. Only a
 * volume that needs `flags` is made by `ffs init`, whose key derivation takes a second.
 */
export async function newVolume(
  ...flags: string[]
): Promise<{ box: Sandbox; ffs: Machine; store: string; key: string }> {
  const box = newSandbox();
  const ffs = box.machine();
  const store = box.path('store');
  const key = await (flags.length > 0 ? ffs.init('store', flags) : createKeyedVolume(store));
  ffs.env.FFS_PASSWORD = key;
  return { box, ffs, store, key };
}

export async function pathsIn(ffs: Machine, folder = '/'): Promise<string[]> {
  return (await ffs.json<Entry[]>(['ls', '-R', 'store', folder])).map(({ path }) => path);
}
