import { fileURLToPath } from 'node:url';
import { partialViewNotice } from '@ffs/client';
import type { FfsError, Store, Volume } from '@ffs/core';
import { nodePlatform } from '@ffs/core/node';
import { loadAddon, mountVolume, publish, startHousekeeping, withPrimitives } from '@ffs/daemon/mount';
import {
  type MountControl,
  type MountStatus,
  type Outcome,
  type OwnedJournal,
  registerMount,
} from '@ffs/machine';
import { withAdvice } from '../frame/advice.ts';
import type { CommonOptions } from '../frame/command.ts';
import { describeError, nextSignal } from '../frame/exit.ts';
import type { Output } from '../frame/output.ts';
import { openSession, type Session } from '../frame/session.ts';
import { reportOf } from '../status/report.ts';
import { withThreads } from '../threads/pool.ts';
import { isBackgroundProcess, leaveParent, reportMounted, secretFromParent } from './background.ts';
import { finishUploads, requireStillStored } from './finish.ts';
import { outcomeOf } from './remote.ts';

/** The build puts the binding's source beside the bundle. */
const BINDING_SOURCE = fileURLToPath(new URL('fuse', import.meta.url));
const REPEAT_WARNING_MS = 60_000;

export interface MountFlags extends CommonOptions {
  readOnly?: boolean;
  subdir: string;
  keepOwners?: boolean;
  allowOther?: boolean;
  journalSize?: number;
}

/** The life of a mount: open, serve until it is unmounted or signalled, publish the rest, and clean up. */
export async function runMount(address: string, mountPoint: string, flags: MountFlags): Promise<void> {
  const addon = await loadAddon(BINDING_SOURCE, flags.trace);
  const readOnly = flags.readOnly || flags.at !== undefined;
  let owned: OwnedJournal | undefined;
  let control: MountControl | undefined;
  let keepJournal = false;

  async function serve(session: Session): Promise<void> {
    const { volume, store, files, out } = session;
    const writable = !readOnly && !volume.readOnly;
    if (!readOnly && volume.readOnly) out.note(`This mount is read-only: ${volume.readOnly}`);
    const hasJournal = writable && flags.trace && volume.format === 'native';
    const showsAll = flags.subdir === '/' && flags.at === undefined;
    const onError = warnWithoutRepeats(out);
    control = {
      status: () => statusOf(volume, store, mountPoint),
      publish: () =>
        outcomeOf(writable ? publish(volume).then(() => requireStillStored(volume)) : Promise.resolve()),
      ended: () => ended,
      // A mount of one folder or of the past gives away nothing about the rest.
      report: async (options) => (showsAll ? reportOf(session, options).catch(() => undefined) : undefined),
    };
    const signalled = nextSignal();
    const mount = await mountVolume(addon, {
      ...{ volume, store, files, mountPoint, writable, hasJournal, onError, subdir: flags.subdir },
      ...{ keepOwners: flags.keepOwners ?? false, allowOther: flags.allowOther ?? false },
    });
    keepJournal = hasJournal;
    const stopHousekeeping = startHousekeeping(volume, {
      // A member that joins the pool may need a slower pace.
      get commitIntervalMs() {
        return store.traits.commitIntervalMs;
      },
      get pollIntervalMs() {
        return store.traits.pollIntervalMs;
      },
      writable,
      onError,
      afterPoll: noteRecovery(session),
      mayCollect: () => !volume.halt && store.traits.partOfPool === undefined,
    });
    if (isBackgroundProcess()) leaveParent();
    else reportMounted(out, mountPoint, process.pid);

    await Promise.race([mount.ended, signalled.then(() => mount.end()).catch(onError)]);
    stopHousekeeping();
    if (writable) await finishUploads(session, { hasJournal, giveUp: nextSignal() });
    keepJournal = false;
    if (writable) await Promise.race([requireStillStored(volume), nextSignal()]);
  }

  async function openAndServe(): Promise<void> {
    const session = await openSession(address, flags, {
      readOnly,
      platform: withPrimitives(withThreads(nodePlatform), addon.primitives),
      secret: isBackgroundProcess() ? await secretFromParent() : undefined,
      async prepare({ id }, store) {
        if (flags.trace) owned = await registerMount(id, store.address, () => control);
        return {
          journal: readOnly ? undefined : owned?.journal,
          journalBytes: flags.journalSize,
        };
      },
    });
    await serve(session).finally(() => session.close());
  }

  const life = openAndServe().finally(() => (keepJournal ? owned?.release() : owned?.remove()));
  const ended: Promise<Outcome> = outcomeOf(life);
  // A request to a store that is away may still be waiting for its next try.
  await life.finally(() => setTimeout(() => process.exit(), 1000).unref());
}

function statusOf(volume: Volume, store: Store, mountPoint: string): MountStatus {
  const { failure, ...activity } = volume.activity();
  const trouble = volume.halt ?? failure;
  return {
    mountPoint,
    store: store.address,
    pid: process.pid,
    ...activity,
    failure: trouble ? withAdvice(trouble.message, (trouble as FfsError).next) : partialViewNotice(store),
  };
}

/** The volume warns when it stops taking changes. This says when it takes them again. */
function noteRecovery({ volume, out }: Session): () => Promise<void> {
  let wasHalted = false;
  return async () => {
    if (wasHalted && !volume.halt) out.note('The store is whole again, and the mount takes changes.');
    wasHalted = volume.halt !== undefined;
  };
}

/** A store that is away fails every poll and every read in the same way. */
function warnWithoutRepeats(out: Output): (error: unknown) => void {
  const recent = new Set<string>();
  return (error) => {
    const message = describeError(error);
    if (recent.has(message)) return;
    recent.add(message);
    setTimeout(() => recent.delete(message), REPEAT_WARNING_MS).unref();
    out.warn(message);
    if (process.env.FFS_DEBUG) console.error(error);
  };
}
