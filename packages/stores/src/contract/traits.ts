import { FfsError, type Store, type StoreTraits } from '@ffs/core';

const MIB = 1 << 20;

/** What holds for a network store unless it says otherwise. */
export const NETWORK_TRAITS: StoreTraits = {
  writable: true,
  public: false,
  local: false,
  choosesNames: false,
  imageBytes: 16 * MIB,
  maxImageBytes: 256 * MIB,
  parallelUploads: 4,
  listingLagMs: 0,
  commitIntervalMs: 5_000,
  pollIntervalMs: 15_000,
};

export const FOLDER_TRAITS: StoreTraits = {
  ...NETWORK_TRAITS,
  local: true,
  choosesNames: true,
  // Each upload blocks one of Node's four I/O threads while it syncs.
  parallelUploads: 3,
  pollIntervalMs: 5_000,
};

export const PUBLISHED_TRAITS: StoreTraits = { ...NETWORK_TRAITS, writable: false, public: true };

/** The methods that change a store, refusing every call: for read-only stores. */
export function readOnlyMethods(address: string): Pick<Store, 'put' | 'delete' | 'space'> {
  const refuse = async () => {
    throw new FfsError('EROFS', `${address} can only be read. Make changes in the store that it came from.`);
  };
  return { put: refuse, delete: refuse, space: async () => ({}) };
}
