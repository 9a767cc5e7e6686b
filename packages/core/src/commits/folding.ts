import { ignore, inParallel } from '../async.ts';
import { KIB } from '../bytes.ts';
import { groupBy } from '../collections.ts';
import type { Catalog } from '../images/catalog.ts';
import type { ImageEntry } from '../images/image-entry.ts';
import type { Repacker } from '../segments/parcel.ts';
import { lengthOf, RangeSet } from '../segments/ranges.ts';
import type { CommitLoader } from './commit-loader.ts';
import { formatOf, isFormat1Commit } from './format.ts';
import type { State } from './state.ts';

const FOLD_COUNT = 8;
/** Commits that carry less than this are in the first tier, and eight times as much in the second. */
const FIRST_TIER_BYTES = 32 * KIB;

function tierOf(image: ImageEntry): number {
  const bytes = lengthOf(image.extents);
  return bytes < FIRST_TIER_BYTES ? 0 : bytes < FIRST_TIER_BYTES * FOLD_COUNT ? 1 : 2;
}

/** The commits of every full tier, those that have too many or too few copies, and those from before an upgrade. */
export function chooseFolds(catalog: Catalog, state: State): ImageEntry[] {
  const copies = state.settings.redundancy.parity + 1;
  const isOutdated = (image: ImageEntry) =>
    formatOf(state) === 2 && state.upgradedAt === undefined && isFormat1Commit(image);
  const commits = state.map.filter(({ kind }) => kind === 'commit');
  const tiers = groupBy(commits, tierOf);
  const hasItsCopies = ({ ids }: ImageEntry) => ids.length === copies && ids.every((id) => catalog.has(id));
  return commits.filter(
    (image) =>
      (tiers.get(tierOf(image))?.length ?? 0) >= FOLD_COUNT || !hasItsCopies(image) || isOutdated(image),
  );
}

/** Copies every block of the images, dead or alive, and gives those that could be read. */
export async function fold(
  commits: CommitLoader,
  images: ImageEntry[],
  into: Repacker,
): Promise<ImageEntry[]> {
  const folded: ImageEntry[] = [];
  // Two writers may have folded the same commit.
  const copied = new RangeSet();
  await inParallel(images, 4, async (image) => {
    const body = image.extents.length > 0 ? await commits.body(image).catch(ignore) : new Uint8Array();
    if (!body) return;
    for (const [index, extent] of image.extents.entries()) {
      if (copied.outside(extent).length === 0) continue;
      into.copy(image, body, index);
      copied.add(extent);
    }
    folded.push(image);
  });
  return folded;
}
