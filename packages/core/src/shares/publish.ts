import { inParallel } from '../async.ts';
import { namedRootsCodec, POOL_CHANGE_KEY } from '../commits/named-roots.ts';
import { Seen } from '../commits/seen.ts';
import type { State } from '../commits/state.ts';
import type { Engine, StateReader } from '../engine/engine.ts';
import { ignoring } from '../errors.ts';
import type { OwnImage } from '../images/catalog.ts';
import { deliversAny, mayHaveJustGone } from '../images/lag.ts';
import { Table } from '../tree/table.ts';
import { type Share, sharesIn } from './records.ts';
import { imagesOfShare, isIncomplete, STAMP_HALF, stampOf, storeShareImages } from './share-uploads.ts';

export const sharesOf = (engine: StateReader, state: State) =>
  sharesIn(new Table(engine.trees, namedRootsCodec, state.roots));

export function deleteImages({ catalog }: StateReader, images: OwnImage[]): Promise<void> {
  return inParallel(images, 4, ({ image }) => catalog.delete(image));
}

/** The volume's open state counts too: it may hold a revocation that is not stored yet. */
async function revokedShares(engine: StateReader, state: State): Promise<Map<string, Share>> {
  const all = [...(await sharesOf(engine, state)).revoked, ...(await sharesIn(engine.roots)).revoked];
  return new Map(all.map((share) => [share.token.id, share]));
}

export async function deleteRevokedImages(engine: StateReader, state: State): Promise<void> {
  const { catalog, environment } = engine;
  if (!catalog.own(environment.keyring).some(({ kind }) => kind === 'share')) return;
  for (const [id, share] of await revokedShares(engine, state)) {
    await catalog.confirm(imagesOfShare(engine, share).map(({ image }) => image));
    const images = imagesOfShare(engine, share);
    await deleteImages(engine, images);
    if (images.length > 0 && !mayHaveJustGone(catalog, images, share.named.time))
      environment.warn(`The revoked share ${id} had images in the store. They are now deleted.`);
  }
}

async function isRevocationListed(engine: Engine, { token }: Share): Promise<boolean> {
  for (const state of await engine.listedStates()) {
    const shares = await sharesOf(engine, state).catch(ignoring('damaged'));
    if (shares?.revoked.some((share) => share.token.id === token.id)) return true;
  }
  return false;
}

/**
 * Takes back the `added` images if the share was revoked during their upload: a commit says so, or the `earlier` ones
 * went and none replaced them. A revocation that is stored after this listing finds them itself.
 */
async function withdrawIfRevoked(engine: Engine, share: Share, earlier: OwnImage[], added: string[]) {
  const { catalog } = engine;
  // A listing that lags may hide what replaced them.
  if (catalog.lagMs > 0 || (await deliversAny(catalog, earlier))) return;
  await catalog.refresh('full');
  const images = imagesOfShare(engine, share);
  const haveAllGone = earlier.length > 0 && images.every(({ id }) => added.includes(id));
  if (!haveAllGone && !(await isRevocationListed(engine, share))) return;
  await deleteImages(engine, images);
  engine.environment.warn(
    `The share of ${share.path} seems to have just been revoked, so its link finds nothing.`,
    'check',
  );
}

/** Gives one share of a stored state current images, and then deletes its stale ones. */
export async function publishShare(engine: Engine, state: State, share: Share): Promise<void> {
  const stamp = await stampOf(engine, state, share);
  const images = imagesOfShare(engine, share);
  // An image from after a collection that this writer has not seen is how a receiver finds the moved blocks.
  const knowsNoMore = (other: string) => other.slice(0, STAMP_HALF) <= stamp.slice(0, STAMP_HALF);
  const isEarlier = ({ dot }: OwnImage) => dot.clock < state.clock && knowsNoMore(dot.writer);
  // A receiver that has seen a stale image would take an older one for a replay, even with the right content.
  const lastStale = Math.max(
    ...images.filter((image) => image.dot.writer !== stamp && isEarlier(image)).map(({ dot }) => dot.clock),
  );
  const current = images.filter(({ dot }) => dot.writer === stamp && dot.clock >= lastStale);
  const lacking = state.settings.redundancy.parity + 1 - new Set(current.map(({ id }) => id)).size;
  if (lacking > 0) {
    const added = await storeShareImages(engine, state, share, stamp, lacking);
    await withdrawIfRevoked(engine, share, images, added);
  }
  const isRedone = (image: OwnImage) =>
    isIncomplete(image) && image.dot.clock === state.clock && knowsNoMore(image.dot.writer);
  await deleteImages(
    engine,
    images.filter((image) => !current.includes(image) && (isEarlier(image) || isRedone(image))),
  );
}

/** Revoking deletes the images and then commits, and this writer may not have merged that commit yet. */
async function mayJustBeRevoked(engine: StateReader, state: State, share: Share): Promise<boolean> {
  if (imagesOfShare(engine, share).length > 0) return false;
  const { absentMembers, store } = engine.catalog;
  // Whatever the redundancy, every copy of it may be out of reach: the other members may have been full.
  if (absentMembers.length > 0 || store.traits.partOfPool !== undefined) return true;
  // Until a removal is finished, the commit may be in the member that has left.
  if ((await engine.roots.get(POOL_CHANGE_KEY)).length > 0) return true;
  const seen = new Seen(engine.trees, state.seen);
  for (const { dot } of engine.commits.listed()) if (!(await seen.has(dot))) return true;
  return false;
}

/** Deletes the images of revoked shares, and gives every other share of a stored state current ones. */
export async function updateShareImages(engine: Engine, state: State): Promise<void> {
  await deleteRevokedImages(engine, state);
  const { active } = await sharesOf(engine, state);
  if (active.length === 0) return;
  const revoked = await revokedShares(engine, state);
  const { absentMembers, store } = engine.catalog;
  const mayMissCommits =
    store.traits.partOfPool !== undefined || absentMembers.length > state.settings.redundancy.parity;
  for (const share of active.filter(({ token }) => !revoked.has(token.id))) {
    // A commit that cannot be read, or has all its copies on members that are away, may have revoked the share.
    if (share.follow && mayMissCommits)
      engine.environment.warn('Shares that follow are not updated while a part of the pool is out of reach.');
    else if (share.follow && engine.view.behind)
      engine.environment.warn(
        'Shares that follow are not updated while the newest commit cannot be read.',
        'check',
      );
    else if (!(await mayJustBeRevoked(engine, state, share))) await publishShare(engine, state, share);
  }
}
