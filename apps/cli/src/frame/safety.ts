import type { Redundancy, Store } from '@ffs/core';
import { parseAddress } from '@ffs/stores';

/** Says so when losing one account or disk would lose files. */
export function singleCopyWarnings(store: Store, { data, parity }: Redundancy): string[] {
  const members = store.traits.members?.length;
  if (members === undefined) {
    const place = store.traits.local ? 'this disk' : 'this one account';
    return [
      `No copy exists outside ${place}, as far as FFS knows. Keep one with "ffs copy", or spread the volume with "ffs pool".`,
    ];
  }
  // A stripe is dealt out evenly, so the fullest member holds this many of its images.
  if (Math.ceil((data + parity) / members) <= parity) return [];
  const advice =
    members > 1
      ? `"ffs redundancy" with ${members - 1}+1 would outlast`
      : 'Add a member and some redundancy to outlast';
  return [`Some data has no copy outside one member of the pool. ${advice} the loss of any one.`];
}

export function isFlickr(store: Store): boolean {
  return parseAddress(store.address).kind === 'flickr';
}

/** A photo host may remove any one image on any day. */
export function defaultRedundancy(store: Store): Redundancy {
  return isFlickr(store) ? { data: 8, parity: 1 } : { data: 1, parity: 0 };
}
