import type { History, Moment } from '@ffs/core';
import { formatTime, parseMoment } from '../frame/units.ts';

/** What the user means by `when`. A snapshot may well be named like a date, so names come first. */
export async function momentOf(history: History, when: string): Promise<Moment> {
  const isName = (await history.log()).some(({ name }) => name === when);
  return isName ? when : parseMoment(when);
}

/** Local time to the millisecond, since two versions may share a second and `--at` must tell them apart. */
export function formatExactTime(time: number): string {
  return formatTime(time) + new Date(time).toISOString().slice(-5, -1);
}
