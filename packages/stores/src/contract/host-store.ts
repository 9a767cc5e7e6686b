import type { Store } from '@ffs/core';

/** What a stranger's browser needs in order to read a store. */
export interface PublicSource {
  address: string;
  apiKey?: string;
  flickrUrl?: string;
}

export type Credentials = Record<string, string>;

export interface HostStore extends Store {
  /** Undefined, or absent, where no outsider can reach the images. */
  publicSource?(): Promise<PublicSource | undefined>;
  /** The variables that would sign another machine in. */
  credentials?(): Promise<Credentials>;
  /** Says so, in sentences, if deleted images may outlive their deletion at the host. */
  keepsDeleted?(): Promise<string | undefined>;
  /** Throws if the address may lead to either of two folders. */
  requireOnePlace?(): Promise<void>;
}

/** The same store with some of its members replaced. Optional methods stay absent where it lacks them. */
export function overriding(store: HostStore, changes: Partial<HostStore>): HostStore {
  return {
    address: store.address,
    traits: store.traits,
    put: store.put.bind(store),
    get: store.get.bind(store),
    list: store.list.bind(store),
    delete: store.delete.bind(store),
    space: store.space.bind(store),
    readDelay: store.readDelay?.bind(store),
    prove: store.prove?.bind(store),
    whyOnlyFormat1: store.whyOnlyFormat1?.bind(store),
    close: store.close?.bind(store),
    publicSource: store.publicSource?.bind(store),
    credentials: store.credentials?.bind(store),
    keepsDeleted: store.keepsDeleted?.bind(store),
    requireOnePlace: store.requireOnePlace?.bind(store),
    ...changes,
  };
}
