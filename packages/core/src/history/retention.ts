import type { Retention } from '../api/volume.ts';
import type { Span } from '../commits/dating.ts';
import { retentionOf, type State } from '../commits/state.ts';
import { DAY, HOUR } from '../time.ts';
import { hasOwnDate, type Past } from './past-states.ts';

const [WEEK, MONTH, YEAR] = [7 * DAY, 30.5 * DAY, 366 * DAY];
/** Weeks start on Monday, and 1970 started on a Thursday. */
const FIRST_MONDAY = 4 * DAY;

const PERIODS = [
  { unit: 'days', length: DAY, of: (time: number) => Math.floor(time / DAY) },
  { unit: 'weeks', length: WEEK, of: (time: number) => Math.floor((time - FIRST_MONDAY) / WEEK) },
  { unit: 'months', length: MONTH, of: (time: number) => new Date(time).toISOString().slice(0, 7) },
  { unit: 'years', length: YEAR, of: (time: number) => new Date(time).getUTCFullYear() },
] as const;

export interface Lifetime {
  time: number;
  /** When it stopped being the present. Its age counts from then. */
  until?: number;
  /** Whether the user gave it its time. Such a version never takes the place of an ordinary one. */
  isBackdated?: boolean;
  /** What its writer's clock showed. Where that ran ahead, `time` is a guess that may lie in a later day. */
  date?: number;
  /** Whether it stood beside later versions, which lack its changes and so cannot stand for it. */
  isBranch?: boolean;
}

/**
 * Numbers the runs of backdated versions. Where the dates start over, other old backups were brought in, as of a
 * second folder. Those show the first folder only as it ended, so they cannot stand for its versions.
 */
function runsOf<T extends Lifetime>(versions: T[]): Map<T, number> {
  const runs = new Map<T, number>();
  let [run, later] = [0, Infinity];
  for (const version of versions.filter(({ isBackdated }) => isBackdated)) {
    if (version.time > later) run++;
    later = version.time;
    runs.set(version, run);
  }
  return runs;
}

/**
 * When each version may be dropped. The last of each day, week, month and year stays longer than the rest.
 * `versions` come in the order in which they were made, the last first.
 */
export function expiries<T extends Lifetime>(versions: T[], retention: Retention): Map<T, number> {
  const byDate = versions.toSorted((a, b) => b.time - a.time);
  const runs = runsOf(versions);
  const filled = new Set<string>();
  const found = new Map<T, number>();
  for (const version of byDate) {
    const { time, until = time, date = time } = version;
    let keptFor = retention.hours * HOUR;
    for (const { unit, length, of } of PERIODS) {
      const period = `${unit} ${of(date)} ${runs.get(version)} ${!!version.isBranch}`;
      if (!filled.has(period)) keptFor = Math.max(keptFor, (retention[unit] ?? 0) * length);
      filled.add(period);
    }
    found.set(version, keptFor > 0 ? until + keptFor : -Infinity);
  }
  const { last = 0 } = retention;
  // Ordinary versions go by their order, which no wrong clock changes.
  const ordinary = versions.filter(({ isBackdated }) => !isBackdated).slice(0, last);
  // A backdated version gives way to ordinary ones and to those of its own run.
  const backdated = [...new Set(runs.values())]
    .flatMap((run) => byDate.filter((version) => (runs.get(version) ?? run) === run).slice(0, last))
    .filter(({ isBackdated }) => isBackdated);
  for (const version of [...ordinary, ...backdated]) found.set(version, Infinity);
  return found;
}

/** Any date up to a dispute may come from the slower clock, so the faster one counts it as that much later. */
function asLateAsMayBe(time: number, now: number, dispute: Span | undefined): number {
  return dispute && time <= dispute.from && now >= dispute.to ? time + dispute.to - dispute.from : time;
}

/** The versions among `states`, which come newest first, each with when it stopped being the present. */
export function lifetimes(states: Past[], now: number, dispute?: Span): (Past & Required<Lifetime>)[] {
  const versions: (Past & Required<Lifetime>)[] = [];
  const laterTimes: number[] = [];
  for (const past of states.filter(({ state }) => state.kind === 'version')) {
    const time = past.madeAt;
    // A successor that is dated before it, or in the future, comes from a wrong clock and tells nothing.
    const { mergedAt } = past.tree;
    const until = mergedAt ?? laterTimes.findLast((later) => later >= time) ?? Math.max(now, time);
    const isBackdated = hasOwnDate(past);
    const date = isBackdated ? past.state.time : (past.tree.date ?? past.tree.time);
    versions.push({
      ...past,
      time: past.state.time,
      until: asLateAsMayBe(until, now, dispute),
      isBackdated,
      date,
      isBranch: mergedAt !== undefined,
    });
    if (time <= now && mergedAt === undefined) laterTimes.push(time);
  }
  return versions;
}

/** Until when each state is kept, by its name. A snapshot is kept for ever. */
export function keptUntil(states: Past[], { settings, dating }: State, now: number): Map<string, number> {
  const kept = new Map(states.map(({ state }) => [state.name, Infinity]));
  for (const [{ state }, time] of expiries(lifetimes(states, now, dating?.dispute), retentionOf(settings)))
    kept.set(state.name, Math.max(time, now));
  return kept;
}
