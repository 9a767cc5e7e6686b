import {
  createVolume,
  type Platform,
  type Secret,
  type Store,
  type UnlockOptions,
  unlock,
  type Volume,
} from '@ffs/core';
import { webPlatform } from '@ffs/core/web';
import { filesStore, followPublicPool, openPublicStore, relayStore } from '@ffs/stores/browser';
import { proxy, type Remote } from 'comlink';
import { formatAddress } from '../format.ts';
import { browsing } from './browse.ts';
import { editing } from './edit.ts';
import { managing } from './manage.ts';
import { connectTo } from './rpc.ts';
import { sending } from './send.ts';
import type { Source } from './types.ts';

const CACHE_BYTES = 96 << 20;
/** What the command line gives a new volume there, since Flickr may drop any photo. */
const FLICKR_REDUNDANCY = { data: 8, parity: 1 };

export type Step = 'connecting' | 'listing' | 'deriving' | 'opening';

/** What the page does for this worker. */
export interface Host {
  /** A port to a new worker that serves one `stretch`, since WebAssembly memory never shrinks. */
  startStretcher(): MessagePort;
  stopStretcher(): void;
  onStep(step: Step): void;
  onWarning(message: string): void;
  /** Says that the store is being waited for, or with no message that it has answered. */
  onWait(message?: string): void;
  confirmMembers(addresses: string[]): Promise<boolean>;
}

/** Derives each key once: the members of a pool, and a new volume's check for an old one, ask for the same. */
function platformOf(host: Remote<Host>): Platform {
  const derived = new Map<string, Uint8Array>();
  async function stretch(password: Uint8Array, salt: Uint8Array) {
    const id = `${password} ${salt}`;
    let key = derived.get(id);
    if (!key) {
      const stretcher = connectTo<Pick<Platform, 'stretch'>>(await host.startStretcher());
      key = await stretcher.stretch(password.slice(), salt.slice()).finally(() => host.stopStretcher());
      derived.set(id, key);
    }
    return key.slice();
  }
  return { ...webPlatform, stretch };
}

function waitNotice(host: Remote<Host>) {
  let waiting = false;
  const over = () => {
    if (waiting) host.onWait();
    waiting = false;
  };
  return {
    onWait(message: string) {
      waiting = true;
      host.onWait(message);
    },
    /** The same store, which takes the notice down whenever a call to it ends. */
    watch: (store: Store): Store => ({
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

function expose(volume: Volume, store: Store, secret: Secret) {
  const bare = (text = '') => text.replace(/[^a-z0-9]/gi, '').toUpperCase();
  const facts = {
    format: volume.format,
    address: (store.traits.members ?? [store.address]).map(formatAddress).join(', '),
    public: store.traits.public,
    writable: volume.readOnly === undefined && store.traits.writable,
    has: { history: !!volume.history, shares: !!volume.shares, keys: !!volume.keys, upkeep: !!volume.upkeep },
    byRecoveryKey: !!volume.keys && bare(secret.password) === bare(volume.keys.recoveryKey()),
    pollMs: store.traits.pollIntervalMs,
  };
  return proxy({
    facts: () => facts,
    ...browsing(volume),
    ...sending(volume),
    ...editing(volume),
    ...managing(volume, store),
  });
}

export type OpenVolume = ReturnType<typeof expose>;

async function connect(source: Source, host: Remote<Host>) {
  host.onStep('connecting');
  const { onWait, watch } = waitNotice(host);
  const options: UnlockOptions = {
    platform: platformOf(host),
    onStep: (step) => void host.onStep(step),
    onWarning: (message) => void host.onWarning(message),
  };
  if (source.kind === 'public')
    return { store: watch(await openPublicStore(source, { onWait })), options, onWait, watch };
  const store =
    source.kind === 'relay' ? await relayStore(source.origin, source.token) : filesStore(source.files);
  return { store, options, onWait, watch };
}

export async function open(source: Source, secret: Secret, host: Remote<Host>): Promise<OpenVolume> {
  const { store, options, onWait, watch } = await connect(source, host);
  let found = { store, unlocked: await unlock(store, secret, options) };
  // The daemon joins its own pool, and a folder from the disk is opened with no network.
  if (source.kind === 'public') {
    found = await followPublicPool(found, {
      onWait,
      unlock: (pool) => unlock(watch(pool), secret, options),
      confirm: (addresses) => host.confirmMembers(addresses),
    });
  }
  const volume = await found.unlocked.open({
    cacheBytes: CACHE_BYTES,
    readOnly: !found.store.traits.writable,
  });
  return expose(volume, found.store, secret);
}

export async function create(source: Source, password: string, host: Remote<Host>): Promise<OpenVolume> {
  const { store, options } = await connect(source, host);
  const settings = store.address.startsWith('flickr:') ? { redundancy: FLICKR_REDUNDANCY } : {};
  return expose(
    await createVolume(store, password, { ...options, cacheBytes: CACHE_BYTES, settings }),
    store,
    { password },
  );
}
