// A classic volume catches up only as it makes a change, after all checks, and has no history to undo that.

import { refusal, type Stat } from '@ffs/core';
import type { VolumeAdapter } from './adapter.ts';
import { versionsIn } from './changes.ts';
import { etagOf } from './etag.ts';

/** Catches up first, and refuses to destroy what that brings to light, which no client can have seen. */
export async function catchUp(adapter: VolumeAdapter): Promise<unknown> {
  const { volume, locks } = adapter.disk;
  const { method, headers, originalUrl } = adapter.request;
  if (['MKCOL', 'PROPPATCH'].includes(method)) return volume.refresh();
  if (!['PROPFIND', 'PUT', 'DELETE', 'MOVE', 'COPY'].includes(method)) return;
  const target = (['MOVE', 'COPY'].includes(method) && headers.destination) || originalUrl;
  const { path, stat } = await adapter.newResource(new URL(String(target), adapter.baseUrl));

  if (method === 'PROPFIND') {
    if (stat?.kind !== 'directory' || headers.depth === '0') return;
    for await (const _entry of volume.list(path)) return;
    // WebDAV has no rmdir, so a client deletes a folder, with all that it holds, if it looks empty.
    return volume.refresh();
  }

  const versionsOf = async (found: Stat | undefined) =>
    found?.kind === 'directory' ? versionsIn(volume, path) : found ? [etagOf(found)] : [];
  const known = new Set(await versionsOf(stat));
  await volume.refresh();
  const now = await adapter.statOf(path);
  // An edit under a lock is kept as a conflict copy.
  if (now && locks.isUnseen(path, now)) return;
  if ((await versionsOf(now)).some((etag) => !known.has(etag)))
    throw refusal('EBUSY', path, 'another program has just written there. Look at it, and try again');
}
