import type { CommitOptions } from '../api/volume.ts';
import { sameRoot } from '../blocks/btree.ts';
import { sameDot } from '../dot.ts';
import { FfsError, ignoring, needsFormat2 } from '../errors.ts';
import { DAY } from '../time.ts';
import type { Tree } from '../tree/working-tree.ts';
import { CLOCK_SLACK_MS, datedAfter, dateOf, type Stamp } from './dating.ts';
import { mergeHeads } from './heads.ts';
import { isByMinute, type NamedRoot, ROOT_PREFIXES, versionKey } from './named-roots.ts';
import type { Replica } from './replica.ts';
import type { State } from './state.ts';

const LONGEST_MESSAGE = 200;

function holdsSameFiles(a: Tree, b: Tree): boolean {
  return sameRoot(a.root[0].tree, b.root[0].tree) && sameRoot(a.links, b.links);
}

function keep(
  replica: Replica,
  { root, links }: Tree,
  stamp: Stamp,
  options: CommitOptions,
  origin?: Pick<NamedRoot, 'device' | 'ownDate' | 'mergedAt'>,
): void {
  const { dot } = replica;
  const { time, date = time } = stamp;
  const message = options.message?.slice(0, LONGEST_MESSAGE) ?? '';
  const named = { dot, time, date: date === time ? undefined : date, message, root, links, ...origin };
  replica.roots.set(versionKey(date, dot.writer, options.version === 'minute'), [named]);
}

export function checkOwnDate({ context, catalog }: Replica, date: number): void {
  if (context.format() < 2) throw needsFormat2("A version's own date");
  if (!(date >= 0 && date <= catalog.now() + CLOCK_SLACK_MS))
    throw new FfsError('usage', "A version's date lies between 1970 and now.");
}

/** A version is named by its date, so this is the first millisecond from `wanted` that no other has. */
async function freeDate(replica: Replica, wanted: number): Promise<number> {
  const versions = [...(await replica.roots.withPrefix(ROOT_PREFIXES.version)).values()].flat();
  const taken = new Set(versions.map(({ ownDate, date, time }) => ownDate ?? date ?? time));
  let date = Math.floor(wanted);
  while (taken.has(date)) date++;
  return date;
}

/** With the lock held, and after `flush`: keeps the present as a version. */
export async function addVersion(replica: Replica, stamp: Stamp, options: CommitOptions): Promise<void> {
  const ownDate = options.date === undefined ? undefined : await freeDate(replica, options.date);
  keep(replica, replica.state, stamp, options, { device: replica.context.device(), ownDate });
  replica.isUnversioned = false;
}

const startOfDay = (time: number) => time - (time % DAY);

/** Whether the view is a merge with a commit of an earlier day, whose last version may then lack the other's files. */
export function mergesEarlierDay({ view, catalog }: Pick<Replica, 'view' | 'catalog'>): boolean {
  return view.heads.length > 1 && view.heads.some(({ state }) => state.time < startOfDay(catalog.now()));
}

/**
 * A writer that saw a part of a pool may leave heads of earlier days unmerged. They stood as the volume until its
 * commit, so their merge becomes a version beside those that it made meanwhile.
 */
async function keepEarlierHeads(replica: Replica, base: State, kept: NamedRoot[]): Promise<void> {
  const earlier = replica.view.heads.filter(({ state }) => state.time < startOfDay(base.time));
  // A collection that they do not know of may have dropped their blocks.
  if (!earlier.some(({ state }) => sameDot(state.collection?.dot, base.collection?.dot))) return;
  const state = await mergeHeads(replica.trees, earlier).catch(ignoring('damaged'));
  if (!state?.root[0].tree) return;
  const last = kept.find(({ time }) => time < startOfDay(base.time));
  if (!last || holdsSameFiles(last, state)) return;
  keep(replica, state, { time: state.time + 1, date: dateOf(state) + 1 }, {}, { mergedAt: base.time });
}

/**
 * With the lock held: keeps the stored state that is about to be replaced, if no version has it, as after a
 * merge or a killed mount. `files` is kept in its place, if paths have been forgotten since. With `lasting`, a
 * version by the minute does not count.
 */
export async function keepBaseAsVersion(
  replica: Replica,
  { files, lasting }: { files?: Tree; lasting?: boolean },
): Promise<void> {
  const { state: base, heads } = replica.view;
  if (!base?.root[0].tree) return;
  if (heads.length === 1 && heads[0].dot.writer === replica.outbox.batch.dot.writer) return;
  const versions = await replica.roots.withPrefix(ROOT_PREFIXES.version).catch(ignoring('damaged'));
  // An older version with the same files does not count: retention takes it as replaced long ago.
  const kept = [...(versions ?? [])]
    .flatMap(([key, all]) => all.map((named) => ({ ...named, key })))
    .sort((a, b) => b.time - a.time);
  const newest = kept.at(0);
  const hasForgotten = files && !(holdsSameFiles(files, base) && sameRoot(replica.state.roots, base.roots));
  if (versions && !hasForgotten) await keepEarlierHeads(replica, base, kept);
  // A merge has the time of its later side, whose own version it must follow.
  const step = Number(newest?.time === base.time);
  const isKept = newest && !(lasting && isByMinute(newest.key)) && holdsSameFiles(newest, files ?? base);
  if (!versions || isKept) return;
  // Where this clock is behind, the next version would get the same time, and take this one's place.
  if (replica.state.time < base.time + step)
    replica.amend(datedAfter(base, dateOf(base), base.dating?.clock ?? ''));
  keep(replica, files ?? base, { time: base.time + step, date: dateOf(base) + step }, {});
}
