import { createHash } from 'node:crypto';
import type { LocalState, Store } from '@ffs/core';
import { localStateOf } from '@ffs/machine';
import { canonicalAddress } from './spelling.ts';

/** Kept under an address that is not canonical: a hash of the place that it last led to. */
const PLACE = 'place';

const isSame = (a: Uint8Array | undefined, b: Uint8Array) => a !== undefined && Buffer.compare(a, b) === 0;

async function statesOf({ address, traits }: Store) {
  const addresses = [address, ...(traits.members ?? [])];
  const canonical = await Promise.all(addresses.map(canonicalAddress));
  const all = [...new Set([...addresses, ...canonical])].map(localStateOf);
  const place = canonical[0] === address ? undefined : createHash('sha256').update(canonical[0]).digest();
  return { all, own: all[0], place };
}

/**
 * What this machine remembers of a store, under every name of it: as spelt, which is all that FFS 1 used, in its
 * canonical form, and by each member of a pool. Where they differ, the file that was written last counts.
 */
export function marksOf(store: Store): LocalState {
  return {
    async names() {
      const { all } = await statesOf(store);
      return [...new Set((await Promise.all(all.map((state) => state.names()))).flat())];
    },

    async get(name) {
      const { all, own, place } = await statesOf(store);
      const copies = await Promise.all(
        all.map(async (state) => ({
          state,
          time: (await state.changedAt(name)) ?? 0,
          value: await state.get(name),
        })),
      );
      // A link that has been turned to another folder must still show what was seen through it.
      const lastPlace = place && (await own.get(PLACE));
      if (place && lastPlace && !isSame(lastPlace, place) && copies[0].value) return copies[0].value;
      const [{ value }] = copies.toSorted((a, b) => b.time - a.time);
      if (!value) return undefined;
      const stale = copies.filter((copy) => !isSame(copy.value, value));
      // Reading must work on a disk that is full or read-only.
      await Promise.allSettled(stale.map(({ state }) => state.set(name, value)));
      return value;
    },

    async set(name, value) {
      const { all, own, place } = await statesOf(store);
      await Promise.all(all.map((state) => state.set(name, value)));
      if (place && !isSame(await own.get(PLACE), place)) await own.set(PLACE, place);
    },

    async delete(name) {
      await Promise.all((await statesOf(store)).all.map((state) => state.delete(name)));
    },
  };
}
