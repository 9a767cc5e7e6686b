// A mount with `--no-trace` has no socket and no journal. Only the kernel tells of it.

import { constants, open } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { FfsError } from '@ffs/core';
import {
  deadWithoutJournal,
  detachedTracelessMounts,
  endsInFailure,
  hasJournal,
  runningTracelessMounts,
  tracelessMountPoints,
} from '@ffs/daemon/mount';
import { hasErrno } from '@ffs/machine';
import type { Output } from '../frame/output.ts';
import { quote } from '../frame/quote.ts';

const POLL_MS = 250;
/** A mount's process outlives its unmount by a moment. */
const ENDING_PATIENCE_MS = 3000;

/**
 * For a mount that this process cannot talk to. One made with `--no-trace` has no journal, so its fsync
 * waits for the store.
 */
export async function syncThroughKernel(mountPoint: string): Promise<void> {
  if (await hasJournal(mountPoint)) {
    throw new FfsError(
      'EPERM',
      `The mount at ${quote(mountPoint)} does not answer, so its uploads cannot be awaited. Run this as the user who mounted it, with the same XDG_STATE_HOME.`,
    );
  }
  try {
    const root = await open(mountPoint, constants.O_RDONLY | constants.O_SYNC);
    // A mount of the first release knows only this.
    await root.sync().finally(() => root.close());
  } catch (cause) {
    if (hasErrno(cause, 'ENODATA')) {
      const message = `Some of what was written to ${quote(mountPoint)} is lost, or the volume has gone from its store, been rolled back or been rekeyed. Compare it with your originals.`;
      throw new FfsError('damaged', message, { cause });
    }
    const full = hasErrno(cause, 'ENOSPC');
    throw new FfsError(
      full ? 'full' : 'unreachable',
      `The store ${full ? 'is full' : 'does not take the changes'}. ${quote(mountPoint)} stays mounted and keeps them. Try again later.`,
      { cause },
    );
  }
}

/** An earlier mount may still answer for the same folder, so its answer does not rule this out. */
export const isTraceless = async (mountPoint: string) => (await tracelessMountPoints()).includes(mountPoint);

export const hasDiedWithoutJournal = async (mountPoint: string) =>
  (await deadWithoutJournal(mountPoint)).length > 0;

export const diedWithoutJournal = (mountPoint: string, advice: string) =>
  new FfsError(
    'damaged',
    `The mount at ${quote(mountPoint)} has died. It had no journal, so what it had not uploaded is lost. ${advice}`,
  );

/** Nothing tells which store a mount with `--no-trace` has, so this waits for all of them. */
export async function syncTracelessMounts(out: Output): Promise<void> {
  const dead = await deadWithoutJournal();
  for (const mountPoint of dead) out.fail(diedWithoutJournal(mountPoint, 'Clear it with "ffs unmount".'));
  for (const mountPoint of await tracelessMountPoints())
    if (!dead.includes(mountPoint)) await syncThroughKernel(mountPoint).catch((error) => out.fail(error));
  await requireNoneDetached().catch((error) => out.fail(error));
}

export const failedAtItsEnd = () =>
  new FfsError(
    'damaged',
    'A mount with --no-trace failed as it ended, so its last changes may be lost. Mount it again, and compare it with your originals.',
  );

/** Throws if such a mount (of that folder, if given) fails at its end during `work`, after which it leaves no sign. */
export async function watchingTracelessMounts<T>(
  mountPoint: string | undefined,
  work: () => Promise<T>,
): Promise<T> {
  const abandon = new AbortController();
  const sources = await runningTracelessMounts(mountPoint);
  const failures = sources.map((source) => endsInFailure(source, abandon.signal));
  try {
    const result = await work();
    const running = await runningTracelessMounts(mountPoint);
    for (const [index, source] of sources.entries())
      if (!running.includes(source) && (await failures[index])) throw failedAtItsEnd();
    return result;
  } finally {
    abandon.abort();
  }
}

/** Nothing can ask such a mount once it has left its folder, so it has to end. */
export async function requireNoneDetached(mountPoint?: string): Promise<void> {
  for (let waited = 0; (await detachedTracelessMounts(mountPoint)).length > 0; waited += POLL_MS) {
    if (waited >= ENDING_PATIENCE_MS) {
      const message =
        'A mount with --no-trace has left its folder, but is still in use or uploading. Close its files, and try again.';
      throw new FfsError('EBUSY', message);
    }
    await sleep(POLL_MS);
  }
}
