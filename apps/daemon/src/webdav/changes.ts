// What the changes share. None may destroy what its client has not seen, or be acknowledged unless it lasts.

import { randomBytes } from 'node:crypto';
import { posix } from 'node:path';
import { conflictNameFor, type DirectoryEntry, FfsError, joinPath, type Stat, type Volume } from '@ffs/core';
import { type Disk, isShown } from './disk.ts';
import { etagOf } from './etag.ts';
import { ForbiddenError } from './library.ts';

export async function makeDurable({ volume, unsaved }: Disk): Promise<void> {
  const covered = [...unsaved];
  await volume.sync();
  // A long request may end after a rekey has taken over the journal, which nobody then reads again.
  if (volume.halt) throw volume.halt;
  for (const upload of covered) unsaved.delete(upload);
}

/** Makes what a request has put at `path` last. `note` is told of it first, since saving may fail. */
export async function saveMade(disk: Disk, path: string, note?: (made: Stat) => void): Promise<void> {
  const made = await disk.volume.stat(path);
  if (made) disk.unsaved.add(made);
  if (made) note?.(made);
  await makeDurable(disk);
}

/** After a failed upload a client looks again. If it sees its file, it reports success, and may delete its own. */
export async function requireSaved(disk: Disk, { id }: Stat): Promise<void> {
  for (const upload of disk.unsaved) if (upload.id === id) return makeDurable(disk);
}

/** A passing name in the folder of `path`. */
export const beside = (path: string, kind: 'copy' | 'old') =>
  joinPath(posix.dirname(path), `.ffs-${kind}-${randomBytes(8).toString('hex')}`);

export async function copy(
  volume: Volume,
  from: string,
  stat: Stat,
  to: string,
  deep: boolean,
): Promise<void> {
  const { mode, uid, gid, mtime, atime, size, media } = stat;
  const attributes = { mode, uid, gid, mtime, atime };
  if (stat.kind === 'directory') {
    await volume.mkdir(to, attributes);
    for await (const entry of deep ? volume.list(from) : [])
      await copy(volume, joinPath(from, entry.name), entry, joinPath(to, entry.name), deep);
  } else if (stat.target !== undefined) await volume.symlink(to, stat.target, attributes);
  else if (stat.special) await volume.makeSpecial?.(to, stat.special, attributes);
  else {
    const thumbnail = stat.hasThumbnail ? await volume.thumbnail(from) : undefined;
    await volume.writeFile(to, volume.read(from), { ...attributes, sizeHint: size, thumbnail, media });
  }
  for (const [name, value] of stat.hasExtendedAttributes ? await volume.extendedAttributes(from) : [])
    await volume.setExtendedAttribute(to, name, value);
}

/** Before a file is changed: if another device has edited it since it was locked, that version stays beside it. */
export async function keepUnseenEdit(disk: Disk, path: string): Promise<void> {
  const { volume, locks } = disk;
  const stat = locks.watching(path).length > 0 ? await volume.stat(path) : undefined;
  if (!stat || !locks.isUnseen(path, stat)) return;
  const kept = joinPath(posix.dirname(path), conflictNameFor(posix.basename(path), etagOf(stat), stat));
  await copy(volume, path, stat, kept, false);
  const made = await volume.stat(kept);
  if (made) locks.unlistedCopies.add(made.id);
  locks.see(kept, made);
  locks.see(path, stat);
  // A long copy leaves time for another edit.
  await keepUnseenEdit(disk, path);
}

/** The ETags of a folder's files, at any depth. */
export async function versionsIn(volume: Volume, folder: string, etags: string[] = []): Promise<string[]> {
  for await (const entry of volume.list(folder)) {
    if (entry.kind === 'directory') await versionsIn(volume, joinPath(folder, entry.name), etags);
    else etags.push(etagOf(entry));
  }
  return etags;
}

/** Says why an entry, at any depth, keeps its folder in place. */
type Objection = (path: string, entry: DirectoryEntry) => string | false;

async function requireNone(disk: Disk, folder: string, objections: Objection[]): Promise<void> {
  for await (const entry of disk.volume.list(folder)) {
    const path = joinPath(folder, entry.name);
    const message = objections.map((objection) => objection(path, entry)).find(Boolean);
    if (message) {
      disk.onError(new FfsError('ENOTEMPTY', message, { path }));
      throw new ForbiddenError(message);
    }
    if (entry.kind === 'directory') await requireNone(disk, path, objections);
  }
}

/** A conflict copy would go with the folder. */
const unseenEdit =
  ({ locks }: Disk): Objection =>
  (path, entry) =>
    locks.isUnseen(path, entry) &&
    `Another device wrote ${path} while it was locked, so its folder stays. Look at it, and unlock it.`;

/** A client deletes a folder once it looks empty, or once it has copied all that it shows. */
export function requireAllShown(disk: Disk, folder: string): Promise<void> {
  return requireNone(disk, folder, [
    (path, entry) =>
      !isShown(entry) && `${path} cannot be shown over WebDAV, so its folder stays. Remove it with "ffs rm".`,
    (path, { id }) =>
      disk.locks.unlistedCopies.has(id) &&
      `${path} holds another device's edit, so its folder stays. Open the folder again, and look at it.`,
    unseenEdit(disk),
  ]);
}

/** A folder that is moved leaves its locks behind, and only they know what is unseen. */
export async function requireNoUnseenEdit(disk: Disk, folder: string): Promise<void> {
  const isLocked = disk.locks.over(folder).length + disk.locks.within(folder).length > 0;
  if (isLocked) await requireNone(disk, folder, [unseenEdit(disk)]);
}
