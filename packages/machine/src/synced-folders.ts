import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Standing } from '@ffs/core';
import { opaqueName, stateDirectory } from './directories.ts';
import { readIfPresent, unlessMissing, writePrivateFile } from './private-files.ts';

const RECORD_NAME = /^[0-9a-f]{32}$/;

/** What the last sync of a folder found. It is not sealed, so that it can be shown with no store and no password. */
export interface SyncedFolder extends Standing {
  /** Its real, absolute path. The paths in the standing are relative to it. */
  folder: string;
  store: string;
  volumeId: string;
  /** The path in the volume that it agrees with. */
  path: string;
  checkedAt: number;
  /** Its disk keeps no change time, so more may wait than a scan shows. */
  mayHideEdits?: true;
}

const recordsFolder = () => join(stateDirectory(), 'folders');

export function saveSyncedFolder(record: SyncedFolder): Promise<void> {
  return writePrivateFile(join(recordsFolder(), opaqueName(record.folder)), JSON.stringify(record));
}

export async function listSyncedFolders(): Promise<SyncedFolder[]> {
  const names = (await readdir(recordsFolder()).catch(unlessMissing)) ?? [];
  const read = async (name: string): Promise<SyncedFolder> =>
    JSON.parse(`${await readIfPresent(join(recordsFolder(), name))}`);
  // The next sync replaces a record that cannot be read.
  const records = await Promise.allSettled(names.filter((name) => RECORD_NAME.test(name)).map(read));
  return records.flatMap((record) => (record.status === 'fulfilled' ? record.value : []));
}
