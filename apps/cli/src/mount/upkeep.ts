import { hasCode } from '@ffs/core';
import { publish, startHousekeeping } from '@ffs/daemon/mount';
import { formatTime } from '../frame/units.ts';
import type { Opened } from './open.ts';

interface UpkeepOptions {
  writable: boolean;
  onError(error: unknown): void;
  /** Told at each poll that finds the volume's keys replaced. */
  onRekeyed(): void;
}

export interface Upkeep {
  /** Brings the offline copy up to date, in the background. */
  tend(): void;
  stop(): void;
}

/** All that a mount does by itself: it publishes, polls, collects, keeps its copy current and waits out an outage. */
export function startUpkeep(opened: Opened, { writable, onError, onRekeyed }: UpkeepOptions): Upkeep {
  const { volume, store, contact, tender, out } = opened;
  let [isStopped, wasHalted] = [false, false];
  const report = (error: unknown) => {
    if (isStopped) return;
    if (hasCode(volume.halt, 'no-volume')) onRekeyed();
    if (!(tender && contact.away && hasCode(error, 'unreachable'))) onError(error);
  };
  const tend = () => void (isStopped || tender?.tend().catch(report));

  async function afterPoll(): Promise<void> {
    // The volume warns when it stops taking changes.
    if (wasHalted && !volume.halt) out.note('The store is whole again, and the mount takes changes.');
    wasHalted = volume.halt !== undefined;
    if (hasCode(volume.halt, 'no-volume')) onRekeyed();
    tend();
  }

  async function catchUp(): Promise<void> {
    await tender?.catchUp({ onRecoveryFailure: report });
    if (writable && !volume.halt && volume.activity().dirty) await publish(volume);
    await afterPoll();
  }

  function noteContact(): void {
    const { away, lastContact } = contact;
    const since = lastContact === undefined ? '' : ` Last contact: ${formatTime(lastContact)}.`;
    if (away) out.warn(`Working offline, with what is on this machine. ${away.message}${since}`);
    else out.note('The store is back. Catching up.');
    if (!away) catchUp().catch(report);
  }

  const stopHousekeeping = startHousekeeping(volume, {
    // A member that joins the pool may need a slower pace.
    get commitIntervalMs() {
      return store.traits.commitIntervalMs;
    },
    get pollIntervalMs() {
      return store.traits.pollIntervalMs;
    },
    writable,
    onError: report,
    afterPoll,
    afterCommit: tend,
    mayCollect: () => !volume.halt && !contact.away && store.traits.partOfPool === undefined,
  });
  if (tender) {
    if (contact.away) noteContact();
    contact.onChange = noteContact;
    contact.keepTrying();
    tend();
  }
  return {
    tend,
    stop() {
      isStopped = true;
      contact.onChange = undefined;
      stopHousekeeping();
    },
  };
}
