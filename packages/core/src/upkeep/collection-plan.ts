import { MIB } from '../bytes.ts';
import { groupBy, sumOf } from '../collections.ts';
import type { JobEngine } from '../engine/engine.ts';
import type { ImageEntry } from '../images/image-entry.ts';
import { lengthOf, RangeSet } from '../segments/ranges.ts';

/** An image is repacked once this share of it can be dropped. */
const SPARSE = 0.1;
/** Images under a quarter of their limit are joined when there are this many. */
const MANY_SMALL = 4;
/** One commit's worth, which keeps a collection well inside the lease. */
const MOST_REPACKED_BYTES = 8192 * MIB;

export interface CollectionPlan {
  dropped: ImageEntry[];
  repacked: ImageEntry[];
  freedBytes: number;
  /** If more was due than one commit takes: what must be rewritten for the next image of file contents to go. */
  nextBytes: number | undefined;
}

export const holdsContents = ({ kind, stream }: ImageEntry) => kind === 'data' && stream === 'data';

/** The images that hold a block which another holds too, as concurrent folds and repacks leave them. */
function overlapping(images: ImageEntry[]): Set<ImageEntry> {
  const [once, twice] = [new RangeSet(), new RangeSet()];
  for (const extent of images.flatMap((image) => image.extents)) {
    for (const part of once.inside(extent)) twice.add(part);
    once.add(extent);
  }
  return new Set(images.filter((image) => image.extents.some((extent) => twice.inside(extent).length > 0)));
}

/**
 * With `everything`, an image with a single droppable block is repacked. With `room`, only as much is repacked as
 * that many bytes hold.
 */
export function planCollection(
  engine: JobEngine,
  entries: ImageEntry[],
  ripe: RangeSet,
  { everything, room }: { everything: boolean; room?: number },
): CollectionPlan {
  const { catalog, outbox } = engine;
  const images = entries.filter(({ kind }) => kind === 'data' || kind === 'commit');
  const isListed = (image: ImageEntry) => image.ids.some((id) => catalog.has(id));
  const listed = images.filter(isListed);
  const ripeIn = (image: ImageEntry) => lengthOf(image.extents.flatMap((extent) => ripe.inside(extent)));
  const isHeldBy = (others: ImageEntry[]) => {
    const held = new RangeSet(others.flatMap((image) => image.extents));
    return (image: ImageEntry) =>
      image.extents
        .flatMap((extent) => ripe.outside(extent))
        .every((part) => held.outside(part).length === 0);
  };
  const isAllRipe = isHeldBy([]);
  const dead = new Set(
    images.filter((image) => isAllRipe(image) && (image.kind === 'data' || image.extents.length > 0)),
  );
  const staying = listed.filter((image) => !dead.has(image));
  // An image goes for having a twin only as that twin is copied, since another collector may be dropping it.
  const absentTwins = images
    .filter((image) => !isListed(image) && !isAllRipe(image))
    .filter(isHeldBy(staying));

  const doubled = overlapping([...staying, ...absentTwins]);
  const small = staying.filter(
    (image) => image.kind === 'data' && image.size < outbox.limitOf(image.stream) / 4,
  );
  const joinable = new Set(
    [...groupBy(small, ({ stream }) => stream).values()].filter((group) => group.length >= MANY_SMALL).flat(),
  );
  const isSparse = (image: ImageEntry) => ripeIn(image) > (everything ? 0 : lengthOf(image.extents) * SPARSE);
  // A commit's record is dead weight too, so when one commit is repacked all are.
  const repacksCommits = staying.some((image) => image.kind === 'commit' && isSparse(image));
  const due = staying.filter(
    (image) =>
      isSparse(image) ||
      doubled.has(image) ||
      joinable.has(image) ||
      (repacksCommits && image.kind === 'commit'),
  );
  const keptIn = (image: ImageEntry) => lengthOf(image.extents) - ripeIn(image);
  const cheapestFirst = () => due.filter((image) => ripeIn(image) > 0).sort((a, b) => keptIn(a) - keptIn(b));
  const queue = room === undefined ? due : cheapestFirst();
  let left = Math.min(room ?? Infinity, MOST_REPACKED_BYTES);
  const repacked = queue.filter((image) => {
    left -= room === undefined ? image.size : keptIn(image);
    return left > 0;
  });
  const dropped = [...dead, ...absentTwins.filter(isHeldBy(repacked))];
  const rest = queue.slice(repacked.length);
  const next = rest.slice(0, rest.findIndex(holdsContents) + 1 || undefined);
  return {
    dropped,
    repacked,
    freedBytes: sumOf([...dropped, ...repacked], ripeIn),
    nextBytes: next.length > 0 ? sumOf(next, keptIn) : undefined,
  };
}
