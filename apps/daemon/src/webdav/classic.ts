// A classic volume catches up only as it makes a change, after all checks, and has no history to undo that.

import { refusal, type Stat } from '@ffs/core';
import type { Request } from 'express';
import { versionsIn } from './changes.ts';
import type { Disk } from './disk.ts';
import { etagOf } from './etag.ts';

type Find = (url: string) => Promise<{ path: string; stat: Stat | undefined }>;

/** Comes before the checks of a request. */
export async function catchUp(
  disk: Disk,
  { method, headers, originalUrl }: Request,
  find: Find,
): Promise<unknown> {
  const { volume, writable } = disk;
  if (!writable || volume.format !== 'classic') return;
  if (['MKCOL', 'PROPPATCH'].includes(method)) return volume.refresh();
  if (!['PROPFIND', 'PUT', 'DELETE', 'MOVE', 'COPY'].includes(method)) return;
  const target = (['MOVE', 'COPY'].includes(method) && headers.destination) || originalUrl;
  const { path, stat } = await find(String(target));

  if (method === 'PROPFIND') {
    if (stat?.kind !== 'directory' || headers.depth === '0') return;
    for await (const _entry of volume.list(path)) return;
    // WebDAV has no rmdir, so a client deletes a folder, with all that it holds, if it looks empty.
    return volume.refresh();
  }
  return catchUpSparing(disk, path);
}

/** Comes before the last checks of an upload. Otherwise a poll that is under way could bring in an edit after them. */
export async function catchUpAfterUpload(disk: Disk, path: string): Promise<void> {
  // A native volume keeps both versions by itself. Here the next try does.
  if (disk.volume.format === 'classic' && (await catchUpSparing(disk, path)))
    throw refusal('EBUSY', path, 'another device has written it during the upload. Save it again');
}

/**
 * Catches up, and refuses to destroy what that brings to light at `path`, which no client can have seen.
 * For an edit under a lock it gives true instead, since a request begins by keeping that as a conflict copy.
 */
async function catchUpSparing({ volume, locks }: Disk, path: string): Promise<boolean> {
  const versionsOf = async (found: Stat | undefined) =>
    found?.kind === 'directory' ? versionsIn(volume, path) : found ? [etagOf(found)] : [];
  const known = new Set(await versionsOf(await volume.stat(path)));
  await volume.refresh();
  const now = await volume.stat(path);
  if (now && locks.isUnseen(path, now)) return true;
  if ((await versionsOf(now)).some((etag) => !known.has(etag)))
    throw refusal('EBUSY', path, 'another program has just written there. Look at it, and try again');
  return false;
}
