import { isAbsolute } from 'node:path';
import { pendingWork } from '@ffs/machine';
import { membersOf } from '../pool/live-store.ts';
import type { Session } from '../session/session.ts';
import { nodeFiles } from './files/node-files.ts';

/** The ids of the folders that are the volume's store or a mount of it, which a put must leave out. */
export async function ownFoldersOf({ store, volume, found }: Session): Promise<string[]> {
  const { mounts } = await pendingWork(volume.id, found.addresses);
  const paths = [...membersOf(store).filter(isAbsolute), ...mounts.map(({ mountPoint }) => mountPoint)];
  const folders = await Promise.all(
    paths.map((path) => nodeFiles.stat(path, { follow: true }).catch(() => undefined)),
  );
  return folders.flatMap((folder) => folder?.id ?? []);
}
