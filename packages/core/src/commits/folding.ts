import { ignore, inParallel } from '../async.ts';
import { KIB } from '../bytes.ts';
import { groupBy } from '../collections.ts';
import type { Catalog } from '../images/catalog.ts';
import type { ImageEntry } from '../images/image-entry.ts';
import { Parcel } from '../segments/parcel.ts';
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

/** Copies every block of the images, dead or alive, into parcels of at most `limit`. Unreadable ones are left. */
export async function fold(commits: CommitLoader, images: ImageEntry[], limit: number) {
  const parcels = [new Parcel()];
  const folded: ImageEntry[] = [];
  // Two writers may have folded the same commit.
  const copied = new RangeSet();
  await inParallel(images, 4, async (image) => {
    const body = image.extents.length > 0 ? await commits.body(image).catch(ignore) : new Uint8Array();
    if (!body) return;
    if (parcels[0].size > 0 && parcels[0].size + lengthOf(image.extents) > limit)
      parcels.unshift(new Parcel());
    for (const extent of image.extents) {
      if (copied.outside(extent).length === 0) continue;
      parcels[0].copy(image, body, extent);
      copied.add(extent);
    }
    folded.push(image);
  });
  return { parcels, folded };
}
