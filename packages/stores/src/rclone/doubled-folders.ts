import { FfsError } from '@ffs/core';
import type { RcloneClient } from './client.ts';

type Entries = { Name: string; IsDir: boolean; ID?: string }[] | undefined;

/** Up to the colon where the path begins. Quoted options may hold colons, and so may the path. */
const REMOTE_NAME = /^:?(?:[^:'"]|'[^']*'|"[^"]*")*:/;

/**
 * Google Drive allows two folders of one name, and makes the second when rclone repeats a request whose reply was lost.
 * rclone then takes either for that name, so what one command stores the next may not see.
 */
export function refuseDoubledFolder(address: string, entries: Entries, name: string): void {
  const named = (entries ?? []).filter(({ Name, IsDir }) => IsDir && Name === name);
  // A shortcut's ID is that of its target, a tab, and its own.
  if (new Set(named.map(({ ID }, index) => ID?.split('\t')[0] ?? index)).size < 2) return;
  throw new FfsError(
    'unreachable',
    `The host of ${address} has two folders named ${JSON.stringify(name)}, and rclone may take either. At the host, move what they hold into one, and remove the other.`,
  );
}

/** Looks at each folder in the path of `remote`. */
export async function refuseDoubledPath(rclone: RcloneClient, address: string, remote: string) {
  const root = REMOTE_NAME.exec(remote)?.[0];
  if (!root) return;
  for (const { 0: name, index } of remote.slice(root.length).matchAll(/[^/]+/g)) {
    const fs = remote.slice(0, root.length + index);
    const parameters = { fs, remote: '', opt: { dirsOnly: true, noMimeType: true } };
    refuseDoubledFolder(address, (await rclone.call('operations/list', parameters))?.list as Entries, name);
  }
}
