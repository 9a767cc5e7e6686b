import { inParallel } from '../async.ts';
import { decodeNode } from '../blocks/btree.ts';
import { addressOf, type Ref } from '../blocks/ref.ts';
import { openBlock } from '../blocks/tasks.ts';
import { concat, copyOf, EMPTY, toHex, utf8 } from '../bytes.ts';
import { compareText } from '../collections.ts';
import { formatOf } from '../commits/format.ts';
import { namedRootsCodec, POOL_CHANGE_KEY } from '../commits/named-roots.ts';
import { Seen } from '../commits/seen.ts';
import type { State } from '../commits/state.ts';
import { digest, mask } from '../crypto/sealing.ts';
import { dotKey, WRITER_BYTES } from '../dot.ts';
import { encode } from '../encoding/codec.ts';
import type { Engine, StateReader } from '../engine/engine.ts';
import { FfsError, hasCode, ignoring } from '../errors.ts';
import { newEntry } from '../files/attributes.ts';
import { newIds } from '../images/batch.ts';
import type { OwnImage } from '../images/catalog.ts';
import { sealImage } from '../images/envelope.ts';
import { type ImageEntry, idOf } from '../images/image-entry.ts';
import { isForGuest, LABEL_BYTES } from '../images/label.ts';
import { deliversAny, mayHaveJustGone } from '../images/lag.ts';
import { stripesOf } from '../images/stripes.ts';
import { splitPath } from '../paths.ts';
import { Parcel } from '../segments/parcel.ts';
import { covers, RangeSet } from '../segments/ranges.ts';
import { isSettled } from '../segments/segment-map.ts';
import { totalsOf } from '../tree/directory.ts';
import { type Entry, entryCodec } from '../tree/entry.ts';
import { Table } from '../tree/table.ts';
import { Walker } from '../tree/walker.ts';
import { WorkingTree } from '../tree/working-tree.ts';
import { cutShare } from './cut.ts';
import { type Share, sharesIn } from './records.ts';
import { openShare, sealShare } from './share-image.ts';

export function imagesOfShare({ catalog, environment }: StateReader, { token }: Share): OwnImage[] {
  const { labelKey } = token;
  return catalog
    .own(environment.keyring)
    .filter(({ kind, label }) => kind === 'share' && isForGuest(label, labelKey));
}

/** What those of a share's images hold that can be read. */
async function publishedOf(engine: StateReader, share: Share) {
  const { token, contentKey } = share;
  const { platform } = engine.environment;
  const contents: NonNullable<Awaited<ReturnType<typeof openShare>>>[] = [];
  for (const upload of imagesOfShare(engine, share)) {
    const payload = await engine.reader.fetcher
      .verifiedPayload(upload)
      .catch(ignoring('damaged', 'image-missing'));
    if (!payload) continue;
    const body = await mask(platform, token.maskKey(upload.id), 0, payload.subarray(LABEL_BYTES));
    const content = await openShare(platform, token, contentKey, body);
    if (content) contents.push(content);
  }
  return contents;
}

/** Gives the blocks that a share's images carry. After damage to the volume, those may be the last copies. */
function carriedBy(engine: StateReader, share: Share) {
  let published: ReturnType<typeof publishedOf> | undefined;
  return async (ref: Ref): Promise<Uint8Array | undefined> => {
    published ??= publishedOf(engine, share);
    for (const { extents, carried } of await published) {
      const extent = extents.find((candidate) => covers(candidate, ref));
      if (extent) return carried.subarray(extent.at + ref.offset - extent.offset).subarray(0, ref.length);
    }
    return undefined;
  };
}

/** What a share's images lead to. They are read, since making a following share again may give other blocks. */
export async function mappedByShare(engine: StateReader, share: Share): Promise<ImageEntry[]> {
  const maps = (await publishedOf(engine, share)).map(({ map }) => map);
  if (maps.length === 0)
    throw new FfsError('damaged', `The share ${share.token.id} has no image that can be read.`, {
      next: 'check',
    });
  return [...new Map(maps.flat().map((image) => [idOf(image), image])).values()];
}

/** In hex digits. */
const STAMP_HALF = WRITER_BYTES;
/** In place of the hash, for an image that lacks blocks. It is never current, so they are added if they come back. */
const INCOMPLETE = '0'.repeat(STAMP_HALF);

export const isIncomplete = ({ dot }: OwnImage) => dot.writer.endsWith(INCOMPLETE);

/**
 * Changes whenever the share's image must. It stands in the label, so a listing shows which images are stale.
 * Its first half is the clock of the collection that the image knows of, and the second a hash of its content.
 */
async function stampOf(engine: StateReader, state: State, share: Share): Promise<string> {
  const shown = share.follow
    ? await new WorkingTree(engine.trees, state).find(splitPath(share.path))
    : undefined;
  const entry = share.follow ? shown?.entry : share.named.root[0];
  const parts = [
    entry ? encode(entryCodec, entry) : EMPTY,
    (entry && totalsOf(entry).links > 0 && state.links?.hash) || EMPTY,
    utf8(state.collection ? dotKey(state.collection.dot) : ''),
    utf8(state.readFeatures.join()),
  ];
  const collection = Math.min(state.collection?.dot.clock ?? 0, 2 ** 32 - 1);
  return (
    collection.toString(16).padStart(STAMP_HALF, '0') + toHex(digest(concat(parts))).slice(0, STAMP_HALF)
  );
}

