import type { HostStore } from '@ffs/stores/portable';

/** The same store, for a session that must leave it open. */
export function borrowed(store: HostStore): HostStore {
  return new Proxy(store, {
    get(target, name) {
      const value = name === 'close' ? undefined : Reflect.get(target, name);
      // A store may have private fields, which only the store itself can reach.
      return typeof value === 'function' ? value.bind(target) : value;
    },
  });
}
