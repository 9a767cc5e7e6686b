import type { LocalState, Store } from '@ffs/core';
import { localStateOf } from '@ffs/machine';
import { canonicalAddress } from './spelling.ts';

/** The store's own address comes first. FFS 1 kept its marks under that alone, as it was spelt. */
async function statesOf({ address, traits }: Store) {
  const addresses = [address, ...(traits.members ?? [])];
  const canonical = await Promise.all(addresses.map(canonicalAddress));
  return [...new Set([...addresses, ...canonical])].map(localStateOf);
}

/**
 * What this machine remembers of a store, under every name of it: as spelt, in its canonical form, and by each
 * member of a pool. Where they differ, the file that was written last counts.
 */
export function marksOf(store: Store): LocalState {
  const inEach = async <T>(use: (state: ReturnType<typeof localStateOf>) => Promise<T>) =>
    Promise.all((await statesOf(store)).map(use));
  return {
    names: async () => [...new Set((await inEach((state) => state.names())).flat())],
    async get(name) {
      const copies = await inEach(async (state) => ({ state, time: (await state.changedAt(name)) ?? 0 }));
      const value = await copies.toSorted((a, b) => b.time - a.time)[0].state.get(name);
      const lacking = copies.filter(({ time }) => time === 0);
      // Reading must work on a disk that is full or read-only.
      if (value) await Promise.allSettled(lacking.map(({ state }) => state.set(name, value)));
      return value;
    },
    set: async (name, value) => void (await inEach((state) => state.set(name, value))),
    delete: async (name) => void (await inEach((state) => state.delete(name))),
  };
}
