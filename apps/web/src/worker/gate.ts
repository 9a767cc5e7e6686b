import {
  createSession,
  isHiddenFromVisitors,
  openSession,
  type Session,
  type SessionOptions,
  stretchingOnce,
} from '@ffs/client';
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
import type { Halt, Pairing, Source } from './types.ts';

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
  onPaired(pairing: Pairing): void;
  onWarning(message: string, next?: NextStep): void;
}

function platformOf(host: Remote<Host>): Platform {
  async function stretch(password: Uint8Array, salt: Uint8Array) {
    const stretcher = connectTo<Pick<Platform, 'stretch'>>(await host.startStretcher());
    return stretcher.stretch(password.slice(), salt.slice()).finally(() => host.stopStretcher());
  }
  return stretchingOnce({ ...webPlatform, stretch });
}

function expose(
  session: Session,
  secret: Secret,
  { source, watch, edit, journals, pair, pairAnother }: Prepared,
) {
  const { volume, store } = session;
  watch.repeatsUploads = volume.format !== 'classic';
  const managed = managing(volume, store);
  const bare = (text = '') => text.replace(/[^a-z0-9]/gi, '').toUpperCase();
  const facts = {
    id: volume.id,
    /** Its own, and those from before a rekey. */
    ids: [volume.id, ...(volume.formerIds ?? [])],
    format: volume.format,
    shared: volume.shared,
    address: (store.traits.members ?? [store.address]).map(formatAddress).join(', '),
    public: store.traits.public,
    isHidden: isHiddenFromVisitors(store, volume),
    writable: volume.readOnly === undefined && store.traits.writable,
    has: { history: !!volume.history, shares: !!volume.shares, keys: !!volume.keys, upkeep: !!volume.upkeep },
    byRecoveryKey: !!volume.keys && bare(secret.password) === bare(volume.keys.recoveryKey()),
    pollMs: store.traits.pollIntervalMs,
  };
  let { password = '' } = secret;
  return proxy({
    facts: () => facts,
    halt: (): Halt | undefined => volume.halt && (volume.halt.next === 'reopen' ? 'rekeyed' : 'rolled-back'),
    ...browsing(volume),
    ...sending(volume),
    ...sealing(volume),
    // The page offers no change where the store takes none.
    ...(edit?.editing(session, source, watch, journals) ??
      ({ followSteps() {}, retry: () => watch.retry() } as unknown as Editing)),
    ...managed,
    async changePassword(next: string, signal?: AbortSignal): Promise<void> {
      await managed.changePassword(next, signal);
      password = next;
      await pair(session, next);
    },
    pairAnother: () => pairAnother(session, password),
  });
}

export type OpenVolume = ReturnType<typeof expose>;

async function prepare(source: Source, secret: Secret, host: Remote<Host>) {
  host.onStep('connecting');
  const watch = new StoreWatch((message) => void host.onWait(message));
  const platform = platformOf(host);
  const connection =
    source.kind === 'public' || source.kind === 'relay' || source.kind === 'folder'
      ? await connect(source, platform, host, watch)
      : await (await import('./direct.ts').catch(partMissing)).connectDirectly(
          source,
          secret,
          platform,
          host,
          watch,
        );
  const { store, device, joinPool, warning, explain = (error) => error } = connection;
  if (warning) host.onWarning(warning);
  async function pair(session: Session, newPassword?: string): Promise<Session> {
    if (connection.pair) await host.onPaired(await connection.pair(session, newPassword));
    return session;
  }
  async function pairAnother(session: Session, password: string) {
    const { pairThrough } = await import('./direct.ts').catch(partMissing);
    return connection.borrowAccess && pairThrough(session, password, await connection.borrowAccess());
  }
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
  return { source, store, device, options, watch, edit, journals, pair, pairAnother, explain };
}

type Prepared = Awaited<ReturnType<typeof prepare>>;

export async function open(source: Source, secret: Secret, host: Remote<Host>): Promise<OpenVolume> {
  const prepared = await prepare(source, secret, host);
  const { store, device, options, pair, explain } = prepared;
  const session = await openSession(device, store, secret, options).catch((error) =>
    Promise.reject(explain(error)),
  );
  return expose(await pair(session), secret, prepared);
}

export async function create(source: Source, password: string, host: Remote<Host>): Promise<OpenVolume> {
  const prepared = await prepare(source, { password }, host);
  const { store, device, options, pair } = prepared;
  return expose(await pair(await createSession(device, store, password, options)), { password }, prepared);
}
