import { outlastsAMember } from '@ffs/client';
import type { Redundancy, Store } from '@ffs/core';

/** Says so when losing one account or disk would lose files. */
export function singleCopyWarnings(store: Pick<Store, 'traits'>, redundancy: Redundancy): string[] {
  const members = store.traits.members?.length;
  if (members === undefined) {
    const place = store.traits.local ? 'this disk' : 'this one account';
    return [
      `No copy exists outside ${place}, as far as FFS knows. Keep one with "ffs copy", or spread the volume with "ffs pool".`,
    ];
  }
  if (outlastsAMember(redundancy, members)) return [];
  const advice =
    members > 1
      ? `"ffs redundancy" with ${members - 1}+1 would outlast`
      : 'Add a member and some redundancy to outlast';
  return [`Some data has no copy outside one member of the pool. ${advice} the loss of any one.`];
}
