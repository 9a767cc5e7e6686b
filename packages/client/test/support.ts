import type { Store } from '@ffs/core';
import { MemoryLocalState, MemoryStore, testPlatform } from '@ffs/core/testing';
import { formatPool, type HostStore, parsePool, poolOf } from '@ffs/stores/portable';
import type { Device } from '../src/index.ts';

/** Stores in memory, by address. An address looks like a folder's, such as `/a`, or is a whole `pool:` one. */
export class MemoryHosts {
  readonly stores = new Map<string, MemoryStore>();

  at(address: string): MemoryStore {
    const store = this.stores.get(address) ?? Object.assign(new MemoryStore(), { address });
    this.stores.set(address, store);
    return store;
  }

  readonly open = (address: string): Promise<HostStore> => openAmong((member) => this.at(member), address);
}

/** Opens one store, or a pool of them. */
export async function openAmong(storeAt: (address: string) => Store, address: string): Promise<HostStore> {
  if (!address.startsWith('pool:')) return storeAt(address);
  const { name, members } = parsePool(address);
  return poolOf(
    name,
    members.map((member) => ({ ...member, open: async () => storeAt(member.address) })),
  );
}

/** A device that keeps its marks in memory. */
export function memoryDevice(open: MemoryHosts['open'], overrides: Partial<Device> = {}): Device {
  const marks = new MemoryLocalState();
  return {
    platform: testPlatform,
    localState: () => marks,
    openPool: (pool) => open(formatPool(pool)),
    ...overrides,
  };
}
