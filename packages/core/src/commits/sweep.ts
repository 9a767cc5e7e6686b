import { inParallel } from '../async.ts';
import { ignoring } from '../errors.ts';
import type { OwnImage } from '../images/catalog.ts';
import type { ImageEntry } from '../images/image-entry.ts';
import type { ImageKind } from '../images/keyring.ts';
import { areReadable } from './heads.ts';
import type { Replica } from './replica.ts';
import { Seen } from './seen.ts';
import type { State } from './state.ts';
import { hasBadSuccessor } from './successors.ts';

type Source = Pick<Replica, 'catalog' | 'commits' | 'environment' | 'reader' | 'trees'>;

interface Options {
  lagMs: number;
  thorough: boolean;
  /** The map that the commit of this state built on. */
  base: readonly ImageEntry[];
}

export const MAPPED_KINDS: ImageKind[] = ['commit', 'data', 'parity', 'page'];

/** The images that a state has seen added, and no longer maps. */
async function retiredBy(source: Source, state: State, images: OwnImage[]): Promise<OwnImage[]> {
  const paged = images.some(({ kind }) => kind === 'data' || kind === 'parity');
  const map = paged ? await source.reader.pages.expand(state.map) : state.map;
  const mapped = new Set(map.flatMap((entry) => entry.ids));
  const seen = new Seen(source.trees, state.seen);
  const retired: OwnImage[] = [];
  for (const image of images) if (!mapped.has(image.id) && (await seen.has(image.dot))) retired.push(image);
  return retired;
}

/** Those of the retired images that no repair could need. For a job, that is all unless a successor is unreadable. */
async function expendable(source: Source, state: State, retired: OwnImage[], { thorough, base }: Options) {
  const { catalog, commits, environment } = source;
  // If an image has gone, as when a backup is put back, what came before it may be the only whole state.
  const gone = state.map
    .filter((entry) => (entry.kind === 'commit' || entry.kind === 'data') && !catalog.mayHave(entry))
    .filter((entry) => !areReadable(catalog, state, [entry]));
  const images = retired.filter(({ dot }) => thorough || gone.every((entry) => dot.clock >= entry.dot.clock));
  // Where listings lag, images always outlive their retirement, so only a job pays for reading what replaced them.
  if (catalog.lagMs > 0 && !thorough) return images;
  const inBase = new Set(base.flatMap(({ ids }) => ids));
  const hasLeftovers = images.some(({ id }) => !inBase.has(id));
  // A listing of the index does not show the data that a collection has left over.
  const isBeforeCollection = (clock: number) =>
    catalog.isPartial && clock < (state.collection?.dot.clock ?? 0);
  const ids = new Set(images.map(({ id }) => id));
  const earlier = commits
    .listed()
    .filter(({ dot, copies }) => ids.has(copies[0].id) && (hasLeftovers || isBeforeCollection(dot.clock)));
  if (!(await hasBadSuccessor(source, state, base, earlier))) return images;
  environment.warn('Older images are kept, since one that replaced them cannot be read.', 'repair');
  return images.filter(({ id, kind }) => inBase.has(id) && (kind === 'data' || kind === 'parity'));
}

/**
 * Deletes the images that a stored state has retired. One that is older than the listing lag goes only if a
 * commit of that age has retired it too, so that a client whose listing lags still finds a whole state.
 */
export async function sweep(source: Source, state: State, options: Options) {
  const { catalog, commits, environment } = source;
  // Only collection retires the images that pages list, so only it pays for reading every page.
  const kinds =
    options.thorough || !state.map.some((entry) => entry.span) ? MAPPED_KINDS : ['commit', 'page'];
  const own = catalog.own(environment.keyring).filter(({ kind }) => kinds.includes(kind));
  const unmapped = await retiredBy(source, state, own);
  const retired = await expendable(source, state, unmapped, options);
  const isOld = (time: number) => options.lagMs > 0 && catalog.now() - time > options.lagMs;
  const old = retired.filter(({ image }) => isOld(image.time));
  const doomed = retired.filter(({ image }) => !isOld(image.time));
  const oldCommit = old.length > 0 ? commits.listed().find(({ time }) => isOld(time)) : undefined;
  // The listing may still show a commit that has been deleted. The old images then wait for a later sweep.
  const proof = oldCommit && (await commits.load(oldCommit).catch(ignoring('image-missing')));
  if (proof) doomed.push(...(await retiredBy(source, proof.state, old)));
  await inParallel(doomed, 4, ({ image }) => catalog.delete(image));
  const going = new Set(retired);
  return { deleted: doomed, keptForRepair: unmapped.filter((image) => !going.has(image)) };
}
