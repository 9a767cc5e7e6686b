import type { Retention } from '../api/volume.ts';
import { DAY, HOUR } from '../time.ts';
import type { Past } from './past-states.ts';

const MONTH = 30.5 * DAY;

export interface Lifetime {
  time: number;
  /** When it stopped being the present. Its age counts from then. */
  until?: number;
}

/** When each version may be dropped. The last of each day and of each month stays longer than the rest. */
export function expiries<T extends Lifetime>(versions: T[], retention: Retention): Map<T, number> {
  const [days, months] = [new Set<string>(), new Set<string>()];
  const found = new Map<T, number>();
  for (const version of versions.toSorted((a, b) => b.time - a.time)) {
    const { time, until = time } = version;
    const date = new Date(time).toISOString();
    const [day, month] = [date.slice(0, 10), date.slice(0, 7)];
    const keptFor = Math.max(
      retention.hours * HOUR,
      days.has(day) ? 0 : retention.days * DAY,
      months.has(month) ? 0 : retention.months * MONTH,
    );
    days.add(day);
    months.add(month);
    found.set(version, keptFor > 0 ? until + keptFor : -Infinity);
  }
  return found;
}

/** The versions among `states`, which come newest first, each with when it stopped being the present. */
export function lifetimes(states: Past[], now: number): (Past & Required<Lifetime>)[] {
  const versions: (Past & Required<Lifetime>)[] = [];
  const laterTimes: number[] = [];
  for (const past of states.filter(({ state }) => state.kind === 'version')) {
    const { time } = past.state;
    // A successor that is dated before it, or in the future, comes from a wrong clock and tells nothing.
    const until = laterTimes.findLast((later) => later >= time) ?? Math.max(now, time);
    versions.push({ ...past, time, until });
    if (time <= now) laterTimes.push(time);
  }
  return versions;
}

/** Until when each state is kept, by its name. A snapshot is kept for ever. */
export function keptUntil(states: Past[], retention: Retention, now: number): Map<string, number> {
  const kept = new Map(states.map(({ state }) => [state.name, Infinity]));
  for (const [{ state }, time] of expiries(lifetimes(states, now), retention))
    kept.set(state.name, Math.max(time, now));
  return kept;
}
