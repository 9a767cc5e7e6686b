import { once } from 'node:events';
import { within } from '@ffs/client';
import { localNameOf, readPicture } from '@ffs/client/node';
import { FfsError, hasCode, type Platform, type Secret } from '@ffs/core';
import type { Mount, MountOptions } from '@ffs/daemon/mount';
import type { MountControl, Outcome } from '@ffs/machine';
import { describeError, nextSignal } from '../frame/exit.ts';
import { Output } from '../frame/output.ts';
import { isBackgroundProcess, secretFromParent } from './background.ts';
import { controlOf } from './control.ts';
import { finishLeftJournals, finishUploads, requireStillStored } from './finish.ts';
import { isReadOnly, letGo, type MountFlags, type Opened, openForMount } from './open.ts';
import { outcomeOf } from './remote.ts';
import { startUpkeep, type Upkeep } from './upkeep.ts';

const REPEAT_WARNING_MS = 60_000;
const LAST_COPY_PATIENCE_MS = 30_000;
const COPY_IS_BEHIND = 'The offline copy is not up to date. The next mount with --cache goes on with it.';

/** How programs reach a mounted volume: through FUSE, or WebDAV. */
export interface Front {
  /** A folder or a URL. */
  mountPoint: string;
  platform: Platform;
  show(options: MountOptions): Promise<Mount>;
  /** Called once it answers. */
  announce(out: Output): void;
}

/** The life of a mount: open, serve until it is unmounted or signalled, publish the rest, and clean up. */
export async function runMount(given: string, flags: MountFlags, front: Front): Promise<void> {
  // The store may be opened again after a background mount has left its working directory.
  const address = await localNameOf(given);
  const { mountPoint, platform } = front;
  const out = new Output(flags);
  const onError = warnWithoutRepeats(out);
  let control: MountControl | undefined;
  const open = (secret: Secret | undefined, acceptRollback = flags.acceptRollback) =>
    openForMount(address, { ...flags, acceptRollback }, { platform, secret, control: () => control });

  let opened = await open(isBackgroundProcess() ? await secretFromParent() : undefined);
  let upkeep: Upkeep | undefined;
  let shown: Mount | undefined;
  /** Set while the mount follows a rekey, and for good once its password has proved useless. */
  let following: Promise<void> | undefined;
  const stop = new AbortController();
  let isAllStored = false;
  let warning: string | undefined;
  const writable = !isReadOnly(flags) && !opened.volume.readOnly;
  const hasJournal = writable && flags.trace && opened.volume.format === 'native';

  function answerCommands(): void {
    control = controlOf({
      opened,
      flags,
      mountPoint,
      writable,
      shown: () => shown,
      ended: () => ended,
      stop: () => stop.abort(),
      tend: () => upkeep?.tend(),
    });
  }

  function keepUp(mount: Mount): void {
    const onRekeyed = () => {
      if (!opened.tender || flags.at !== undefined) return;
      following ??= followRekey(mount).catch((error) => {
        if (hasCode(error, 'no-volume')) return;
        following = undefined;
        onError(error);
      });
    };
    upkeep = startUpkeep(opened, { writable, onError, onRekeyed });
  }

  /** Goes on under the new keys, if the same password opens them. */
  async function followRekey(mount: Mount): Promise<void> {
    const old = opened;
    // Only the rollback that the user saw at the start was accepted.
    const next = await open(old.secret, false);
    try {
      if (!next.volume.formerIds?.includes(old.volume.id)) throw old.volume.halt;
      if (hasJournal && old.owned) {
        await old.volume.sync();
        await next.volume.recover(old.owned.journal);
      }
    } catch (error) {
      await next.close().finally(() => letGo(next.owned));
      throw error;
    }
    upkeep?.stop();
    opened = next;
    answerCommands();
    await mount.switchTo(next.volume, next.store);
    await old.close().finally(() => old.owned?.remove());
    out.note('The volume has been rekeyed. The mount goes on under the new keys.');
    following = undefined;
    keepUp(mount);
  }

  async function serve(): Promise<void> {
    const { volume, store, files } = opened;
    if (!isReadOnly(flags) && volume.readOnly) out.note(`This mount is read-only: ${volume.readOnly}`);
    answerCommands();
    const signalled = Promise.race([nextSignal(), once(stop.signal, 'abort')]);
    const mount = await front.show({
      ...{ volume, store, files, mountPoint, writable, hasJournal, onError, subdir: flags.subdir },
      ...{ keepOwners: flags.keepOwners ?? false, allowOther: flags.allowOther ?? false },
      isTraceless: writable && !flags.trace,
      readPicture: flags.thumbnails && volume.format === 'native' ? readPicture : undefined,
      requireStillStored: writable ? () => requireStillStored(opened.volume, shown) : undefined,
    });
    shown = mount;
    keepUp(mount);
    front.announce(out);

    await Promise.race([mount.ended, signalled.then(() => mount.end()).catch(onError)]);
    const giveUp = nextSignal();
    await Promise.race([mount.finishPictures(), giveUp]);
    await following;
    upkeep?.stop();
    try {
      if (writable) await finishUploads(opened, { hasJournal, giveUp });
      isAllStored = true;
      const givenUp = () => Promise.reject(new FfsError('cancelled', 'The upload was interrupted.'));
      if (writable) await Promise.race([finishLeftJournals(opened), giveUp.then(givenUp)]);
    } finally {
      const isCurrent = await Promise.race([finishCopy(opened), nextSignal()]);
      if (!isCurrent && opened.tender) warning = COPY_IS_BEHIND;
      if (warning) out.warn(warning);
    }
    if (writable) await requireStillStored(opened.volume, mount, nextSignal());
  }

  const life = serve()
    .finally(() => opened.close())
    .finally(() => (isAllStored ? opened.owned?.remove() : letGo(opened.owned)));
  const ended: Promise<Outcome> = outcomeOf(life).then((outcome) => ({ ...outcome, warning }));
  // A request to a store that is away may still be waiting for its next try.
  await life.finally(() => setTimeout(() => process.exit(), 1000).unref());
}

async function finishCopy({ tender }: Opened): Promise<boolean | undefined> {
  const finishing = tender?.finish().then(
    () => true,
    () => false,
  );
  return finishing && within(LAST_COPY_PATIENCE_MS, finishing);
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
