import type { Standing } from '@ffs/core';
import { ask } from './control-socket.ts';
import {
  createJournal,
  type FoundJournal,
  findJournals,
  journalKey,
  type OwnedJournal,
} from './journal-folder.ts';

const STATUS_TIMEOUT_MS = 10_000;

export interface MountStatus {
  /** A folder, or the URL of a WebDAV server. */
  mountPoint: string;
  store: string;
  pid: number;
  /** Whether anything has changed that the store does not have. */
  dirty: boolean;
  pendingBytes: number;
  uploadedBytes: number;
  /** Why the last upload failed, until one succeeds. */
  failure?: string;
}

export interface MountStanding extends Standing {
  offline: boolean;
}

/** How a request to a mount ended, in a form that crosses a socket. */
export interface Outcome {
  value?: unknown;
  /** For the asker to show, since nobody sees what a background mount prints. */
  warning?: string;
  error?: { code?: string; message: string };
}

/** What a mount does for other processes of its user. None of these may reject. */
export interface MountControl {
  status(): MountStatus;
  /** Resolves once every change so far is in the store, or the attempt has failed. */
  publish(): Promise<Outcome>;
  /** Resolves once the mount is gone and its last upload is over. */
  ended(): Promise<Outcome>;
  /** Has it end as a signal would. */
  stop?(): void;
  /** The status of the whole volume, or undefined if the mount cannot tell. */
  report?(options: { quick?: boolean }): Promise<unknown>;
  /** It asks nothing of the store. */
  standing?(): Promise<MountStanding | undefined>;
  /** `path` is from the top of the mount. */
  setPin?(change: 'pin' | 'unpin', path: string): Promise<Outcome>;
}

/** A mount in another process. Its methods give undefined if that process has died. */
export interface LiveMount extends MountStatus {
  refresh(): Promise<MountStatus | undefined>;
  publish(): Promise<Outcome | undefined>;
  ended(signal: AbortSignal): Promise<Outcome | undefined>;
  stop(): Promise<void>;
  report<T>(options: { quick?: boolean }): Promise<T | undefined>;
  standing(): Promise<MountStanding | undefined>;
  setPin(change: 'pin' | 'unpin', path: string): Promise<Outcome | undefined>;
}

/** Gives a mount its journal. It is listed from the moment that `control` returns something. */
export function registerMount(
  volumeId: string,
  storeAddress: string,
  control: () => MountControl | undefined,
): Promise<OwnedJournal> {
  return createJournal(journalKey(volumeId, storeAddress), async (question) => {
    if (question === 'report' || question === 'quick-report')
      return control()?.report?.({ quick: question !== 'report' });
    if (question === 'standing') return control()?.standing?.();
    if (question === 'stop') return control()?.stop?.();
    const [change, path] = question.split(' ');
    if (change === 'pin' || change === 'unpin')
      return control()?.setPin?.(change, Buffer.from(path ?? '', 'base64').toString());
    const known = question === 'status' || question === 'publish' || question === 'ended';
    return known ? control()?.[question]() : undefined;
  });
}

/** This user's mounts, except those that leave no trace. */
export async function listMounts(): Promise<LiveMount[]> {
  return mountsOf(await findJournals());
}

export async function mountsOf(journals: FoundJournal[]): Promise<LiveMount[]> {
  const mounts = journals
    .filter(({ live }) => live)
    .map(async ({ socket }): Promise<LiveMount | undefined> => {
      const refresh = () => ask<MountStatus>(socket, 'status', AbortSignal.timeout(STATUS_TIMEOUT_MS));
      const status = await refresh();
      return (
        status && {
          ...status,
          refresh,
          publish: () => ask(socket, 'publish'),
          stop: () => ask(socket, 'stop'),
          report: ({ quick }) => ask(socket, quick ? 'quick-report' : 'report'),
          standing: () => ask(socket, 'standing', AbortSignal.timeout(STATUS_TIMEOUT_MS)),
          setPin: (change, path) => ask(socket, `${change} ${Buffer.from(path).toString('base64')}`),
          ended: (signal) => ask(socket, 'ended', signal),
        }
      );
    });
  return (await Promise.all(mounts)).filter((mount) => mount !== undefined);
}
