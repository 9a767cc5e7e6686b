import type { Volume } from '../api/volume.ts';
import type { BTrees } from '../blocks/btree.ts';
import { compareDots, type Dot, dotKey } from '../dot.ts';
import { hasCode, ignoring } from '../errors.ts';
import type { Catalog } from '../images/catalog.ts';
import { type ImageEntry, idOf } from '../images/image-entry.ts';
import { canBeRead, stripesOf } from '../images/stripes.ts';
import type { SegmentReader } from '../segments/segment-reader.ts';
import type { Commit } from './commit-image.ts';
import type { CommitLoader } from './commit-loader.ts';
import { mergeStates } from './merge.ts';
import { Seen } from './seen.ts';
import type { State } from './state.ts';

export interface HeadSource {
  catalog: Catalog;
  trees: BTrees;
  reader: SegmentReader;
  /** Whether images that listings leave out are taken to be there. Asking costs requests, and a reader harms nothing. */
  trustsMap: boolean;
  commits: CommitLoader;
  /** Lets blocks be found through this commit's map. */
  addMapOf(commit: Commit): void;
}

/** The commits that no other has seen, and their merge. */
export interface View {
  heads: Commit[];
  state: State | undefined;
  behind: Volume['behind'];
  /** Why a listed commit could not be used. */
  cause?: Error;
}

export async function isSeenBy(trees: BTrees, commits: Commit[], dot: Dot): Promise<boolean> {
  for (const { state } of commits) if (await new Seen(trees, state.seen).has(dot)) return true;
  return false;
}

/** The listed commits and the `known` ones that no other has seen. */
export async function loadHeads(
  source: HeadSource,
  known: Commit[],
  excluded = new Set<string>(),
): Promise<Omit<View, 'state'>> {
  const { trees, commits } = source;
  const loaded: Commit[] = [];
  let behind: View['behind'];
  let cause: Error | undefined;
  for (const listed of commits.listed()) {
    if (excluded.has(dotKey(listed.dot)) || (await isSeenBy(trees, [...loaded, ...known], listed.dot)))
      continue;
    try {
      const commit = await commits.load(listed);
      source.addMapOf(commit);
      loaded.push(commit);
    } catch (error) {
      if (!hasCode(error, 'damaged', 'image-missing')) throw error;
      if (behind !== 'damaged')
        [behind, cause] = [error.code === 'damaged' ? 'damaged' : 'incomplete', error];
    }
  }
  const heads = [...loaded];
  for (const commit of known) if (!(await isSeenBy(trees, loaded, commit.dot))) heads.push(commit);
  return { heads: heads.sort((a, b) => compareDots(b.dot, a.dot)), behind, cause };
}

/** Whether each of these images of a state is listed, or can be rebuilt. */
export function areReadable(catalog: Catalog, state: State, images: ImageEntry[]): boolean {
  const stripes = stripesOf(state.map);
  return images.every(
    (image) => catalog.mayHave(image) || canBeRead(image, stripes, (id) => catalog.has(id)),
  );
}

export function hasItsData(catalog: Catalog, state: State): boolean {
  return areReadable(
    catalog,
    state,
    state.map.filter(({ kind }) => kind === 'data'),
  );
}

function addedMetadata(state: State, known: State | undefined): ImageEntry[] {
  const before = new Set(known?.map.map(idOf));
  return state.map.filter((image) => image.stream === 'metadata' && !before.has(idOf(image)));
}

/** Only the metadata that `state` adds to `known` counts. */
export function hasItsMetadata(catalog: Catalog, state: State, known: State | undefined): boolean {
  return areReadable(catalog, state, addedMetadata(state, known));
}

/**
 * Merged in one fixed order, so that clients which see the same heads see the same tree. The latest collection
 * comes first, since only beside it can an old head's missing blocks be told from damage.
 */
export async function mergeHeads(trees: BTrees, heads: Commit[]): Promise<State | undefined> {
  const collectedAt = ({ state }: Commit) => state.collection?.dot.clock ?? 0;
  const [first, ...others] = heads.toSorted((a, b) => collectedAt(b) - collectedAt(a));
  let state = first?.state;
  for (const head of others) state = await mergeStates(trees, state, head.state);
  return state;
}

/**
 * The newest view of the listing that builds on `current`. Unless `takeAny`, heads whose metadata is not all
 * there are set aside, newest first, until the rest is whole.
 */
export async function findView(source: HeadSource, current: View, takeAny: boolean): Promise<View> {
  const excluded = new Set<string>();
  for (;;) {
    const found = await loadHeads(source, current.heads, excluded);
    const newer = found.heads.filter((head) => !current.heads.includes(head));
    const behind = found.behind ?? (excluded.size > 0 ? 'incomplete' : undefined);
    if (newer.length === 0) return { ...current, behind, cause: found.cause };
    const state = await mergeHeads(source.trees, found.heads).catch(ignoring('damaged'));
    if (state && !source.trustsMap) await source.reader.fetcher.lookFor(addedMetadata(state, current.state));
    if (state && (takeAny || hasItsMetadata(source.catalog, state, current.state)))
      return { ...found, state, behind };
    const lacking = newer.find((head) => !hasItsMetadata(source.catalog, head.state, current.state));
    excluded.add(dotKey((lacking ?? newer[0]).dot));
  }
}
