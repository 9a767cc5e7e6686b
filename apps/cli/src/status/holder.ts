import { stat } from 'node:fs/promises';
import { nodeFiles } from '@ffs/client/node';
import { FfsError, isWithin, type Store } from '@ffs/core';
import { listMounts, listSyncedFolders, type SyncedFolder, savedNames } from '@ffs/machine';
import { listImages, ownImages } from '@ffs/stores/portable';
import type { CommonOptions } from '../frame/command.ts';
import { quote } from '../frame/quote.ts';
import { withStore } from '../frame/store.ts';

export function syncCommandOf({ store, folder, path }: SyncedFolder): string {
  return `"ffs sync ${[store, folder, path].map((word) => quote(word)).join(' ')}" and its usual options`;
}

async function holdsVolume(store: Store): Promise<boolean> {
  return (await ownImages(store, (await listImages(store)).images)).length > 0;
}

/** Refuses a path in a mount or a synced folder, unless it is a store, and names the command that was meant. */
export async function requireStore(target: string, command: 'status' | 'sync', options: CommonOptions) {
  if (target === '' || (await savedNames()).has(target)) return;
  const found = await stat(target).catch(() => undefined);
  if (!found) return;
  const { real } = await nodeFiles.resolve(target);
  const [mounts, folders] = [await listMounts(), await listSyncedFolders()];
  const [top] = [
    ...mounts.map(({ mountPoint }) => nodeFiles.spell(mountPoint)),
    ...folders.map(({ folder }) => folder),
  ]
    .filter((place) => isWithin(real, place))
    .sort((a, b) => b.length - a.length);
  // A store whose disk is unplugged has no images.
  if (!top || [...mounts, ...folders].some(({ store }) => nodeFiles.spell(store) === real)) return;
  if (found.isDirectory() && (await withStore(target, options, {}, holdsVolume))) return;
  const synced = folders.find(({ folder }) => folder === top);
  const kind = synced ? 'synced folder' : 'mount';
  const what = top === real ? `a ${kind}` : `in the ${kind} ${quote(top)}`;
  const meant = synced && command === 'sync' ? syncCommandOf(synced) : `"ffs ${command} ${quote(top)}"`;
  throw new FfsError('usage', `${quote(target)} is ${what}, and is no store. Use ${meant}.`);
}
