import type { Device, FindOptions, Session } from '@ffs/client';
import type { Platform, Store } from '@ffs/core';
import { openPickedFiles, openPublicStore, relayAccess, relayMembers, relayStore } from '@ffs/stores/browser';
import { formatPool, isPooled, publicPoolSource, type StoreAccess } from '@ffs/stores/portable';
import type { StoreWatch } from './store-watch.ts';
import type { DirectSource, Pairing, Source } from './types.ts';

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
  warning?: string;
  /** Rewords a failure to open the volume. */
  explain?(error: unknown): unknown;
  /** Seals the store's keys for the open volume, and for the password that opened it or has replaced that one. */
  pair?(session: Session, newPassword?: string): Promise<Pairing>;
  /** The daemon's keys to the store, if it has been told to give them. */
  borrowAccess?(): Promise<StoreAccess>;
}

export const isAt = (store: Store, pool: string) => isPooled(store) && formatPool(store.definition) === pool;

/** A browser makes six requests to a host at once. These leave room for a commit and for browsing. */
const MOST_RELAYED_UPLOADS = 3;

async function openRelay(source: Source & { kind: 'relay' }, pool?: string): Promise<Store> {
  const store = await relayStore(source.origin, source, pool);
  const parallelUploads = Math.min(store.traits.parallelUploads, MOST_RELAYED_UPLOADS);
  return { ...store, traits: { ...store.traits, parallelUploads } };
}

export async function connect(
  source: Exclude<Source, DirectSource>,
  platform: Platform,
  visitor: Visitor,
  watch: StoreWatch,
): Promise<Connection> {
  const { onWait } = watch;
  const wrapStore = (store: Store) => watch.watch(store);
  if (source.kind === 'folder') {
    return {
      store: await openPickedFiles(source.files),
      device: { platform, openPool: async () => undefined },
    };
  }
  if (source.kind === 'relay') {
    let followed: string | undefined;
    // The daemon's machine decides which members are contacted, since a page must not name a folder or a program.
    const openPool: Device['openPool'] = async (pool, { current }) => {
      if (isAt(current, formatPool(pool))) return undefined;
      const store = await openRelay(source, formatPool(pool));
      followed = formatPool(pool);
      return store;
    };
    const trustedMembers = () => relayMembers(source.origin, source);
    return {
      store: await openRelay(source),
      device: { platform, openPool, wrapStore, trustedMembers },
      borrowAccess: () => relayAccess(source.origin, source, followed),
    };
  }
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
