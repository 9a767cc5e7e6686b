import type { Stat } from '@ffs/core';

const UNITS = ['KB', 'MB', 'GB', 'TB', 'PB'];
const DAY_MS = 86_400_000;
const LAST_DATE = 8.64e15;
const VERSION_NAME = /\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z/g;

const counts = new Intl.NumberFormat();
const clock = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' });
const day = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });
const moment = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

/** In powers of 1,000, as file managers and hosts count. */
export function formatBytes(bytes: number): string {
  if (bytes < 1000) return `${Math.round(bytes)} B`;
  let value = bytes / 1000;
  let unit = 0;
  for (; value >= 999.5 && unit < UNITS.length - 1; unit++) value /= 1000;
  return `${value.toFixed(value < 9.95 ? 1 : 0)} ${UNITS[unit]}`;
}

export function formatCount(count: number, noun?: string): string {
  const number = counts.format(count);
  return noun ? `${number} ${noun}${count === 1 ? '' : 's'}` : number;
}

/** A stored time may lie outside what `Date` can hold. */
const isDate = (time: number) => !Number.isNaN(new Date(time).getTime());

export const nearestDate = (time: number) => Math.min(Math.max(time, -LAST_DATE), LAST_DATE);

export function formatDate(time: number): string {
  if (!isDate(time)) return '';
  const sinceMidnight = time - new Date().setHours(0, 0, 0, 0);
  if (Math.abs(sinceMidnight) >= DAY_MS) return day.format(time);
  return `${sinceMidnight >= 0 ? 'Today' : 'Yesterday'}, ${clock.format(time)}`;
}

/** A picture's size, and its date as the camera's clock showed it. */
export function formatMedia(
  { width, height, taken, utcOffset = 0 }: NonNullable<Stat['media']>,
  mtime: number,
): string {
  const shift = utcOffset + new Date(taken).getTimezoneOffset();
  const date = taken === mtime ? formatDate(mtime) : `Taken ${formatMoment(taken + shift * 60_000)}`;
  return width ? `${width} × ${height} · ${date}` : date;
}

export function formatDay(time: number): string {
  return isDate(time) ? day.format(time) : '';
}

export function formatMoment(time: number): string {
  return isDate(time) ? moment.format(time) : '';
}

/** A snapshot or version, by the name that the volume gives it. */
export function formatState(name: string): string {
  const isVersion = name.replace(VERSION_NAME, '') === '';
  return isVersion ? `the version of ${formatMoment(Date.parse(name))}` : `the snapshot “${name}”`;
}

/** What made a version. It may name another version. */
export function formatMessage(message: string): string {
  return message.replace(VERSION_NAME, (name) => formatMoment(Date.parse(name)) || name) || 'Changes';
}

export function formatDuration(seconds: number): string {
  if (seconds < 60) return `${Math.ceil(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

/** A Flickr account reads the same, to people and to password managers, whether or not it is signed in. */
export function formatAddress(address: string): string {
  return address.replace(/^flickr:as:/, 'flickr:');
}
