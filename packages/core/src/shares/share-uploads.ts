import { inParallel } from '../async.ts';
import { decodeNode } from '../blocks/btree.ts';
import { addressOf, type Ref } from '../blocks/ref.ts';
import { openBlock } from '../blocks/tasks.ts';
import { concat, copyOf, EMPTY, toHex, utf8 } from '../bytes.ts';
import { compareText } from '../collections.ts';
import { formatOf } from '../commits/format.ts';
import type { State } from '../commits/state.ts';
import { digest, mask } from '../crypto/sealing.ts';
import { dotKey, WRITER_BYTES } from '../dot.ts';
import { encode } from '../encoding/codec.ts';
import type { StateReader } from '../engine/engine.ts';
import { FfsError, hasCode, ignoring } from '../errors.ts';
import { newEntry } from '../files/attributes.ts';
import { newIds } from '../images/batch.ts';
import type { OwnImage } from '../images/catalog.ts';
import { sealImage } from '../images/envelope.ts';
import { type ImageEntry, idOf } from '../images/image-entry.ts';
import { isForGuest, LABEL_BYTES } from '../images/label.ts';
import { stripesOf } from '../images/stripes.ts';
import { splitPath } from '../paths.ts';
import { Parcel } from '../segments/parcel.ts';
import { covers, RangeSet } from '../segments/ranges.ts';
import { isSettled } from '../segments/segment-map.ts';
import { totalsOf } from '../tree/directory.ts';
import { type Entry, entryCodec } from '../tree/entry.ts';
import { Walker } from '../tree/walker.ts';
import { WorkingTree } from '../tree/working-tree.ts';
import { cutShare } from './cut.ts';
import type { Share } from './records.ts';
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
export const STAMP_HALF = WRITER_BYTES;
/** In place of the hash, for an image that lacks blocks. It is never current, so they are added if they come back. */
const INCOMPLETE = '0'.repeat(STAMP_HALF);

export const isIncomplete = ({ dot }: OwnImage) => dot.writer.endsWith(INCOMPLETE);

/**
 * Changes whenever the share's image must. It stands in the label, so a listing shows which images are stale.
 * Its first half is the clock of the collection that the image knows of, and the second a hash of its content.
 */
export async function stampOf(engine: StateReader, state: State, share: Share): Promise<string> {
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

export async function storeShareImages(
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
