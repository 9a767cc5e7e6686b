import { inParallel } from '../async.ts';
import { ignoring } from '../errors.ts';
import type { OwnImage } from '../images/catalog.ts';
import type { ImageKind } from '../images/keyring.ts';
import type { Replica } from './replica.ts';
import { Seen } from './seen.ts';
import type { State } from './state.ts';

type Source = Pick<Replica, 'catalog' | 'commits' | 'environment' | 'reader' | 'trees'>;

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

/**
 * Deletes the images that a stored state has retired. One that is older than the listing lag goes only if a
 * commit of that age has retired it too, so that a client whose listing lags still finds a whole state.
 */
export async function sweep(source: Source, state: State, options: { lagMs: number; thorough: boolean }) {
  const { catalog, commits, environment } = source;
  // Only collection retires the images that pages list, so only it pays for reading every page.
  const kinds =
    options.thorough || !state.map.some((entry) => entry.span) ? MAPPED_KINDS : ['commit', 'page'];
  const own = catalog.own(environment.keyring).filter(({ kind }) => kinds.includes(kind));
  // If a commit has gone, as when a backup is put back, what came before it may be the only whole state.
  const gone = state.map.filter(({ kind, ids }) => kind === 'commit' && !ids.some((id) => catalog.has(id)));
  const isSpared = (image: OwnImage) =>
    !options.thorough && gone.some(({ dot }) => image.dot.clock < dot.clock);
  const retired = (await retiredBy(source, state, own)).filter((image) => !isSpared(image));
  const isOld = (time: number) => options.lagMs > 0 && catalog.now() - time > options.lagMs;
  const old = retired.filter(({ image }) => isOld(image.time));
  const doomed = retired.filter(({ image }) => !isOld(image.time));
  const oldCommit = old.length > 0 ? commits.listed().find(({ time }) => isOld(time)) : undefined;
  // The listing may still show a commit that has been deleted. The old images then wait for a later sweep.
  const proof = oldCommit && (await commits.load(oldCommit).catch(ignoring('image-missing')));
  if (proof) doomed.push(...(await retiredBy(source, proof.state, old)));
  await inParallel(doomed, 4, ({ image }) => catalog.delete(image));
  return doomed;
}
