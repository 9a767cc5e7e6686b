import { FfsError, type History, type Moment } from '@ffs/core';
import { quote } from '../frame/quote.ts';
import { formatTime, parseMoment } from '../frame/units.ts';

/**
 * What the user means by `when`. A snapshot may well be named like a date, so names come first. A time as the log
 * shows it means that very state, also in the hour that autumn repeats or beside a device whose clock is wrong.
 */
export async function momentOf(history: History, when: string): Promise<Moment> {
  const states = await history.log();
  const exact = when.replace('T', ' ');
  const state =
    states.find(({ name }) => name === when) ?? states.find(({ time }) => formatExactTime(time) === exact);
  if (state) return state.name;
  const moment = parseMoment(when);
  if (moment instanceof Date) return moment;
  throw new FfsError(
    'ENOENT',
    `There is no snapshot named ${quote(when)}; "ffs log" lists them. Write a time like 2024-06-30 or 2024-06-30T18:00, and an age like 90m, 3d or 2w.`,
  );
}

/** Local time to the millisecond, since two versions may share a second and `--at` must tell them apart. */
export function formatExactTime(time: number): string {
  return formatTime(time) + new Date(time).toISOString().slice(-5, -1);
}
