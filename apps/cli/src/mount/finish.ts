import { FfsError, hasCode, type Volume } from '@ffs/core';
import { COMMIT_MESSAGE, type Mount } from '@ffs/daemon/mount';
import { pendingWork } from '@ffs/machine';
import { describeError } from '../frame/exit.ts';
import { quote } from '../frame/quote.ts';
import { formatCount, formatSize } from '../frame/units.ts';
import type { Opened } from './open.ts';

/** Throws if the store has lost what was committed before, or the volume has gone from it. `giveUp` ends only the asking. */
export async function requireStillStored(
  volume: Volume,
  mount: Mount | undefined,
  giveUp?: Promise<void>,
): Promise<void> {
  await Promise.race([volume.refresh(), ...(giveUp ? [giveUp] : [])]).catch((error) => {
    // Each commit was confirmed when it was made, so a store that is away now is no failure.
    if (hasCode(error, 'no-volume')) throw error;
  });
  if (volume.halt) throw volume.halt;
  requireNoLostWrites(volume, mount?.lostWrites?.());
}

/** What an earlier mount wrote counts as written before, so it too must be stored. */
export async function finishLeftJournals({ whole, contact, tender }: Opened): Promise<void> {
  try {
    if (tender && contact.away && (await hasJournals(whole, 'abandonedJournals'))) {
      if (!(await contact.isThere())) throw contact.away;
    }
    await whole.publishLeftJournals();
  } catch (cause) {
    const message = `${describeError(cause)}\nWhat an earlier mount wrote is still waiting on this machine.`;
    throw new FfsError(cause instanceof FfsError ? cause.code : 'unreachable', message, { cause });
  }
  if (await hasJournals(whole, 'busyJournals')) throw journalIsBusy();
}

export const journalIsBusy = () =>
  new FfsError(
    'EBUSY',
    'Changes wait in a journal that another ffs process is publishing, or whose mount does not answer. Try again later.',
  );

/** Throws if changes to the volume wait in a journal that no running mount answers for. */
export async function requireNoOtherJournals(whole: Opened['whole']): Promise<void> {
  if (await hasJournals(whole, 'busyJournals')) throw journalIsBusy();
  if (await hasJournals(whole, 'abandonedJournals')) {
    const advice = `Publish them with "ffs sync ${quote(whole.store.address)}".`;
    throw new FfsError('EBUSY', `An interrupted mount left changes here. ${advice}`);
  }
}

async function hasJournals({ volume, found }: Opened['whole'], kind: 'abandonedJournals' | 'busyJournals') {
  for (const id of [volume.id, ...(volume.formerIds ?? [])])
    if ((await pendingWork(id, found.addresses))[kind] > 0) return true;
  return false;
}

export function requireNoLostWrites(volume: Volume, lostByMount: string[] = []): void {
  const { lostFiles = [], lostFromJournals = [] } = volume.activity();
  const [path, ...others] = new Set([...lostFiles, ...lostFromJournals, ...lostByMount]);
  if (path === undefined) return;
  const more = others.length > 0 ? ` and ${formatCount(others.length, 'other file')}` : '';
  const message = `What was written to ${quote(path)}${more} is lost, and must be written again. The rest is stored.`;
  throw new FfsError('damaged', message, { path });
}

/** Publishes what an ended mount still holds, or throws an error that says what is left and where. */
export async function finishUploads(
  { volume, store, out, contact, tender }: Opened,
  { hasJournal, giveUp }: { hasJournal: boolean; giveUp: Promise<void> },
): Promise<void> {
  const saveLocally = async () =>
    hasJournal &&
    volume.sync().then(
      () => true,
      () => false,
    );
  const { dirty, pendingBytes } = volume.activity();
  if (dirty && (tender || !store.traits.local)) {
    // An upload may take longer than the machine stays on.
    await saveLocally();
    if (tender) await Promise.race([contact.isThere(), giveUp]);
    if (!store.traits.local && !(tender && contact.away))
      out.note(`Uploading the last changes (${formatSize(pendingBytes)}). Ctrl-C stops waiting.`);
  }
  out.uploadProgress(() => volume.activity());
  try {
    await Promise.race([
      volume.commit({ message: COMMIT_MESSAGE }),
      ...(dirty ? [contact.untilAway()] : []),
      giveUp.then(() => Promise.reject(new FfsError('cancelled', 'The upload was interrupted.'))),
    ]);
  } catch (cause) {
    // The commit is stored, and `requireStillStored` names what it lacks.
    if (cause instanceof FfsError && cause.reason === 'writes-lost') return;
    const publishLater = `Run "ffs sync ${quote(store.address)}" to publish them.`;
    const fate = (await saveLocally())
      ? `They are safe in this machine's journal. ${publishLater}`
      : hasJournal
        ? `Only those that an fsync covered are in this machine's journal. ${publishLater}`
        : 'This mount had no journal, so those that no fsync covered are lost.';
    const pending = `Changes (${formatSize(volume.activity().pendingBytes)}) are not in the store.`;
    const code = cause instanceof FfsError ? cause.code : 'unreachable';
    throw new FfsError(code, `${describeError(cause)}\n${pending} ${fate}`, { cause });
  }
}
