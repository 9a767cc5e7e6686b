import { FfsError, hasCode, type Volume } from '@ffs/core';
import { FileJournal } from './file-journal.ts';
import {
  adoptJournal,
  type FoundJournal,
  findJournals,
  journalBytes,
  journalKey,
  volumeKey,
} from './journal-folder.ts';
import { type LiveMount, mountsOf } from './mounts.ts';

export interface PendingWork {
  /** What waits in this machine's mounts and other journals. */
  pendingBytes: number;
  abandonedJournals: number;
  /** Held by a process that does not answer as a mount, such as one that is publishing them. */
  busyJournals: number;
  mounts: LiveMount[];
}

function journalsOf(volumeId: string, storeAddresses: string[]): Promise<FoundJournal[]> {
  return findJournals(storeAddresses.map((address) => journalKey(volumeId, address)));
}

/** What this machine holds of a volume that its store, known by any of these addresses, does not have yet. */
export async function pendingWork(volumeId: string, storeAddresses: string[]): Promise<PendingWork> {
  return workIn(await journalsOf(volumeId, storeAddresses));
}

async function workIn(journals: FoundJournal[]): Promise<PendingWork> {
  const sizesOf = async (some: FoundJournal[]) =>
    (await Promise.all(some.map(journalBytes))).filter((bytes) => bytes > 0);
  const abandoned = await sizesOf(journals.filter(isAbandoned));
  const answers = await Promise.all(journals.map((found) => mountsOf([found])));
  const busy = await sizesOf(journals.filter(({ isHeldHere }, i) => isHeldHere && answers[i].length === 0));
  const mounts = answers.flat();
  const sizes = [...abandoned, ...busy, ...mounts.map((mount) => mount.pendingBytes)];
  return {
    pendingBytes: sizes.reduce((sum, size) => sum + size, 0),
    abandonedJournals: abandoned.length,
    busyJournals: busy.length,
    mounts,
  };
}

/** Of any volume. */
export async function hasBusyJournals(): Promise<boolean> {
  return (await workIn(await findJournals())).busyJournals > 0;
}

/** Whether a mount that died left work on this volume under an address other than these. */
export async function hasWorkElsewhere(volumeId: string, storeAddresses: string[]): Promise<boolean> {
  const keys = storeAddresses.map((address) => journalKey(volumeId, address));
  for (const found of await findJournals([volumeKey(volumeId)])) {
    if (isAbandoned(found) && !keys.includes(found.key) && (await journalBytes(found)) > 0) return true;
  }
  return false;
}

/** Publishes and removes what mounts that died left of this volume, before a rekey too. A journal that fails stays. */
export async function publishDeadJournals(
  volume: Volume,
  storeAddresses: string[],
  onPublishing?: (bytes: number) => void,
): Promise<void> {
  const ids = [...(volume.formerIds ?? []), volume.id];
  const journals = await Promise.all(ids.map((id) => journalsOf(id, storeAddresses)));
  for (const found of journals.flat().filter(isAbandoned)) {
    const bytes = await journalBytes(found);
    const owned = await adoptJournal(found);
    if (!owned) continue;
    try {
      if (bytes > 0) {
        onPublishing?.(bytes);
        await volume.recover(owned.journal);
      }
    } catch (error) {
      await owned.release();
      if (!hasCode(error, 'damaged') || error.reason !== 'journal-incomplete') throw error;
      const wayOut = `To give up its changes, delete ${owned.journal.directory} (each try renames it).`;
      throw new FfsError(error.code, `${error.message} ${wayOut}`, { reason: error.reason, cause: error });
    }
    await owned.remove();
  }
}

/**
 * Shows what mounts that died left of this volume, without its store. A volume that takes changes makes them its
 * own. Any other only reads the journals, and leaves them for whoever can publish them.
 */
export async function takeOverDeadJournals(volume: Volume, storeAddresses: string[]): Promise<void> {
  const { offline, readOnly } = volume;
  if (!offline) return;
  const failures: unknown[] = [];
  for (const found of (await journalsOf(volume.id, storeAddresses)).filter(isAbandoned)) {
    const owned = readOnly ? undefined : await adoptJournal(found);
    if (!owned && !readOnly) continue;
    const journal = owned?.journal ?? new FileJournal(found.directory);
    try {
      await offline.takeOver(journal);
      await (owned?.remove() ?? journal.close());
    } catch (error) {
      failures.push(error);
      await (owned?.release() ?? journal.close());
    }
  }
  if (failures.length > 0) throw failures[0];
}

/** The journals of all volumes on this machine, but for empty ones that were abandoned. */
export async function listJournals(): Promise<{ live: boolean; bytes: number }[]> {
  const journals = await findJournals();
  const all = await Promise.all(
    journals.map(async (found) => ({ live: found.live, bytes: await journalBytes(found) })),
  );
  return all.filter(({ live, bytes }) => live || bytes > 0);
}

function isAbandoned(journal: FoundJournal): boolean {
  return !journal.live;
}
