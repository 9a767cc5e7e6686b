import type { Retention } from '../api/volume.ts';
import { DAY, HOUR } from '../time.ts';

const MONTH = 30.5 * DAY;

/** The versions to drop. `versions` come newest first, so the last of each day and month is the one that stays. */
export function thin<T extends { time: number }>(versions: T[], retention: Retention, now: number): T[] {
  const [days, months] = [new Set<string>(), new Set<string>()];
  return versions.filter(({ time }) => {
    const age = now - time;
    const date = new Date(time).toISOString();
    const [day, month] = [date.slice(0, 10), date.slice(0, 7)];
    const isKept =
      age < retention.hours * HOUR ||
      (age < retention.days * DAY && !days.has(day)) ||
      (age < retention.months * MONTH && !months.has(month));
    days.add(day);
    months.add(month);
    return !isKept;
  });
}
