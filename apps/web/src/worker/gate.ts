import { createSession, openSession, type Session, type SessionOptions } from '@ffs/client';
import type { Platform, Secret } from '@ffs/core';
import { webPlatform } from '@ffs/core/web';
import { proxy, type Remote } from 'comlink';
import { formatAddress } from '../format.ts';
import { browsing } from './browse.ts';
import { connect, type Visitor } from './connect.ts';
import { editing } from './edit.ts';
import { managing } from './manage.ts';
import { connectTo } from './rpc.ts';
import { sealing } from './sealing.ts';
import { sending } from './send.ts';
import type { Source } from './types.ts';

const CACHE_BYTES = 96 << 20;

export type Step = 'connecting' | 'listing' | 'deriving' | 'opening';

/** What the page does for this worker. */
export interface Host extends Visitor {
  /** A port to a new worker that serves one `stretch`, since WebAssembly memory never shrinks. */
  startStretcher(): MessagePort;
  stopStretcher(): void;
  onStep(step: Step): void;
  onWarning(message: string): void;
}

function platformOf(host: Remote<Host>): Platform {
  async function stretch(password: Uint8Array, salt: Uint8Array) {
    const stretcher = connectTo<Pick<Platform, 'stretch'>>(await host.startStretcher());
    return stretcher.stretch(password.slice(), salt.slice()).finally(() => host.stopStretcher());
  }
  return { ...webPlatform, stretch };
}

function expose({ volume, store }: Session, secret: Secret) {
  const bare = (text = '') => text.replace(/[^a-z0-9]/gi, '').toUpperCase();
  const facts = {
    id: volume.id,
    format: volume.format,
    shared: volume.shared,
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
    ...sealing(volume),
    ...editing(volume),
    ...managing(volume, store),
  });
}

export type OpenVolume = ReturnType<typeof expose>;

async function prepare(source: Source, host: Remote<Host>) {
  host.onStep('connecting');
  const { store, device, joinPool } = await connect(source, platformOf(host), host);
  const options: SessionOptions = {
    joinPool,
    cacheBytes: CACHE_BYTES,
    readOnly: !store.traits.writable,
    onStep: (step) => void host.onStep(step),
    onWarning: (message) => void host.onWarning(message),
  };
  return { store, device, options };
}

export async function open(source: Source, secret: Secret, host: Remote<Host>): Promise<OpenVolume> {
  const { store, device, options } = await prepare(source, host);
  return expose(await openSession(device, store, secret, options), secret);
}

export async function create(source: Source, password: string, host: Remote<Host>): Promise<OpenVolume> {
  const { store, device, options } = await prepare(source, host);
  return expose(await createSession(device, store, password, options), { password });
}
