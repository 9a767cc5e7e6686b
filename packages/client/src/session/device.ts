import type { LocalState, OpenOptions, Platform, Store, Volume } from '@ffs/core';
import type { HostStore, PoolDefinition, PoolNote } from '@ffs/stores/portable';

/** What a session takes from where it runs: a machine, a browser tab or a test. What is left out is not kept. */
export interface Device {
  platform: Platform;
  /** What versions and conflict copies call it, unless the session's options say. */
  name?(): Promise<string>;
  /** Opens the pool that a volume names. Undefined stays with `current`. */
  openPool(pool: PoolNote, opening: PoolOpening): Promise<HostStore | undefined>;
  /** The members that the user has named or agreed to. No other is contacted unasked. */
  trustedMembers?(): Promise<string[]>;
  /** Told of a pool whose members the user has just changed. */
  rememberPool?(pool: PoolDefinition): Promise<void>;
  /** Told which images hold the note of a pool that is open whole. */
  rememberNote?(pool: PoolDefinition, ids: string[]): Promise<void>;
  /** One spelling for all the addresses of one place. */
  canonicalAddress?(address: string): Promise<string>;
  /** Where the marks of a store's volumes are kept. */
  localState?(store: Store): LocalState;
  /** Puts something between the volume and a store, such as a watch on its calls. Closing the result closes the store. */
  wrapStore?(store: HostStore): Store | Promise<Store>;
  journals?: Journals;
}

export interface PoolOpening {
  /** The store in which the note was found. */
  current: HostStore;
  /** False if members that the user has not agreed to were left out. */
  isWhole: boolean;
  /** The members that the user has agreed to just now. */
  joined: string[];
  /** True if the volume is already in use, so that nobody may be there to answer a question. */
  isOpen: boolean;
}

/** The device's journals. Each belongs to a volume, and to the address by which that was opened. */
export interface Journals {
  /** `mounts` are the processes that write to one now. A busy journal is held by any other, as while it is published. */
  pending(
    volumeId: string,
    addresses: string[],
  ): Promise<{ abandonedJournals: number; busyJournals?: number; mounts: { mountPoint: string }[] }>;
  /** Hands each abandoned journal of the volume or its `formerIds` to `volume.recover`, and then removes it. */
  publish(volume: Volume, addresses: string[], onPublishing?: (bytes: number) => void): Promise<void>;
  /** Hands each abandoned journal to `volume.offline.takeOver`. */
  takeOver?(volume: Volume, addresses: string[]): Promise<void>;
  /** The pinned and cached blocks, which a journal may need once the store has lost them. */
  borrow?: OpenOptions['borrow'];
  /** Whether one was abandoned under any other address. */
  hasWorkElsewhere?(volumeId: string, addresses: string[]): Promise<boolean>;
}
