// What the changes share. None may destroy what its client has not seen, or be acknowledged unless it lasts.

import { randomBytes } from 'node:crypto';
import { posix } from 'node:path';
import { conflictNameFor, FfsError, isWellFormed, joinPath, type Stat, type Volume } from '@ffs/core';
import { type Disk, isServed } from './disk.ts';
import { etagOf } from './etag.ts';
import { ForbiddenError, ServiceUnavailableError } from './library.ts';

export async function makeDurable({ volume }: Disk): Promise<void> {
  await volume.sync();
  // A long request may end after a rekey has taken over the journal, which nobody then reads again.
  if (volume.halt) throw new ServiceUnavailableError(volume.halt.message);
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
export async function keepUnseenEdit({ volume, locks }: Disk, path: string): Promise<void> {
  const stat = locks.over(path).length > 0 ? await volume.stat(path) : undefined;
  if (!stat || !locks.isUnseen(path, stat)) return;
  const kept = joinPath(posix.dirname(path), conflictNameFor(posix.basename(path), etagOf(stat), stat));
  await copy(volume, path, stat, kept, false);
  locks.see(kept, await volume.stat(kept));
  locks.see(path, stat);
}

/** The ETags of a folder's files, at any depth. */
export async function versionsIn(volume: Volume, folder: string, etags: string[] = []): Promise<string[]> {
  for await (const entry of volume.list(folder)) {
    if (entry.kind === 'directory') await versionsIn(volume, joinPath(folder, entry.name), etags);
    else etags.push(etagOf(entry));
  }
  return etags;
}

/** A client deletes a folder once it looks empty, or once it has copied all that it shows. */
export async function requireAllShown(disk: Disk, folder: string): Promise<void> {
  for await (const entry of disk.volume.list(folder)) {
    const path = joinPath(folder, entry.name);
    if (!isServed(entry) || !isWellFormed(entry.name)) {
      const message = `${path} cannot be shown over WebDAV, so its folder stays. Remove it with "ffs rm".`;
      disk.onError(new FfsError('ENOTEMPTY', message, { path }));
      throw new ForbiddenError(message);
    }
    // A conflict copy would go with the folder.
    if (disk.locks.isUnseen(path, entry)) {
      const message = `Another device wrote ${path} while it was locked, so its folder stays. Look at it, and unlock it.`;
      disk.onError(new FfsError('ENOTEMPTY', message, { path }));
      throw new ForbiddenError(message);
    }
    if (entry.kind === 'directory') await requireAllShown(disk, path);
  }
}
