import { FfsError } from '@ffs/core';
import type { RcloneClient } from './client.ts';

type Entries = { Name: string; IsDir: boolean }[] | undefined;

/**
 * Google Drive allows two folders of one name, and makes the second when rclone repeats a request whose reply was lost.
 * rclone then takes either for that name, so what one command stores the next may not see.
 */
export function refuseDoubledFolder(address: string, entries: Entries, name: string): void {
  if ((entries ?? []).filter(({ Name, IsDir }) => IsDir && Name === name).length < 2) return;
  throw new FfsError(
    'unreachable',
    `The host of ${address} has two folders named ${JSON.stringify(name)}, and rclone may take either. At the host, move what they hold into one, and remove the other.`,
  );
}

/** Looks at each folder in the path of `remote`. */
export async function refuseDoubledPath(rclone: RcloneClient, address: string, remote: string) {
  const [, parent, name] = /^(.*[:/])([^:/]+)\/*$/.exec(remote) ?? [];
  if (!parent || !name) return;
  const parameters = { fs: parent, remote: '', opt: { dirsOnly: true, noMimeType: true } };
  refuseDoubledFolder(address, (await rclone.call('operations/list', parameters))?.list as Entries, name);
  await refuseDoubledPath(rclone, address, parent);
}
