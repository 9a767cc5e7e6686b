import type { Media } from '../api/files.ts';
import { atMost, type Extensible, float, list, record, tuple, uint } from '../encoding/codec.ts';
import { MINUTE } from '../time.ts';

/** Earlier and later times count for the first and last month, so that a folder's counts stay small. */
const [FIRST_MONTH, LAST_MONTH] = [1800 * 12, 2200 * 12 - 1];

export interface StoredMedia extends Media, Extensible {}

/** How many pictures and videos a month has. Months are numbered `year * 12 + month`, with 0 for January. */
export interface MonthCount {
  month: number;
  count: number;
}

export const mediaCodec = record<StoredMedia>({
  width: [1, uint, 'optional'],
  height: [2, uint, 'optional'],
  taken: [3, float, 'optional'],
  utcOffset: [4, float, 'optional'],
});

export const monthsCodec = list(tuple<MonthCount>({ month: atMost(LAST_MONTH, 'month'), count: uint }));

/** A file with no capture time of its own falls back on its modification time. */
export function datedMedia({ width, height, taken, utcOffset }: Media, mtime: number) {
  return { width, height, taken: taken ?? mtime, utcOffset };
}

/** By the clock of the place where it was taken, so that every device finds the same month. */
export function monthOf({ taken, utcOffset = 0 }: Media & { taken: number }): number {
  const local = new Date(taken + utcOffset * MINUTE);
  const month = local.getUTCFullYear() * 12 + local.getUTCMonth();
  if (Number.isNaN(month)) return taken < 0 ? FIRST_MONTH : LAST_MONTH;
  return Math.min(Math.max(month, FIRST_MONTH), LAST_MONTH);
}

/** Such as `2024-06`. */
export function monthName(month: number): string {
  return `${Math.floor(month / 12)}-${String((month % 12) + 1).padStart(2, '0')}`;
}
