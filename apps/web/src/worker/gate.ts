import { createSession, openSession, type Session, type SessionOptions } from '@ffs/client';
import type { NextStep, Platform, Secret } from '@ffs/core';
import { webPlatform } from '@ffs/core/web';
import { proxy, type Remote } from 'comlink';
import { formatAddress } from '../format.ts';
import { partMissing } from '../offline/part-missing.ts';
import { browsing } from './browse.ts';
import { connect, type Visitor } from './connect.ts';
import type { Editing } from './edit.ts';
import { managing } from './manage.ts';
import { connectTo } from './rpc.ts';
import { sealing } from './sealing.ts';
import { sending } from './send.ts';
import { StoreWatch } from './store-watch.ts';
import type { Halt, Source } from './types.ts';

const CACHE_BYTES = 96 << 20;
const JOURNAL_BYTES = 1 << 30;
/** A store that hangs must not hold up an upload, which the browser can keep. */
const INDEX_PATIENCE_MS = 2000;

export type Step = 'connecting' | 'listing' | 'deriving' | 'opening';

/** What the page does for this worker. */
export interface Host extends Visitor {
  /** A port to a new worker that serves one `stretch`, since WebAssembly memory never shrinks. */
  startStretcher(): MessagePort;
  stopStretcher(): void;
  deviceName(): string;
  onStep(step: Step): void;
  onWarning(message: string, next?: NextStep): void;
}

function platformOf(host: Remote<Host>): Platform {
  async function stretch(password: Uint8Array, salt: Uint8Array) {
    const stretcher = connectTo<Pick<Platform, 'stretch'>>(await host.startStretcher());
    return stretcher.stretch(password.slice(), salt.slice()).finally(() => host.stopStretcher());
  }
  return { ...webPlatform, stretch };
}

function expose({ volume, store }: Session, secret: Secret, { watch, edit, journals }: Prepared) {
  const bare = (text = '') => text.replace(/[^a-z0-9]/gi, '').toUpperCase();
  const facts = {
    id: volume.id,
    /** Its own, and those from before a rekey. */
    ids: [volume.id, ...(volume.formerIds ?? [])],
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
    halt: (): Halt | undefined => volume.halt && (volume.halt.next === 'reopen' ? 'rekeyed' : 'rolled-back'),
    ...browsing(volume),
    ...sending(volume),
    ...sealing(volume),
    // The page offers no change where the store takes none.
    ...(edit?.editing(volume, watch, journals) ??
      ({ followSteps() {}, retry: () => watch.retry() } as unknown as Editing)),
    ...managing(volume, store),
  });
}

export type OpenVolume = ReturnType<typeof expose>;

async function prepare(source: Source, host: Remote<Host>) {
  host.onStep('connecting');
  const watch = new StoreWatch((message) => void host.onWait(message));
  const { store, device, joinPool } = await connect(source, platformOf(host), host, watch);
  const edit = store.traits.writable ? await import('./edit.ts').catch(partMissing) : undefined;
  const journals = await edit?.openJournals();
  const options: SessionOptions = {
    joinPool,
    deviceName: await host.deviceName(),
    cacheBytes: CACHE_BYTES,
    journal: journals?.own,
    journalBytes: JOURNAL_BYTES,
    indexPatienceMs: INDEX_PATIENCE_MS,
    readOnly: !store.traits.writable,
    onStep: (step) => void host.onStep(step),
    onWarning: (message, next) => void host.onWarning(message, next),
  };
  return { store, device, options, watch, edit, journals };
}

type Prepared = Awaited<ReturnType<typeof prepare>>;

export async function open(source: Source, secret: Secret, host: Remote<Host>): Promise<OpenVolume> {
  const prepared = await prepare(source, host);
  const { store, device, options } = prepared;
  return expose(await openSession(device, store, secret, options), secret, prepared);
}

export async function create(source: Source, password: string, host: Remote<Host>): Promise<OpenVolume> {
  const prepared = await prepare(source, host);
  const { store, device, options } = prepared;
  return expose(await createSession(device, store, password, options), { password }, prepared);
}
