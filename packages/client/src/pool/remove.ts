import {
  FfsError,
  hasCode,
  type ImageInfo,
  type LongTask,
  membersAway,
  type Platform,
  type Redundancy,
  type RepairReport,
  type Store,
  type StoredImage,
  throwIfCancelled,
  type Volume,
} from '@ffs/core';
import {
  copyImages,
  formatPool,
  labelsOf,
  listImages,
  type PoolDefinition,
  type PoolStore,
} from '@ffs/stores/portable';
import type { FoundVolume } from '../session/find.ts';
import { withOpened } from '../session/opened.ts';
import {
  adopt,
  requireNoNewerNote,
  requirePool,
  type StoreOpener,
  wholePoolOf,
  withStore,
} from './change.ts';
import { upkeepOf } from './record.ts';
import { vetUnrecordedPool } from './unrecorded.ts';

const WAITING_STEP_MS = 2000;

export interface RemoveOptions extends LongTask {
  openStore: StoreOpener;
  /** The member is gone, so its images are rebuilt from the rest. */
  lost?: boolean;
  /** Go on although some files cannot be rebuilt. */
  force?: boolean;
  acceptRollback?: boolean;
}

export interface Removal {
  pool: PoolDefinition;
  movedImages: number;
  repair: RepairReport;
  redundancy: Redundancy;
}

/**
 * Copies the volume's images off a member, and gives those that may then be deleted there. It adds their
 * labels to `moved`, and skips those that are in it, since a listing may not show the copies yet.
 */
async function drain(
  found: FoundVolume,
  member: string,
  { pool, rest, moved }: { pool: Store; rest: Store; moved: Set<string> },
  task: LongTask,
) {
  const { images, absentMembers, emptyMembers } = await listImages(pool, task.signal);
  if (absentMembers.length > 0) throw membersAway(absentMembers, emptyMembers, 'nothing was moved');
  const known = new Map<string, ImageInfo>();
  // A host that lags may also skip an image, which must not stay behind.
  for (let left = pool.traits.listingLagMs > 0 ? 2 : 1; left > 0; left--) {
    const listed = await withOpened(await found.unlockIn(pool), { readOnly: true }, (volume) =>
      volume.images(),
    );
    for (const image of listed) known.set(image.locator, image);
  }
  const leaving = [...known.values()].filter((image) => image.member === member && image.role !== 'other');
  const elsewhere = labelsOf(images.filter((image) => image.member !== member));
  // A note stays behind, since a store with those of several members passes for a copy of the whole pool.
  const lacking = leaving.filter(
    ({ label, role }) => role !== 'note' && !elsewhere.has(label) && !moved.has(label),
  );
  for (const label of (await copyImages(pool, rest, lacking, task)).copied) moved.add(label);
  return leaving;
}

/** Gives the new note to a member that has left, for sessions that see no other. */
async function tellLeavingMember(
  pool: Store,
  member: string,
  volume: Volume,
  platform: Platform,
): Promise<void> {
  const [note] = (await volume.images())
    .filter(({ role }) => role === 'note')
    .sort((a, b) => b.time - a.time);
  const { bytes } = await pool.get(note.locator);
  // Once it is listed, no session commits there.
  await untilListed(pool, await pool.put(note.label, bytes, { member }), platform);
}

/** A host lists uploads in any order, so only its longest lag shows that it has listed every commit. */
async function waitOutLag(member: string, platform: Platform, options: RemoveOptions): Promise<void> {
  const lagMs = await withStore(options.openStore(member), async ({ traits }) => traits.listingLagMs);
  const total = Math.ceil(lagMs / WAITING_STEP_MS);
  for (let done = 0; done < total; done++) {
    throwIfCancelled(options.signal);
    options.onProgress?.({ step: 'Waiting until the member has listed its last changes', done, total });
    await platform.sleep(WAITING_STEP_MS);
  }
}

