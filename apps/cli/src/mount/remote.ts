import { type ErrorCode, FfsError } from '@ffs/core';
import { canonicalPath } from '@ffs/daemon/mount';
import { type LiveMount, listMounts, type MountStatus, type Outcome } from '@ffs/machine';
import { describeError } from '../frame/exit.ts';
import type { Output } from '../frame/output.ts';
import { quote } from '../frame/quote.ts';

const PROGRESS_INTERVAL_MS = 250;

export function outcomeOf(work: Promise<unknown>): Promise<Outcome> {
  return work.then(
    (value) => ({ value }),
    (error) => ({
      error: { code: error instanceof FfsError ? error.code : undefined, message: describeError(error) },
    }),
  );
}

/** A mount that is gone may still be uploading, so several processes can name one mount point. */
export async function mountsAt(mountPoint: string): Promise<LiveMount[]> {
  return (await listMounts()).filter((mount) => mount.mountPoint === mountPoint);
}

/** Shows another process's upload until `work` ends, and throws what that process met. */
export async function follow(
  mount: LiveMount,
  work: Promise<Outcome | undefined>,
  out: Output,
): Promise<void> {
  let status: MountStatus = mount;
  out.uploadProgress(() => status);
  const timer = setInterval(async () => {
    status = (await mount.refresh()) ?? status;
  }, PROGRESS_INTERVAL_MS);
  const outcome = await work.finally(() => clearInterval(timer));
  out.endProgress();
  if (!outcome) {
    throw new FfsError(
      'cancelled',
      `The mount's process died. Run "ffs sync ${quote(mount.store)}" to publish what it left.`,
    );
  }
  if (outcome.warning) out.warn(outcome.warning);
  resultOf(outcome);
}

function resultOf({ value, error }: Outcome): unknown {
  if (!error) return value;
  throw error.code ? new FfsError(error.code as ErrorCode, error.message) : new Error(error.message);
}

/** Has the mount that holds a path pin or unpin it. */
export async function askMountOf<T>(given: string, change: 'pin' | 'unpin'): Promise<T> {
  const path = given && (await canonicalPath(given));
  const holders = (await listMounts()).filter(({ mountPoint }) => `${path}/`.startsWith(`${mountPoint}/`));
  const [mount] = holders.sort((a, b) => b.mountPoint.length - a.mountPoint.length);
  if (!mount) {
    const message = `${quote(given)} is not in a mount of yours. Mount the volume with --cache, and give a path there.`;
    throw new FfsError('usage', message);
  }
  const outcome = await mount.setPin(change, path.slice(mount.mountPoint.length) || '/');
  if (outcome) return resultOf(outcome) as T;
  throw new FfsError('cancelled', `The mount at ${quote(mount.mountPoint)} does not answer. Mount it again.`);
}
