import { FfsError, type OpenOptions, type Store, type Unlocked, type Volume } from '@ffs/core';
import {
  formatPool,
  isPool,
  openStore,
  type PoolDefinition,
  type PoolNote,
  type PoolStore,
} from '@ffs/stores';
import type { CommonOptions } from '../frame/command.ts';
import { quote } from '../frame/quote.ts';
import { readSecret, unlockOptionsOf } from '../frame/session.ts';
import { resolveStore, storeOptionsOf } from '../frame/store.ts';
import { recordPool, unlockWhole } from './follow.ts';
import { isAnotherPoolsName, savePool } from './known.ts';

export interface UnlockedPool {
  pool: PoolStore;
  unlocked: Unlocked;
  note: PoolNote | undefined;
  /** Finds the same volume in another store. */
  unlockIn(store: Store): Promise<Unlocked>;
}

export function requirePool(store: Store): PoolStore {
  if (isPool(store)) return store;
  throw new FfsError('usage', `${quote(store.address)} is not part of a pool. "ffs pool add" makes it one.`);
}

/** It does not open the volume, whose newest state may be on the very member that is gone. */
export async function withUnlockedPool(
  address: string,
  options: CommonOptions,
  work: (found: UnlockedPool) => Promise<void>,
): Promise<void> {
  let { store, shareToken } = await resolveStore(address, options);
  try {
    const found = await unlockWhole(store, await readSecret(shareToken, options), options, unlockOptionsOf);
    store = found.store;
    await work({ ...found, pool: requirePool(store) });
  } finally {
    await store.close?.();
  }
}

export async function withPool<T>(
  definition: PoolDefinition,
  options: CommonOptions,
  work: (pool: PoolStore) => Promise<T>,
): Promise<T> {
  const pool = requirePool(await openStore(formatPool(definition), await storeOptionsOf(options)));
  try {
    return await work(pool);
  } finally {
    await pool.close?.();
  }
}

export async function withOpened<T>(
  unlocked: Unlocked,
  options: OpenOptions,
  work: (volume: Volume) => Promise<T>,
): Promise<T> {
  const volume = await unlocked.open({ ...options, salvage: true });
  try {
    return await work(volume);
  } finally {
    await volume.close();
  }
}

/** Makes `pool` the volume's pool, for every machine and then for this one. */
export async function adopt(
  pool: PoolStore,
  volume: Volume,
  note: PoolNote | undefined,
  options: CommonOptions,
): Promise<void> {
  await recordPool(pool, volume, note);
  if (options.trace && !(await isAnotherPoolsName(pool.definition))) await savePool(pool.definition);
}
