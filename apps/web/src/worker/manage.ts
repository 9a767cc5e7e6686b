import { type Deleted, hasCode, type RepairReport, type Store, type Upkeep, type Volume } from '@ffs/core';
import { filesAt, toEntry } from './browse.ts';
import { conflictAt } from './conflicts.ts';
import { partOf } from './parts.ts';
import { changesSince, requireState, restorePlan } from './past.ts';
import { throttled } from './rpc.ts';
import { stampsOf } from './steps/shown.ts';
import type { Entry, Place, Progress } from './types.ts';

/** As it last was, in the state that `at` names. */
export type DeletedEntry = Entry & {
  row: Deleted;
  /** How many of the newest versions are kept whatever their age. */
  newestKept: number;
};

export interface FileImages {
  labels: string[];
  size: number;
  availability: 'stored' | 'rebuildable' | 'lost';
}

export type SettingsChange = Parameters<Upkeep['configure']>[0];

export type Losses = Pick<RepairReport, 'lostFiles' | 'lostChanges' | 'problems'>;

export interface Collection {
  /** The versions that the user has agreed to drop. More may have expired since. */
  onlyVersions: string[];
  graceMs?: number;
  /** What to take out of the history in the same commit, which works in a full store too. */
  deleteForGood?: Deleted[];
}

type OnProgress = (progress: Progress) => void;

const unlessDamaged = <Value>(reading: Promise<Value>) =>
  reading.catch((error) => (hasCode(error, 'damaged') ? undefined : Promise.reject(error)));

/** History, shares, keys and health: calls that mostly pass straight to the core. */
export function managing(volume: Volume, store: Store) {
  const part = <Name extends Parameters<typeof partOf>[1]>(name: Name) => partOf(volume, name);
  const task = (onProgress: OnProgress, signal: AbortSignal) => ({
    onProgress: throttled(onProgress),
    signal,
  });
  /** Until it has, a session that the recovery key opened replaces every password in a change. */
  let hasHadOwnPassword = false;

  return {
    refresh: () => volume.refresh(),
    behind: () => volume.behind,

    log: () => part('history').log(),
    async versionsOf(path: string) {
      const states = await part('history').log(path, { followRenames: true });
      return states.map(({ stat, ...state }) => ({
        ...state,
        entry: stat && toEntry(stat, { path: state.path ?? path, at: state.name }),
      }));
    },
    changesSince: (moment: string, signal: AbortSignal) => changesSince(part('history'), moment, signal),
    /** Damage can keep the two from being compared, and must not keep the past from being restored. */
    restorePlan: (moment: string, items: { path: string; from?: string }[], signal: AbortSignal) =>
      unlessDamaged(restorePlan(volume, moment, items, signal)),
    async deleted(signal: AbortSignal): Promise<DeletedEntry[]> {
      const all = await part('history').deleted({ signal });
      const newestKept = volume.upkeep?.settings().retention.last ?? 0;
      return all.map((row) => ({
        ...toEntry(row.stat, { path: row.path, at: row.moment }),
        row,
        newestKept,
      }));
    },
    async deleteSnapshot(name: string, time: number) {
      await requireState(part('history'), name, time);
      await part('history').deleteSnapshot(name);
    },
    /** What is damaged cannot be looked through, and may still be deleted or replaced. */
    stamps: (paths: string[]) => unlessDamaged(stampsOf(volume, paths)),

    shares: () => part('shares').list(),
    revokeShare: (id: string) => part('shares').revoke(id),

    recoveryKey: () => part('keys').recoveryKey(),
    async passwords() {
      const passwords = await part('keys').passwords();
      hasHadOwnPassword ||= passwords.some(({ current }) => current);
      return { passwords, hasHadOwnPassword };
    },
    addPassword: (password: string, signal: AbortSignal) => part('keys').addPassword(password, { signal }),
    removePassword: (id: string) => part('keys').removePassword(id),
    changePassword: (password: string, signal?: AbortSignal) =>
      part('keys').changePassword(password, { signal }),

    status: () => volume.status(),
    space: () => store.space(),
    conflict: (path: string) => conflictAt(volume, path),
    usage: (signal: AbortSignal) => part('upkeep').space({ signal }),
    settings: () => part('upkeep').settings(),
    formatVersion: () => volume.formatVersion,
    upgrade: () => part('upkeep').upgrade(),
    configure: (settings: SettingsChange) => part('upkeep').configure(settings),
    check: (readData: boolean, onProgress: OnProgress, signal: AbortSignal) =>
      volume.check({ readData, ...task(onProgress, signal) }),
    /** With `givenUp`, the losses that the user was shown, it goes on without what is lost. */
    repair: (givenUp: Losses | undefined, onProgress: OnProgress, signal: AbortSignal) =>
      part('upkeep').repair({
        acceptLoss: givenUp !== undefined,
        only: givenUp,
        ...task(onProgress, signal),
      }),
    /** The versions that a collection would drop. */
    expiredVersions: async () => (await part('upkeep').collect({ dryRun: true }))?.droppedVersions ?? [],

    async imagesOf({ path, at }: Place): Promise<FileImages> {
      const files = await filesAt(volume, at);
      const [held, stat, images] = await Promise.all([
        files.imagesOf(path),
        files.stat(path),
        volume.images(),
      ]);
      const listed = new Set(images.map(({ label }) => label));
      const labels = held.filter((label) => listed.has(label));
      // A classic volume has no redundancy, and names a file's images whether or not they are there.
      const availability =
        (await files.availabilityOf?.(path)) ?? (labels.length < held.length ? 'lost' : 'stored');
      return { labels, size: stat?.size ?? 0, availability };
    },
    images: () => volume.images(),
    async image(locator: string, signal: AbortSignal): Promise<Blob> {
      const { bytes } = await store.get(locator, undefined, signal);
      return new Blob([bytes as Uint8Array<ArrayBuffer>], { type: 'image/png' });
    },
  };
}