async function untilListed(store: Store, { locator }: StoredImage, platform: Platform): Promise<void> {
  const deadline = platform.now() + store.traits.listingLagMs;
  for (let pause = 500; platform.now() < deadline; pause = Math.min(2 * pause, 20_000)) {
    if ((await listImages(store)).images.some((image) => image.locator === locator)) return;
    await platform.sleep(pause);
  }
}

/** Throws if the volume, opened without the member, lacks or may lack something. */
async function refuseToLoseData(volume: Volume, member: string, options: RemoveOptions): Promise<void> {
  const refusal = (reason: string, path?: string) =>
    new FfsError('damaged', `${reason}, so ${member} stays in the pool. Bring it back if you can.`, {
      path,
      next: 'force-removal',
    });
  // The only copy of the last commit may be there, and then nothing here tells what is missing.
  if (options.lost && upkeepOf(volume).settings().redundancy.parity === 0) {
    throw refusal('The volume has no redundancy to rebuild from');
  }
  const paths = [...new Set((await volume.check(options)).lostFiles.map(({ path }) => path))];
  if (paths.length === 0) return;
  const others = paths.length > 1 ? ` and ${paths.length - 1} more` : '';
  throw refusal(`The other members cannot rebuild ${paths[0]}${others}`, paths[0]);
}

/** Also finishes a removal that was interrupted once the note had changed, since the member may have been written to. */
export async function removeMember(
  found: FoundVolume,
  member: string,
  options: RemoveOptions,
): Promise<Removal> {
  const pool = wholePoolOf(found);
  const { name, members } = pool.definition;
  if (members.some(({ address }) => address === member)) return takeOut(found, pool, member, options);
  const noMember = new FfsError('usage', `${member} is not in ${name}.`);
  if (options.lost || !found.note?.formerMembers?.includes(member)) throw noMember;
  const former = formatPool({ name, members: [...members, { address: member }] });
  return withStore(options.openStore(former), async (store) => {
    const { images, absentMembers, emptyMembers } = await listImages(store, options.signal);
    if (absentMembers.length === emptyMembers.length && !images.some((image) => image.member === member))
      throw noMember;
    return takeOut(found, requirePool(store), member, { ...options, hasLeft: true });
  });
}

async function takeOut(
  found: FoundVolume,
  pool: PoolStore,
  member: string,
  options: RemoveOptions & { hasLeft?: boolean },
): Promise<Removal> {
  const { name, members } = pool.definition;
  const after = { name, members: members.filter(({ address }) => address !== member) };
  if (after.members.length === 0) throw new FfsError('usage', 'The last member of a pool cannot be removed.');
  const [mount] = (await found.device.journals?.pending(found.unlocked.id, [member]))?.mounts ?? [];
  if (mount) {
    const reason = `${mount.mountPoint} was mounted by the address of this member.`;
    throw new FfsError('EBUSY', `${reason} Unmount it first.`, { path: mount.mountPoint });
  }
  await (options.lost
    ? withStore(options.openStore(formatPool(after)), (rest) => vetUnrecordedPool(found, requirePool(rest)))
    : vetUnrecordedPool(found));
  const unlocked = await found.unlockIn(pool);
  const { revision } = found.follower;
  // A rekey needs every member, so a lost one must be able to leave first.
  if (options.lost) {
    await requireNoNewerNote(unlocked, revision, after);
    return moveOut(found, pool, member, { after }, options);
  }
  const begin = (volume: Volume) =>
    upkeepOf(volume)
      .beginPoolChange()
      .catch((error) => {
        // Nor does a rekey take a damaged volume.
        if (!options.force || !hasCode(error, 'damaged')) throw error;
      });
  // No commit may go to a member that other devices have stopped looking at.
  if (options.hasLeft) {
    await requireNoNewerNote(unlocked, revision, after);
    return moveOut(found, pool, member, { after, onAdopting: begin }, options);
  }
  return withOpened(unlocked, {}, async (volume) => {
    const upkeep = upkeepOf(volume);
    let mayTakeBack = await begin(volume);
    try {
      await requireNoNewerNote(unlocked, revision, after);
      const onAdopting = () => (mayTakeBack = false);
      return await moveOut(found, pool, member, { after, onAdopting }, options);
    } catch (error) {
      if (mayTakeBack) await upkeep.endPoolChange().catch(() => {});
      throw error;
    }
  });
}

