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
const GENERATION = `${MARKER}/generation`;

export interface Agreement {
  volumeId: string;
  path: string;
  /** The state of the volume that `tree` builds on. */
  heads: string[];
  /** The volume's `losses`, as far as the folder has made them good. */
  losses?: { suspected: string; accepted: string };
  rules: SyncRules;
  /** The whole paths that were left out as FFS's own. */
  ownFolders: string[];
  tree: Agreed;
}

export interface Marker {
  key: Buffer;
  inode: string;
  ctime: number;
  /** Goes up with each agreement, so a backup has a lower one, even if it is restored into the same inodes. */
  generation: number;
}

function readGeneration(folder: string): number {
  const path = joinPath(folder, GENERATION);
  return (fs.existsSync(path) && Number(fs.readFileSync(path, 'utf8'))) || 0;
}

/** In place and at one length, so that neither a kill nor a full disk leaves a lower one. */
function writeGeneration(folder: string, generation: number): void {
  const flag = fs.constants.O_WRONLY | fs.constants.O_CREAT;
  const descriptor = fs.openSync(joinPath(folder, GENERATION), flag, 0o600);
  try {
    fs.writeFileSync(descriptor, String(generation).padStart(16, '0'));
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

export function readMarker(folder: string): Marker | undefined {
  const path = joinPath(folder, `${MARKER}/key`);
  try {
    const [key, { ino, birthtimeMs, ctimeMs }] = [fs.readFileSync(path), fs.statSync(path)];
    if (key.length !== KEY_BYTES) return undefined;
    return { key, inode: `${ino}:${birthtimeMs}`, ctime: ctimeMs, generation: readGeneration(folder) };
  } catch (error) {
    if (hasErrno(error, 'ENOENT', 'ENOTDIR')) return undefined;
    throw error;
  }
}

/** False for a copy, as from a backup, whose old files would pass for edits. Some disks change inodes, and `chown` a ctime. */
export function isSameMarker(known: Omit<Marker, 'key'>, found: Marker | undefined): boolean {
  if (!found || found.generation < known.generation) return false;
  return known.inode === found.inode || known.ctime === found.ctime;
}

/** Makes the folder too. */
export async function makeMarker(folder: string): Promise<Marker> {
  const marker = joinPath(folder, MARKER);
  await makeFolder(marker);
  fs.writeFileSync(joinPath(marker, '.gitignore'), '*\n');
  fs.writeFileSync(joinPath(marker, 'key'), randomBytes(KEY_BYTES), { mode: 0o600, flush: true });
  writeGeneration(folder, 0);
  await syncFolder(marker);
  return readMarker(folder) as Marker;
}

export async function saveAgreement(
  state: SyncState,
  folder: string,
  current: Marker,
  agreement: Agreement,
): Promise<void> {
  // A folder that has gone or been restored meanwhile keeps its number, and is asked about by the next sync.
  if (isSameMarker(current, readMarker(folder))) writeGeneration(folder, current.generation + 1);
  current.generation++;
  const { key, ...marker } = current;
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
