import { createHash } from 'node:crypto';
import type { Stat } from '@ffs/core';

/** How the `origin` of an upload starts. */
export const ORIGIN = 'webdav ';

/** An upload's own note outlasts a new thumbnail or property, which clients would take for someone else's edit. */
export function etagOf({ id, origin, ctime, mtime, size }: Stat): string {
  const version = origin?.startsWith(ORIGIN) ? origin : `${ctime} ${mtime}`;
  return createHash('sha256').update(`${id} ${size} ${version}`).digest('hex').slice(0, 32);
}
