// A classic volume catches up only as it makes a change, after all checks, and has no history to undo that.

import type { VolumeAdapter } from './adapter.ts';
import { catchUpSparing } from './changes.ts';

/** Comes before the checks of a request. */
export async function catchUp(adapter: VolumeAdapter): Promise<unknown> {
  const { volume } = adapter.disk;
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
  return catchUpSparing(adapter.disk, path);
}