/** Keys go first, so that no password opens what is left, and last the newest note, which turns sessions away. */
function inEmptyingOrder<T extends { role: string; time: number }>(images: T[]): T[] {
  const turnOf = ({ role }: T) => (role === 'key' ? 0 : role === 'note' ? 2 : 1);
  const newest = images
    .filter(({ role }) => role === 'note')
    .sort((a, b) => a.time - b.time)
    .at(-1);
  return images.toSorted((a, b) => turnOf(a) - turnOf(b) || Number(a === newest) - Number(b === newest));
}

interface Move {
  after: PoolDefinition;
  /** From then on the member may hold commits that the pool lacks, until the removal is finished. */
  onAdopting?: (volume: Volume) => unknown;
}

/** The member's images are deleted last of all, once a repair has verified every byte without them. */
function moveOut(
  found: FoundVolume,
  pool: PoolStore,
  member: string,
  { after, onAdopting }: Move,
  options: RemoveOptions,
): Promise<Removal> {
  return withStore(options.openStore(formatPool(after)), async (rest) => {
    const moved = new Set<string>();
    const moveOff = async () => (options.lost ? [] : drain(found, member, { pool, rest, moved }, options));
    let leaving = await moveOff();
    let done = 0;
    async function erase(images: typeof leaving): Promise<void> {
      const total = done + leaving.length;
      for (const image of inEmptyingOrder(images)) {
        options.onProgress?.({ step: 'Emptying the member', done: done++, total });
        await pool.delete(image.locator);
      }
    }
    /** A session that cannot tell that it is in this member, such as a browser's, commits until the keys are gone. */
    async function moveLateCommits(): Promise<boolean> {
      await erase(leaving.filter(({ role }) => role === 'key'));
      const handled = new Set(leaving.map(({ label }) => label));
      const count = handled.size;
      leaving = await drain(found, member, { pool, rest, moved: handled }, options);
      return handled.size > count;
    }
    const acceptRollback = options.acceptRollback || options.force;
    const outcome = await withOpened(await found.unlockIn(rest), { acceptRollback }, async (volume) => {
      if (!options.force) await refuseToLoseData(volume, member, options);
      await onAdopting?.(volume);
      await adopt(found, requirePool(rest), volume);
      await tellLeavingMember(pool, member, volume, found.device.platform).catch((error) => {
        // A member that is gone or takes no uploads takes none from another session either.
        if (!options.lost && !hasCode(error, 'EROFS', 'full', 'restricted')) throw error;
      });
      if (!options.lost) await waitOutLag(member, found.device.platform, options);
      // Other sessions learn of the change from the note, so until now they may have written to the member.
      leaving = await moveOff();
      await volume.refresh();
      const upkeep = upkeepOf(volume);
      const { signal, onProgress } = options;
      let repair = await upkeep.repair({ signal, onProgress });
      await upkeep.endPoolChange().catch((error) => {
        if (repair.ok || !hasCode(error, 'damaged')) throw error;
      });
      // A share may have waited for the change to end.
      if (repair.next === 'check') repair = await upkeep.repair({ signal, onProgress });
      if (!options.lost && repair.ok && (await moveLateCommits())) {
        await volume.refresh();
        repair = await upkeep.repair({ signal, onProgress });
      }
      return { repair, redundancy: upkeep.settings().redundancy };
    });
    if (outcome.repair.ok) await erase(leaving);
    return { pool: after, movedImages: moved.size, ...outcome };
  });
}
