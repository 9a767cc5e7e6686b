import type { NextStep } from '../next-step.ts';
import type { Journal, LocalState } from './local.ts';
import type { BlockCache, OfflineStorage } from './offline.ts';
import type { Platform } from './platform.ts';
import type { Store } from './store.ts';
import type { FormatVersion, Settings, Volume } from './volume.ts';

/** A password that is a well-formed recovery key is taken as one. */
export type Secret = { password: string } | { shareToken: string; password?: string };

export interface UnlockOptions {
  /** `nodePlatform` or `webPlatform`. */
  platform: Platform;
  /** The format to look for, where one password opens both, or to create. Native comes first by default. */
  format?: 'native' | 'classic';
  /** Without it nothing is remembered, a rollback goes unnoticed, and `commit` waits until it is listed. */
  local?: LocalState;
  /** Shown in versions and in the names of conflict copies. Empty or absent for none. Format 1 ignores it. */
  deviceName?: string;
  /** Told of anything that the user should know and that is no error. */
  onWarning?: (message: string, next?: NextStep) => void;
  onStep?: (step: 'listing' | 'deriving' | 'opening') => void;
  /**
   * Awaited after each listing of the store once a native volume is open. What it throws fails the call that
   * listed. If it changes the members in the store's traits, the store is listed again.
   */
  afterListing?: () => Promise<void>;
}

export interface OpenOptions {
  readOnly?: boolean;
  /** Makes `sync` local, and lets writes go on while the store is away. */
  journal?: Journal;
  /** The most that may wait in the journal. 4 GiB by default. */
  journalBytes?: number;
  /** How long a write waits for the index of stored blocks, before it stores what may be a duplicate. No limit by default. */
  indexPatienceMs?: number;
  /** Memory for cached images and blocks. 128 MiB by default. */
  cacheBytes?: number;
  /** Holds the blocks that are read and written, across processes. */
  blockCache?: BlockCache;
  /** Gives the volume its `offline`. */
  offline?: OfflineStorage;
  /** The blocks that this device's mounts hold of a volume, if any. Only `recover` reads them. */
  borrow?: (volumeId: string) => Promise<BlockCache | undefined>;
  /** Go on from an older state than this machine has seen, in place of throwing `rolled-back`. */
  acceptRollback?: boolean;
  /** Open the newest state even if images that it needs are absent, as `check` and `repair` must. */
  salvage?: boolean;
}

export interface CreateOptions extends UnlockOptions, OpenOptions {
  settings?: Partial<Settings>;
  /** 2 by default. The first release of FFS can use only 1. */
  formatVersion?: FormatVersion;
  /** Choose a random salt, although the store's images have one. Unlocking then tries both. */
  newSalt?: boolean;
  /** Choose a salt by which a photo host's store knows to keep the volume's images private. */
  private?: boolean;
  /** Told when the new volume takes the salt of images that are in the store, and of how many. A warning by default. */
  onJoinSalt?: (salt: string, images: number) => void;
  /** Ends the wait for a host to list its test image. */
  signal?: AbortSignal;
}

/** A volume that has been found and whose key is known, before anything else is read. */
export interface Unlocked {
  readonly format: Volume['format'];
  /** The same as the volume's. */
  readonly id: string;
  /** What `Upkeep.writeNote` last stored. It is on every member of a pool, so one member leads to the rest. */
  readNote(skippedNewest?: number): Promise<Uint8Array | undefined>;
  /** The ids of the newest note's images in the last listing. Each member of a pool is given one of its own. */
  noteIds?(): string[];
  /** Leaves each member of the note's pool one of those images. */
  trimNotes?(): Promise<void>;
  /** False where the last listing showed only key images and notes, as in a store that is joining a pool. */
  hasCommits?(): boolean;
  open(options?: OpenOptions): Promise<Volume>;
}

/** An offline copy that a secret opens. */
export interface FoundCopy {
  facts: Uint8Array;
  /** The volume opens as it was last seen, and asks nothing of the store until it is refreshed. */
  unlock(store: Store, options: UnlockOptions): Unlocked;
}
