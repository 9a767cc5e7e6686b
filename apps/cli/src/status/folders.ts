import { existsSync } from 'node:fs';
import { scanSyncedFolder } from '@ffs/client/node';
import { listSyncedFolders, type SyncedFolder } from '@ffs/machine';
import { describeError } from '../frame/exit.ts';
import { formatCount } from '../frame/units.ts';

export const MOST_PATHS = 1000;

const NOT_THERE = 'The folder or its marker is not there. Check that its disk is mounted.';

/** The record of a folder's last sync, with what waits there now, or else a failure that says why that is not known. */
export async function scanned(record: SyncedFolder): Promise<SyncedFolder> {
  const scan = await scanSyncedFolder(record.folder).catch(describeError);
  if (typeof scan !== 'object') return { ...record, failure: scan ?? NOT_THERE };
  // A file that could not be fetched leaves no trace in the folder.
  const failed =
    record.waitingCount > 0 ? `${formatCount(record.waitingCount, 'path')} could not be synced.` : undefined;
  return {
    ...record,
    failure: record.failure ?? failed,
    waiting: scan.waiting.slice(0, MOST_PATHS),
    waitingCount: scan.waiting.length,
    mayHideEdits: scan.mayHideEdits,
    conflicts: scan.conflicts.slice(0, MOST_PATHS),
  };
}

/** Leaves out the folders that have been removed. */
export function scanAll(records: SyncedFolder[]): Promise<SyncedFolder[]> {
  return Promise.all(records.filter(({ folder }) => existsSync(folder)).map(scanned));
}

export async function foldersOf(volumeId: string): Promise<SyncedFolder[]> {
  return scanAll((await listSyncedFolders()).filter((folder) => folder.volumeId === volumeId));
}
