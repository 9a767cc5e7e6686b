import type { HostStore } from '@ffs/stores/portable';

/** The same store, for a session that must leave it open. */
export function borrowed(store: HostStore): HostStore {
  // The store itself cannot be the target, since it may be frozen.
  return new Proxy({} as HostStore, {
    has: (_, name) => name in store,
    get(_, name) {
      const value = name === 'close' ? undefined : Reflect.get(store, name);
      // A store may have private fields, which only the store itself can reach.
      return typeof value === 'function' ? value.bind(store) : value;
    },
  });
}
