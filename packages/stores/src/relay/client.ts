import type { ListOptions, ListPage, Store, StoredImage } from '@ffs/core';
import type { PublicSource } from '../contract/host-store.ts';
import type { StoreAccess } from '../open/access.ts';
import {
  type ListingStep,
  type MachineStanding,
  type MountSummary,
  type RelayInfo,
  type StoreDescription,
  WHOLE_HEADER,
} from './protocol.ts';
import { RelayConnection, type RelayPass } from './request.ts';

export type { MountSummary, RelayInfo };

export function relayInfo(baseUrl: string, pass: RelayPass): Promise<RelayInfo> {
  return new RelayConnection(baseUrl, pass).json('info');
}

/** The mounts on the daemon's machine. */
export function relayMounts(baseUrl: string, pass: RelayPass): Promise<MountSummary[]> {
  return new RelayConnection(baseUrl, pass).json('mounts');
}

export function relayMachine(baseUrl: string, pass: RelayPass, volume: string): Promise<MachineStanding> {
  return new RelayConnection(baseUrl, pass).json('machine', { query: { volume } });
}

/** The stores that the daemon would open as members of a pool. */
export function relayMembers(baseUrl: string, pass: RelayPass): Promise<string[]> {
  return new RelayConnection(baseUrl, pass).json('members');
}

/** The credentials of the store that `relayStore` gives. A daemon refuses unless it was started for pairing. */
export function relayAccess(baseUrl: string, pass: RelayPass, pool?: string): Promise<StoreAccess> {
  return new RelayConnection(baseUrl, pass, pool).json('store/access');
}

/** The store that the daemon relays, or a `pool:` of those that `relayMembers` gives. The daemon does the retrying. */
export async function relayStore(baseUrl: string, pass: RelayPass, pool?: string): Promise<Store> {
  const relay = new RelayConnection(baseUrl, pass, pool);
  const { address, traits, canProve, definition } = await relay.json<StoreDescription>('store');
  const memberSources = async () => {
    const sources = await relay.json<[string, PublicSource | null][]>('store/sources');
    return new Map(sources.map(([member, source]) => [member, source ?? undefined]));
  };
  const prove = ({ locator }: StoredImage, png: Uint8Array) =>
    relay.send('store/proof', { method: 'POST', query: { locator }, body: png }, discard);
  return {
    address,
    traits,
    put: (label, png, { signal, ...placement } = {}) =>
      relay.json('store/image', { method: 'POST', query: { label, ...placement }, body: png, signal }),
    get: (locator, range, signal) =>
      relay.send('store/image', { query: { locator, ...range }, signal }, async (response) => ({
        bytes: new Uint8Array(await response.arrayBuffer()),
        whole: response.headers.has(WHOLE_HEADER),
        disposable: true,
      })),
    list: (options = {}) => pages(relay, options),
    delete: (locator) => relay.send('store/image', { method: 'DELETE', query: { locator } }, discard),
    space: () => relay.json('store/space'),
    ...(canProve && { prove }),
    ...(definition && { definition, memberSources }),
  };
}

async function discard(response: Response): Promise<void> {
  await response.arrayBuffer();
}

async function* pages(
  relay: RelayConnection,
  { since, indexOnly, signal }: ListOptions,
): AsyncIterable<ListPage> {
  const query = { since, indexOnly: indexOnly ? 'yes' : undefined };
  let step = await relay.json<ListingStep>('store/listing', { method: 'POST', query, signal });
  try {
    while (step.page) {
      yield step.page;
      step = await relay.json('store/listing', { query: { cursor: step.cursor }, signal });
    }
  } finally {
    // The daemon drops forgotten listings by itself, so a failure to end this one harms nothing.
    if (step.page) {
      await relay
        .send('store/listing', { method: 'DELETE', query: { cursor: step.cursor } }, discard)
        .catch(() => undefined);
    }
  }
}
