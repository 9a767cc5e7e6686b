import type { Store } from '@ffs/core';
import type { Pooled, PoolStore } from './store.ts';

// Apart from the pool itself, which a browser loads only if it needs one.

export function isPooled(store: Store): store is Pooled {
  // A program's own store may have fields of any name.
  return !!store.traits.members && 'definition' in store && 'memberSources' in store;
}

export function isPool(store: Store): store is PoolStore {
  return isPooled(store) && 'report' in store;
}
