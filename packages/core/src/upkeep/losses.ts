import { dateOf } from '../commits/dating.ts';
import { type NamedRoot, namedRootsCodec, ROOT_PREFIXES } from '../commits/named-roots.ts';
import { decode } from '../encoding/codec.ts';
import type { StateReader } from '../engine/engine.ts';
import { LossFinder } from './loss-finder.ts';
import type { Survey } from './survey.ts';

export interface Losses {
  finder: LossFinder;
  /** The named roots that can be read, by key. */
  named: Map<string, NamedRoot[]>;
  problems: string[];
}

export function nameOfRoot(key: string, { time, date = time, ownDate = date, share }: NamedRoot): string {
  if (share) return `the share of ${share.path}`;
  return key.startsWith(ROOT_PREFIXES.snapshot)
    ? key.slice(ROOT_PREFIXES.snapshot.length)
    : new Date(ownDate).toISOString();
}

/** Searches the present, and then every named root from the newest. */
export async function findLosses(
  engine: StateReader,
  survey: Survey,
  signal: AbortSignal | undefined,
): Promise<Losses> {
  const { state, view } = engine;
  const finder = new LossFinder(engine.trees, signal, (ref) => survey.holds(ref));
  const named = new Map<string, NamedRoot[]>();
  const problems: string[] = [];
  if (view.behind) {
    const after = new Date(dateOf(state)).toISOString();
    problems.push(`The latest changes are lost: a commit that follows the state of ${after} cannot be read.`);
  }
  await finder.search(state);
  if (
    !(await finder.isWhole(
      state.roots,
      ({ key, value }) => void named.set(key, decode(namedRootsCodec, value)),
    ))
  ) {
    problems.push('Part of the list of snapshots, versions and shares is lost.');
  }
  if (!(await finder.isWhole(state.seen.tree))) problems.push('Part of the record of past writers is lost.');
  for (const [key, versions] of [...named].reverse()) {
    for (const version of versions) await finder.search(version, nameOfRoot(key, version));
  }
  if (finder.lostFiles.length === 0 && finder.lostBlocks.size > 0) problems.push('Some thumbnails are lost.');
  if (finder.lostFiles.length === 0 && finder.hasLostTimeline)
    problems.push('Part of the index of pictures by date is lost. The pictures are not.');
  return { finder, named, problems };
}
