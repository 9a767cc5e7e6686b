import { partialViewNotice, within } from '@ffs/client';
import { FfsError, joinPath } from '@ffs/core';
import { type Mount, publish } from '@ffs/daemon/mount';
import type { MountControl, MountStanding, MountStatus, Outcome } from '@ffs/machine';
import { withAdvice } from '../frame/advice.ts';
import { quote } from '../frame/quote.ts';
import { reportOf } from '../status/report.ts';
import { finishLeftJournals, requireNoOtherJournals, requireStillStored } from './finish.ts';
import type { MountFlags, Opened } from './open.ts';
import { outcomeOf } from './remote.ts';

/** Without a cache, even a folder may have to come from a store that is silent. */
const STANDING_PATIENCE_MS = 3000;

interface Controlled {
  opened: Opened;
  flags: MountFlags;
  mountPoint: string;
  writable: boolean;
  /** Undefined until it answers. */
  shown(): Mount | undefined;
  ended(): Promise<Outcome>;
  stop(): void;
  /** Keeps the offline copy current, in the background. */
  tend(): void;
}

/** What a mount answers to other commands. */
export function controlOf(mount: Controlled): MountControl {
  const { opened, flags } = mount;
  const showsAll = flags.subdir === '/' && flags.at === undefined;
  return {
    status: () => statusOf(mount),
    publish: () => outcomeOf(publishAll(mount)),
    ended: mount.ended,
    stop: mount.stop,
    // A mount of one folder or of the past gives away nothing about the rest.
    report: async (options) => (showsAll ? reportOf(opened, options).catch(() => undefined) : undefined),
    standing: () => standingOf(mount),
    setPin: (change, path) => outcomeOf(setPin(mount, change, path).finally(mount.tend)),
  };
}

async function publishAll({ opened, writable, shown, tend }: Controlled): Promise<void> {
  const { volume, contact, tender, whole } = opened;
  if (writable) {
    if (tender && contact.away && (await contact.isThere())) await volume.refresh();
    await shown()?.writeBackMaps?.();
    await publish(volume);
  }
  await finishLeftJournals(opened);
  if (writable) await requireStillStored(volume, shown());
  tend();
  await requireNoOtherJournals(whole);
}

function statusOf({ opened: { volume, store, contact }, mountPoint, writable }: Controlled): MountStatus {
  const { failure, ...activity } = volume.activity();
  const trouble = volume.halt ?? contact.away ?? failure;
  return {
    mountPoint,
    store: store.address,
    pid: process.pid,
    ...activity,
    // What a read-only mount shows of left journals is counted with those.
    ...(!writable && { dirty: false, pendingBytes: 0 }),
    failure: trouble ? withAdvice(trouble.message, (trouble as FfsError).next) : partialViewNotice(store),
  };
}

async function standingOf(mount: Controlled): Promise<MountStanding> {
  const { volume, contact } = mount.opened;
  const { subdir } = mount.flags;
  const inTime = <T>(work: Promise<T> | undefined) =>
    work && within(STANDING_PATIENCE_MS, work).catch(() => undefined);
  const [changes, status] = await Promise.all([
    inTime(volume.waiting?.()),
    inTime(volume.status({ estimate: true })),
  ]);
  const shown = (paths: string[] = []) =>
    paths.filter((path) => subdir === '/' || path.startsWith(`${subdir}/`));
  return {
    waiting: shown(changes?.waiting),
    waitingCount: changes?.waitingCount ?? 0,
    conflicts: shown(status?.conflicts),
    offline: contact.away !== undefined,
    lastContact: contact.lastContact,
    failure: statusOf(mount).failure,
  };
}

async function setPin({ opened, flags, mountPoint }: Controlled, change: 'pin' | 'unpin', inMount: string) {
  const { tender, volume, contact } = opened;
  if (flags.at !== undefined)
    throw new FfsError('usage', 'Only the present can be pinned. Mount it without --at.');
  if (volume.format !== 'native')
    throw new FfsError('ENOTSUP', 'Only a native volume has pins, and no share.');
  if (!tender || !volume.offline)
    throw new FfsError('usage', `Pins need a cache. Mount ${quote(mountPoint)} again with --cache SIZE.`);
  const path = inMount === '/' ? flags.subdir : joinPath(flags.subdir, inMount.slice(1));
  if (change === 'unpin') return volume.offline.unpin(path);
  if (contact.away) await contact.isThere();
  return tender.pin(path).catch((cause) => {
    if (!(cause instanceof FfsError) || cause.code !== 'unreachable') throw cause;
    const message = `${cause.message}\n${quote(path)} is pinned, but not all here. The rest comes when the store is back.`;
    throw new FfsError('unreachable', message, { cause });
  });
}
