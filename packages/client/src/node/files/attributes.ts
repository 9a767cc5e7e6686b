import fs from 'node:fs';
import { onWindows } from '@ffs/core/disk';
import { hasErrno } from '@ffs/machine';
import type { LocalExtendedAttributes } from '../../transfer/extended-attributes.ts';
import type { LocalAttributes } from '../../transfer/local-files.ts';
import { exact } from './paths.ts';
import { type Place, systemCalls } from './system-calls.ts';

const SET_ID_BITS = 0o6000;
const COARSEST_TIME_MS = 2000;
const { S_IWUSR } = fs.constants;

/**
 * A time as `fs.utimes` takes it. Node reads a negative number as "now" but takes a string as it is.
 * It cuts to microseconds, so half of one is added to make up for rounding.
 */
function utimeOf(milliseconds: number): string {
  return String((milliseconds + Math.sign(milliseconds) * 0.0005) / 1000);
}

/** Undefined where the disk or the system has none. */
export function readExtendedAttributes(place: Place): LocalExtendedAttributes | undefined {
  const system = systemCalls();
  if (!system) return undefined;
  const found = new Map<string, Uint8Array | Error>();
  try {
    for (const name of system.attributeNames(place)) {
      try {
        found.set(name, system.attribute(place, name));
      } catch (error) {
        // It may have been removed since it was listed.
        if (!hasErrno(error, 'ENODATA')) found.set(name, error as Error);
      }
    }
    return found;
  } catch (error) {
    if (hasErrno(error, 'ENOTSUP', 'ENOSYS')) return undefined;
    throw error;
  }
}

/** Disks refuse attributes with all kinds of errors, and none of them is a reason to give up the contents. */
function succeeds(change: () => unknown): boolean {
  try {
    return change() !== false;
  } catch (error) {
    if (error instanceof Error && 'syscall' in error) return false;
    throw error;
  }
}

function setOwner(place: Place, { uid, gid }: { uid: number; gid: number }): boolean {
  if (typeof place === 'number') fs.fchownSync(place, uid, gid);
  else fs.lchownSync(exact(place), uid, gid);
  // There these calls do nothing.
  return !onWindows;
}

/** False if this system has no call for it. */
function setMode(place: Place, mode: number): boolean {
  if (onWindows) {
    const stat = typeof place === 'number' ? fs.fstatSync(place) : fs.lstatSync(exact(place));
    // It keeps only this bit. A read-only folder takes new files all the same, and cannot be removed.
    if (!stat.isFile() || !((stat.mode ^ mode) & S_IWUSR)) return true;
  }
  if (typeof place === 'number') fs.fchmodSync(place, mode);
  else if (onWindows) fs.chmodSync(exact(place), mode);
  else systemCalls()?.setMode(place, mode);
  return typeof place === 'number' || onWindows || systemCalls() !== undefined;
}

function setTimes(place: Place, { atime, mtime }: LocalAttributes): void {
  if (typeof place === 'number') fs.futimesSync(place, utimeOf(atime), utimeOf(mtime));
  else fs.lutimesSync(exact(place), utimeOf(atime), utimeOf(mtime));
}

/** False unless it has made all the changes. */
function setExtendedAttributes(place: Place, { extendedChanges }: LocalAttributes): boolean {
  if (!extendedChanges) return true;
  const found = readExtendedAttributes(place);
  const changes = extendedChanges(found ?? new Map());
  if (changes.length === 0) return true;
  if (!found) return false;
  // `user.*` can be set only with the right to write, which an access list may take away: so those go last.
  if (typeof place === 'number') succeeds(() => setMode(place, fs.fstatSync(place).mode | S_IWUSR));
  changes.sort(([a], [b]) => +a.startsWith('system.') - +b.startsWith('system.'));
  return changes
    .map(([name, value]) => succeeds(() => systemCalls()?.setAttribute(place, name, value)))
    .every(Boolean);
}

/** Given a later stat, it tells of what the disk has accepted and not kept, as FAT and many network disks do. */
export type Confirmation = (later: fs.Stats) => void;

/** The owner comes first, since a change of owner clears set-id bits and capabilities. */
export function applyAttributes(place: Place, attributes: LocalAttributes): Confirmation {
  const { owner, mtime, onNotKept } = attributes;
  const hasOwner = !owner || succeeds(() => setOwner(place, owner));
  if (!succeeds(() => setExtendedAttributes(place, attributes))) onNotKept('attributes');
  const mode = attributes.mode && attributes.mode & ~(hasOwner ? 0 : SET_ID_BITS);
  const hasMode = mode === undefined || succeeds(() => setMode(place, mode));
  const hasTime = succeeds(() => setTimes(place, attributes));
  return (later) => {
    if (!hasOwner || (owner && (later.uid !== owner.uid || later.gid !== owner.gid))) onNotKept('owner');
    if (!hasMode || (mode !== undefined && !onWindows && (later.mode & 0o7777) !== mode)) onNotKept('mode');
    if (!hasTime || Math.abs(later.mtimeMs - mtime) > COARSEST_TIME_MS) onNotKept('time');
  };
}
