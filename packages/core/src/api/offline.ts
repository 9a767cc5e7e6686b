import type { Journal, LocalState } from './local.ts';

/** Sealed blocks on a disk, which may go at any time. Names are hex. No call fails: a failure is a miss. */
export interface BlockCache extends Omit<LocalState, 'names'> {
  has(name: string): boolean;
}

/** Where a device keeps the offline copies of one store's volumes. It only ever sees ciphertext. */
export interface OfflineStorage {
  records: LocalState;
  blocksOf(volumeId: string): LocalState;
}

export interface PinnedPath {
  path: string;
  /** Absent while nothing is at the path. */
  bytes?: number;
  /** Whether all of it can be read without the store. */
  complete: boolean;
}

/** Keeps on the device what opens a volume without its store: every folder, and the contents of pinned paths. */
export interface OfflineCopy {
  /** Brings the folders up to the commits that the volume shows. `facts` are sealed with them. */
  update(facts: Uint8Array): Promise<void>;
  /** Fetches what the pinned paths lack, or only this one. */
  fetchPinned(path?: string): Promise<void>;
  /** Whether enough may have gone out of use for `prune` to be worth a walk through the whole copy. */
  readonly isUntidy: boolean;
  /** Drops the blocks that the copy no longer needs. No other process or journal may build on them. */
  prune(): Promise<void>;
  pin(path: string): Promise<void>;
  /** Takes the pins at and below a path away, and gives them. */
  unpin(path: string): Promise<string[]>;
  pins(): Promise<PinnedPath[]>;
  /**
   * Shows what a dead process left in its journal, without the store. A volume that has a journal makes the
   * changes its own, and the caller then removes the old one.
   */
  takeOver(journal: Journal): Promise<void>;
}
