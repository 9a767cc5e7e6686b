import type { Redundancy, Store } from '@ffs/core';

export function isFlickr(store: Pick<Store, 'address'>): boolean {
  return store.address.startsWith('flickr:');
}

/** A photo host may remove any one image on any day. */
export function defaultRedundancy(store: Pick<Store, 'address'>): Redundancy {
  return isFlickr(store) ? { data: 8, parity: 1 } : { data: 1, parity: 0 };
}

/** Whether every file can still be read after any one of this many members is lost. */
export function outlastsAMember({ data, parity }: Redundancy, members: number): boolean {
  // A stripe is dealt out evenly, so the fullest member holds this many of its images.
  return Math.ceil((data + parity) / members) <= parity;
}
