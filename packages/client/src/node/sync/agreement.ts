// What a folder and a volume last agreed on. It is sealed under a key in the folder's marker, so it tells nothing to
// whoever cannot read the folder, and it outlasts a rekey and can be read with no password.

import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { deserialize, serialize } from 'node:v8';
import { joinPath, seal, unseal } from '@ffs/core';
import { makeFolder, syncFolder } from '@ffs/core/disk';
import { nodePlatform } from '@ffs/core/node';
import { hasErrno, type SyncState } from '@ffs/machine';
import { MARKER } from '../../sync/names.ts';
import { packTree, unpackTree } from '../../sync/packed-tree.ts';
import type { Agreed } from '../../sync/trees.ts';
import type { SyncRules } from './options.ts';

const LAYOUT = 1;
const KEY_BYTES = 32;

export interface Agreement {
  volumeId: string;
  path: string;
  /** The state of the volume that `tree` builds on. */
  heads: string[];
  rules: SyncRules;
  /** The whole paths that were left out as FFS's own. */
  ownFolders: string[];
  tree: Agreed;
}

export interface Marker {
  key: Buffer;
  inode: string;
  ctime: number;
}

export function readMarker(folder: string): Marker | undefined {
  const path = joinPath(folder, `${MARKER}/key`);
  try {
    const [key, { ino, birthtimeMs, ctimeMs }] = [fs.readFileSync(path), fs.statSync(path)];
    return key.length === KEY_BYTES ? { key, inode: `${ino}:${birthtimeMs}`, ctime: ctimeMs } : undefined;
  } catch (error) {
    if (hasErrno(error, 'ENOENT', 'ENOTDIR')) return undefined;
    throw error;
  }
}

/** False for a copy, as from a backup, whose old files would pass for edits. Some disks change inodes, and `chown` a ctime. */
export function isSameMarker(a: Omit<Marker, 'key'>, b: Omit<Marker, 'key'> | undefined): boolean {
  return a.inode === b?.inode || a.ctime === b?.ctime;
}

/** Makes the folder too. */
export async function makeMarker(folder: string): Promise<Marker> {
  const marker = joinPath(folder, MARKER);
  await makeFolder(marker);
  fs.writeFileSync(joinPath(marker, '.gitignore'), '*\n');
  fs.writeFileSync(joinPath(marker, 'key'), randomBytes(KEY_BYTES), { mode: 0o600, flush: true });
  await syncFolder(marker);
  return readMarker(folder) as Marker;
}

export async function saveAgreement(
  state: SyncState,
  { key, ...marker }: Marker,
  agreement: Agreement,
): Promise<void> {
  const plain = serialize({ layout: LAYOUT, marker, ...agreement, tree: packTree(agreement.tree) });
  await state.write(await seal(nodePlatform, key, plain));
}

/** Undefined if there is none, and `other-folder` if there is one that does not belong to this marker. */
export async function loadAgreement(
  state: SyncState,
  found: Marker | undefined,
): Promise<Agreement | 'other-folder' | undefined> {
  const sealed = await state.read();
  if (!sealed) return undefined;
  const plain = found && (await unseal(nodePlatform, found.key, sealed));
  if (!plain) return 'other-folder';
  const { layout, marker, tree, ...rest } = deserialize(plain);
  if (layout !== LAYOUT) return undefined;
  return isSameMarker(marker, found) ? { ...rest, tree: unpackTree(tree) } : 'other-folder';
}
