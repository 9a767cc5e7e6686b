import { scanSyncedFolder } from '@ffs/client/node';
import { listSyncedFolders, type SyncedFolder } from '@ffs/machine';

export const MOST_PATHS = 1000;

/** The record of a folder's last sync, with what waits there now. Undefined if the folder or its marker is gone. */
export async function scanned(record: SyncedFolder): Promise<SyncedFolder | undefined> {
  const scan = await scanSyncedFolder(record.folder);
  return (
    scan && {
      ...record,
      waiting: scan.waiting.slice(0, MOST_PATHS),
      waitingCount: scan.waiting.length,
      conflicts: scan.conflicts.slice(0, MOST_PATHS),
    }
  );
}

export async function scanAll(records: SyncedFolder[]): Promise<SyncedFolder[]> {
  return (await Promise.all(records.map(scanned))).filter((folder) => folder !== undefined);
}

export async function foldersOf(volumeId: string): Promise<SyncedFolder[]> {
  return scanAll((await listSyncedFolders()).filter((folder) => folder.volumeId === volumeId));
}
