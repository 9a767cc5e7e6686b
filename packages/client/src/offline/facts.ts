import type { StoreTraits } from '@ffs/core';
import { formatPool, type PoolNote } from '@ffs/stores/portable';
import type { Session } from '../session/session.ts';

/** What a session otherwise learns from its store. It is sealed with the offline copy. */
export interface StoreFacts {
  address: string;
  traits: StoreTraits;
  note?: PoolNote;
  /** The whole address of its pool, since the member that led there may stay away or have left. */
  pool?: string;
  lastContact?: number;
}

export function factsOf({ store, note, pool }: Session, lastContact: number | undefined): Uint8Array {
  const { address, traits } = store;
  // Whoever reads a pool by public addresses must come in as an outsider again.
  const whole = pool && traits.writable ? formatPool(pool.definition) : undefined;
  const facts: StoreFacts = { address, traits, note, pool: whole, lastContact };
  return new TextEncoder().encode(JSON.stringify(facts));
}

export function decodeFacts(bytes: Uint8Array): StoreFacts {
  return JSON.parse(new TextDecoder().decode(bytes));
}
