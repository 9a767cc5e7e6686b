import {
  type Contact,
  openAnywhere,
  openSession as openWhole,
  type SessionOptions,
  unlockOptionsFor,
  type Session as WholeVolume,
} from '@ffs/client';
import { isLink, localNameOf } from '@ffs/client/node';
import {
  FfsError,
  type Files,
  hasCode,
  type OpenOptions,
  type Secret,
  type Store,
  shareNeedsPassword,
  type UnlockOptions,
  type Volume,
} from '@ffs/core';
import { listMounts, type PendingWork, pendingWork } from '@ffs/machine';
import type { HostStore, StoreOptions } from '@ffs/stores';
import { momentOf } from '../history/moment.ts';
import type { CommonOptions } from './command.ts';
import { deviceOf, findOptionsOf } from './device.ts';
import { describeError, EXIT, exitStatusOf, raiseExitStatus } from './exit.ts';
import { Output } from './output.ts';
import { mainPassword, readPassword } from './password.ts';
import { quote } from './quote.ts';
import { resolveStore, storeFlagsOf } from './store.ts';
import { formatSize } from './units.ts';

export interface Session {
  volume: Volume;
  /** The volume, or its state at `--at`. */
  files: Files;
  store: HostStore;
  /** The client's session, which knows the volume's pool. */
  whole: WholeVolume;
  secret: Secret;
  out: Output;
  /** The one that it was opened with. */
  contact?: Contact;
  /** This machine's mounts of the volume, and what they have not published. */
  pending(): Promise<PendingWork>;
  /** Closes the volume and the store. It does not commit. */
  close(): Promise<void>;
}

export interface Access extends OpenOptions {
  /** What the log shows for this command's commit. */
  message?: string;
  /** In place of the user's usual password. */
  secret?: Secret;
  platform?: UnlockOptions['platform'];
  /** Runs once the volume is found, for options that depend on which it is, such as a journal. */
  prepare?: SessionOptions['prepare'];
  /** Watches the store. Together with `offline`, the volume opens from its copy if the store is away. */
  contact?: Contact;
  /** Makes it give up on a store that is away, after retrying each call this long. */
  retryingMs?: number;
}

/** What the core needs to unlock or create a volume in `store` on behalf of this command. */
export function unlockOptionsOf(store: Store, options: CommonOptions): UnlockOptions {
  return unlockOptionsFor(deviceOf(options), store, findOptionsOf(options));
}

/**
 * Opens STORE, runs `work`, and closes. Unless `access.readOnly`, it first refuses a volume that cannot be
 * changed, and commits after `work` has succeeded.
 */
export async function withVolume<T>(
  address: string,
  options: CommonOptions,
  access: Access,
  work: (session: Session) => Promise<T>,
): Promise<T> {
  const session = await openSession(address, options, access);
  try {
    if (!access.readOnly) requireWritable(session.volume);
    const result = await work(session);
    if (!access.readOnly) await commit(session, access.message);
    return result;
  } finally {
    await session.close();
  }
}

/** Commits, and shows what is left to upload meanwhile. */
export async function commit(
  { volume, out }: Session,
  message: string | undefined,
  date?: number,
): Promise<void> {
  out.uploadProgress(() => volume.activity());
  await volume.commit({ message, date });
  out.endProgress();
}

/** For commands that commit and close by themselves. Others use {@link withVolume}. */
export async function openSession(address: string, options: CommonOptions, access: Access): Promise<Session> {
  const out = new Output(options);
  const { message: _message, secret: givenSecret, platform, contact, retryingMs, ...openOptions } = access;
  const stores: StoreOptions = {
    patienceMs: retryingMs,
    onSlowDown: (ms) => contact?.excuse(ms),
    onWait: (message, next) =>
      (contact?.failsFast && contact.away) || storeFlagsOf(options).onWait?.(message, next),
  };
  const name = await localNameOf(address);
  const offline = isLink(name) ? undefined : access.offline;
  const mayBeAway = contact && offline;
  const { store: first, shareToken } = mayBeAway ? {} : await resolveStore(address, options, stores);
  let unclaimed = first;
  let whole: WholeVolume | undefined;
  const close = async () => {
    out.endProgress();
    contact?.close();
    await (whole ?? unclaimed)?.close?.();
  };
  try {
    const secret = givenSecret ?? (await readSecret(shareToken, options));
    unclaimed = undefined;
    const device = { ...deviceOf(options, platform, stores), wrapStore: contact?.watch.bind(contact) };
    const opening = {
      acceptRollback: options.acceptRollback,
      ...findOptionsOf(options),
      ...journalNotices(out),
      ...openOptions,
      offline,
    };
    const openStore = async (whole = address) => (await resolveStore(whole, options, stores)).store;
    whole = mayBeAway
      ? await openAnywhere(device, { contact, openStore, givesUp: !!retryingMs }, secret, {
          ...opening,
          offline,
        })
      : await openWhole(device, first ?? (await openStore()), secret, opening);
    const { volume, store, found } = whole;
    if (volume.behind === 'damaged' && !access.salvage) {
      out.warn('The newest state of the volume is damaged, so this is an earlier one. Run "ffs check".');
      raiseExitStatus(EXIT.damage);
    }
    const files = options.at === undefined ? volume : await filesAt(volume, options.at);
    const pending = () => pendingWork(volume.id, found.addresses);
    out.endProgress();
    return { volume, files, store, whole, secret, out, contact, pending, close };
  } catch (error) {
    await close();
    if (hasCode(error, 'no-volume')) await refuseMountPoint(name);
    throw error;
  }
}

/** A mount point passes for a folder store with no volume in it, and the password would get the blame. */
async function refuseMountPoint(address: string): Promise<void> {
  const mount = (await listMounts()).find(({ mountPoint }) => mountPoint === address);
  if (!mount) return;
  throw new FfsError('usage', `${quote(address)} is a mount point. Give its store, ${quote(mount.store)}.`);
}

function journalNotices(out: Output): SessionOptions {
  return {
    onRecovering: (bytes) =>
      out.note(`Publishing ${formatSize(bytes)} that an interrupted mount left on this machine.`),
    onRecoveryFailure(error) {
      out.warn(`What an interrupted mount wrote is still waiting on this machine. ${describeError(error)}`);
      raiseExitStatus(exitStatusOf(error));
    },
  };
}

export async function readSecret(shareToken: string | undefined, options: CommonOptions): Promise<Secret> {
  const source = mainPassword(options);
  if (shareToken === undefined) return { password: await readPassword(source) };
  if (!shareNeedsPassword(shareToken)) return { shareToken };
  return { shareToken, password: await readPassword(source, 'Password of the share:') };
}

async function filesAt(volume: Volume, when: string): Promise<Files> {
  const history = featureOf(volume, 'history');
  return history.at(await momentOf(history, when));
}

/** So that a command is refused before it starts, not at its first change. */
export function requireWritable(volume: Volume): void {
  if (volume.readOnly) throw new FfsError('EROFS', `Nothing can be changed here: ${volume.readOnly}`);
}

/** One of the parts that only native volumes have, or an error that says why this one lacks it. */
export function featureOf<Name extends 'history' | 'shares' | 'keys' | 'upkeep'>(
  volume: Volume,
  name: Name,
): NonNullable<Volume[Name]> {
  const feature = volume[name];
  if (feature) return feature;
  throw new FfsError(
    'ENOTSUP',
    volume.format === 'share'
      ? 'A share link only gives the shared files. Open the volume itself for this.'
      : 'The classic format cannot do this. Move the volume to the native format with "ffs import".',
  );
}
