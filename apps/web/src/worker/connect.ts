import type { Device, FindOptions } from '@ffs/client';
import type { Platform, Store } from '@ffs/core';
import { filesStore, openPublicStore, relayMembers, relayStore } from '@ffs/stores/browser';
import { formatPool, isPooled, publicPoolSource } from '@ffs/stores/portable';
import type { Source } from './types.ts';

/** What a connection needs from the page. */
export interface Visitor {
  /** Says that the store is being waited for, or with no message that it has answered. */
  onWait(message?: string): unknown;
  confirmMembers(addresses: string[]): Promise<boolean>;
}

/** The store that a source names, and how this tab goes on from there to the volume's pool. */
export interface Connection {
  store: Store;
  device: Device;
  joinPool?: FindOptions['joinPool'];
}

const isAt = (store: Store, pool: string) => isPooled(store) && formatPool(store.definition) === pool;

function waitNotice(visitor: Visitor) {
  let waiting = false;
  const over = () => {
    if (waiting) visitor.onWait();
    waiting = false;
  };
  return {
    onWait(message: string) {
      waiting = true;
      visitor.onWait(message);
    },
    /** The same store, which takes the notice down whenever a call to it ends. */
    wrapStore: (store: Store): Store => ({
      ...store,
      get: (...request) => store.get(...request).finally(over),
      async *list(options) {
        try {
          yield* store.list(options);
        } finally {
          over();
        }
      },
    }),
  };
}

export async function connect(source: Source, platform: Platform, visitor: Visitor): Promise<Connection> {
  if (source.kind === 'folder') {
    return { store: filesStore(source.files), device: { platform, openPool: async () => undefined } };
  }
  if (source.kind === 'relay') {
    // The daemon's machine decides which members are contacted, since a page must not name a folder or a program.
    const { origin, token } = source;
    const openPool: Device['openPool'] = async (pool, { current }) =>
      isAt(current, formatPool(pool)) ? undefined : relayStore(origin, token, formatPool(pool));
    const trustedMembers = () => relayMembers(origin, token);
    return { store: await relayStore(origin, token), device: { platform, openPool, trustedMembers } };
  }
  const { onWait, wrapStore } = waitNotice(visitor);
  const openPool: Device['openPool'] = async (pool, { current }) => {
    const next = publicPoolSource(pool);
    return isAt(current, next.address) ? undefined : openPublicStore(next, { onWait });
  };
  return {
    store: await openPublicStore(source, { onWait }),
    device: { platform, openPool, wrapStore },
    joinPool({ members, isOpen }) {
      const addresses = members.flatMap((member) => member.source?.address ?? []);
      // Only the unlock page can ask.
      return !isOpen && addresses.length > 0 && visitor.confirmMembers(addresses);
    },
  };
}
