// A backup may have followed a fold or a repack whose new image was lost or corrupt in its source. The images that
// were replaced, and the commits that map them, are then all that a repair can work from.

import { inParallel } from '../async.ts';
import { ignoring } from '../errors.ts';
import { type ImageEntry, idOf } from '../images/image-entry.ts';
import { RangeSet } from '../segments/ranges.ts';
import type { ListedCommit } from './commit-loader.ts';
import type { Replica } from './replica.ts';
import type { State } from './state.ts';

type Source = Pick<Replica, 'catalog' | 'commits' | 'environment' | 'reader'>;

const PROBES_AT_ONCE = 8;

/** The images with blocks that these commits map, other than the `known` ones and those on known pages. */
async function mappedBy({ commits, reader }: Source, earlier: ListedCommit[], known: Set<string>) {
  const found = new Map<string, ImageEntry>();
  for (const listed of earlier) {
    const commit = await commits.load(listed).catch(ignoring('damaged', 'image-missing'));
    const map = commit?.state.map.filter((entry) => !known.has(idOf(entry))) ?? [];
    for (const entry of (await reader.pages.expand(map).catch(ignoring('damaged'))) ?? map)
      if (entry.extents.length > 0 && !known.has(idOf(entry))) found.set(idOf(entry), entry);
  }
  return [...found.values()];
}

async function isStored({ catalog, environment }: Source, entry: ImageEntry): Promise<boolean> {
  if (entry.ids.some((id) => catalog.has(id))) return true;
  const label = environment.keyring.label({ ...entry, id: idOf(entry) });
  return catalog.omits(entry) && Boolean(await catalog.omitted.probe(label));
}

/**
 * Whether an image of `state` cannot be read, while the store has one of the `earlier` commits' images that it
 * replaced. What `base` maps was replaced by this writer, whose uploads need no proof.
 */
export async function hasBadSuccessor(
  source: Source,
  state: State,
  base: readonly ImageEntry[],
  earlier: ListedCommit[],
): Promise<boolean> {
  const { reader } = source;
  const others = await mappedBy(source, earlier, new Set([...state.map, ...base].map(idOf)));
  if (others.length === 0) return false;
  const entries = await reader.pages.expand(state.map).catch(ignoring('damaged'));
  if (!entries) return true;
  const mapped = new Set(entries.map(idOf));
  const replaced = new RangeSet();
  await inParallel(others, PROBES_AT_ONCE, async (entry) => {
    if (mapped.has(idOf(entry)) || !(await isStored(source, entry))) return;
    for (const extent of entry.extents) replaced.add(extent);
  });
  for (const entry of entries) {
    if (entry.extents.every((extent) => replaced.inside(extent).length === 0)) continue;
    if (!(await reader.body(entry).catch(ignoring('damaged', 'image-missing')))) return true;
  }
  return false;
}
