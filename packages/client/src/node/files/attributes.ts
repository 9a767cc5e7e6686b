import fs from 'node:fs';
import { hasErrno } from '@ffs/machine';
import type { LocalAttributes } from '../../transfer/local-files.ts';
import { exact } from './paths.ts';
import { type Place, systemCalls } from './system-calls.ts';

const SET_ID_BITS = 0o6000;
const { S_IWUSR } = fs.constants;

/**
 * A time as `fs.utimes` takes it. Node reads a negative number as "now" but takes a string as it is.
 * It cuts to microseconds, so half of one is added to make up for rounding.
 */
function utimeOf(milliseconds: number): string {
  return String((milliseconds + Math.sign(milliseconds) * 0.0005) / 1000);
}

/** Undefined where the disk or the system has none. */
export function readExtendedAttributes(place: Place): Map<string, Uint8Array> | undefined {
  const system = systemCalls();
  try {
    return (
      system && new Map(system.attributeNames(place).map((name) => [name, system.attribute(place, name)]))
    );
  } catch (error) {
    if (hasErrno(error, 'ENOTSUP', 'ENOSYS')) return undefined;
    throw error;
  }
}

/** False if the system refuses it. `EINVAL` is a container's answer to an id that it does not map. */
function setOwner(place: Place, { owner, onNotKept }: LocalAttributes): boolean {
  if (!owner) return true;
  try {
    if (typeof place === 'number') fs.fchownSync(place, owner.uid, owner.gid);
    else fs.lchownSync(exact(place), owner.uid, owner.gid);
    return true;
  } catch (error) {
    if (!hasErrno(error, 'EPERM', 'EINVAL', 'ENOTSUP', 'ENOSYS')) throw error;
    onNotKept('owner');
    return false;
  }
}

/** False on disks without modes, such as FAT. The content matters more. */
function setMode(place: Place, mode: number): boolean {
  try {
    if (typeof place === 'number') fs.fchmodSync(place, mode);
    else systemCalls()?.setMode(place, mode);
    return true;
  } catch (error) {
    if (!hasErrno(error, 'EPERM', 'ENOTSUP', 'ENOSYS')) throw error;
    return false;
  }
}

function setExtendedAttributes(place: Place, { extendedChanges, onNotKept }: LocalAttributes): void {
  if (!extendedChanges) return;
  const found = readExtendedAttributes(place);
  const changes = extendedChanges(found ?? new Map());
  if (changes.length === 0) return;
  // `user.*` can be set only with the right to write, which an access list may take away: so those go last.
  if (typeof place === 'number') setMode(place, fs.fstatSync(place).mode | S_IWUSR);
  changes.sort(([a], [b]) => +a.startsWith('system.') - +b.startsWith('system.'));
  let hasAll = found !== undefined;
  for (const [name, value] of changes) {
    try {
      systemCalls()?.setAttribute(place, name, value);
    } catch {
      hasAll = false;
    }
  }
  if (!hasAll) onNotKept('attributes');
}

/** The owner comes first, since a change of owner clears set-id bits and capabilities. */
export function applyAttributes(place: Place, attributes: LocalAttributes): void {
  const { mode, atime, mtime } = attributes;
  const hasOwner = setOwner(place, attributes);
  setExtendedAttributes(place, attributes);
  if (mode !== undefined && !setMode(place, hasOwner ? mode : mode & ~SET_ID_BITS))
    attributes.onNotKept('mode');
  if (typeof place === 'number') fs.futimesSync(place, utimeOf(atime), utimeOf(mtime));
  else fs.lutimesSync(exact(place), utimeOf(atime), utimeOf(mtime));
}