async function topOfShare(engine: StateReader, state: State, share: Share): Promise<Entry> {
  const { context, environment } = engine;
  const top = share.follow
    ? await cutShare(context, state, splitPath(share.path), { follow: true })
    : share.named.root[0];
  return top ?? newEntry(environment.platform, 'directory', context.dot(), {});
}

/**
 * The settled images that a folder needs, with their parity, and its blocks that are in no such image. If `isWary`, a
 * block that has settled since the share carried it is read first, since the share may have its last copy.
 */
async function needsOf(
  engine: StateReader,
  state: State,
  top: Entry,
  carried: ReturnType<typeof carriedBy>,
  isWary: boolean,
) {
  const { reader, trees } = engine;
  const needed = new RangeSet();
  const images = new Map<string, ImageEntry>();
  const loose = new Map<string, Ref>();
  let isWhole = true;
  const isDamaged = (ref: Ref) =>
    trees.blocks.readSealed(ref).then(
      () => false,
      (error) => hasCode(error, 'damaged'),
    );
  const block = async (ref: Ref) => {
    let settled = (await reader.places(ref, [state.map])).filter(({ image }) => isSettled(image));
    if (isWary && settled.length > 0 && (await carried(ref)) && (await isDamaged(ref))) {
      settled = [];
      isWhole = false;
    }
    for (const { image } of settled) images.set(idOf(image), image);
    if (settled.length > 0) needed.add(ref);
    else loose.set(addressOf(ref), ref);
  };
  const spareNode = async (ref: Ref) => {
    const sealed = await carried(ref);
    return sealed && decodeNode(await openBlock(trees.blocks.platform, ref, sealed));
  };
  // Damage within a share is for its reader to report; the rest is still shared.
  const unreadable = () => {
    isWhole = false;
  };
  await new Walker(trees, { block, spareNode, unreadable }).entry(top, '/');
  const stripes = images.size > 0 ? stripesOf(await reader.pages.expand(state.map)) : [];
  const covering = stripes.filter(({ members }) => members.some((member) => images.has(idOf(member))));
  const trimmed = [...images.values()].map((image) => ({
    ...image,
    extents: image.extents.filter((extent) => needed.inside(extent).length > 0),
    streams: undefined,
  }));
  return {
    map: [...trimmed, ...covering.flatMap(({ parity }) => parity)],
    loose: [...loose.values()],
    isWhole,
  };
}

async function storeShareImages(
  engine: StateReader,
  state: State,
  share: Share,
  stamp: string,
  copies: number,
) {
  const { environment, trees, catalog } = engine;
  const { platform, keyring } = environment;
  const top = await topOfShare(engine, state, share);
  const carried = carriedBy(engine, share);
  // Ordinary commits do not pay for this: only the renewal after a collection or a repair, and those after damage.
  const isWary = imagesOfShare(engine, share).some(
    (image) => isIncomplete(image) || !image.dot.writer.startsWith(stamp.slice(0, STAMP_HALF)),
  );
  let { map, loose, isWhole } = await needsOf(engine, state, top, carried, isWary);
  const parcel = new Parcel();
  for (const ref of loose.sort((a, b) => compareText(a.segment, b.segment) || a.offset - b.offset)) {
    const sealed = (await trees.blocks.readSealed(ref).catch(ignoring('damaged'))) ?? (await carried(ref));
    if (sealed) parcel.add(ref, [copyOf(sealed)], 'metadata');
    else isWhole = false;
  }
  const writer = isWhole ? stamp : stamp.slice(0, STAMP_HALF) + INCOMPLETE;
  const masked = map
    .flatMap((image) => [image, ...(image.stripe?.members ?? [])])
    .filter((image) => image.masked);
  const masks = [...new Set(masked.flatMap(({ ids }) => ids))].map((id) => ({
    id,
    key: keyring.maskKey(id),
  }));
  const { clock, time, readFeatures } = state;
  const about = { name: splitPath(share.path).at(-1) ?? '', follow: share.follow };
  const format = formatOf(state);
  const labels =
    format === 2 ? map.flatMap((image) => image.ids.map((id) => keyring.label({ ...image, id }))) : undefined;
  const content = { readFeatures, clock, time, top, map, masks, labels, extents: parcel.extents, ...about };
  const body = [...(await sealShare(environment, share, content)), ...parcel.pieces];
  const ids = newIds(platform, copies);
  await inParallel(ids, copies, async (id) => {
    const label = keyring.label({ id, kind: 'share', format, dot: { writer, clock } }, share.token.labelKey);
    const keys = { maskKey: share.token.maskKey(id), tagKey: keyring.tagKey(id) };
    const png = await sealImage(platform, { label, body, masked: true, ...keys });
    await catalog.put(label, png, { group: copies > 1 ? ids[0] : undefined });
  });
  return ids;
}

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
