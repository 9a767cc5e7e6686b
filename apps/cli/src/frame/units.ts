import { FfsError, type Moment, type Redundancy } from '@ffs/core';

const SIZE_UNITS = ['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB'];
const MILLISECONDS: Record<string, number> = { s: 1e3, m: 6e4, h: 36e5, d: 864e5, w: 6048e5 };
const MAX_DURATION_MS = 36_525 * MILLISECONDS.d;
const DURATION = /^(\d+(?:\.\d+)?)\s*([smhdw])$/;
const TIME = /^(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/;

export function formatSize(bytes: number): string {
  let value = bytes;
  let unit = 0;
  for (; Math.abs(value) >= 1023.5 && unit < SIZE_UNITS.length - 1; unit++) value /= 1024;
  return `${value.toFixed(unit === 0 || value >= 99.95 ? 0 : 1)} ${SIZE_UNITS[unit]}`;
}

/** Takes `500`, `500K`, `1.5GiB` and the like. Every unit is a power of 1,024. */
export function parseSize(text: string): number {
  const match = /^(\d+(?:\.\d+)?)\s*(?:([kmgtp])i?)?b?$/i.exec(text.trim());
  const bytes =
    match && Math.round(Number(match[1]) * 1024 ** ' kmgtp'.indexOf(match[2]?.toLowerCase() ?? ' '));
  if (bytes !== null && Number.isSafeInteger(bytes)) return bytes;
  throw new FfsError('usage', `"${text}" is not a size. Write it like 500K, 20M or 1.5G.`);
}

export function formatDuration(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  if (milliseconds < 9950) return `${(milliseconds / 1000).toFixed(1)} s`;
  if (seconds < 90) return `${seconds} s`;
  const minutes = Math.round(seconds / 60);
  if (minutes < 60) return `${minutes} min`;
  if (minutes < 48 * 60) return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
  return `${Math.round(minutes / (24 * 60))} days`;
}

/** Takes `0`, `30s`, `10m`, `12h`, `7d` and `2w`, and gives milliseconds. */
export function parseDuration(text: string): number {
  if (text === '0') return 0;
  const match = DURATION.exec(text);
  if (!match) throw new FfsError('usage', `"${text}" is not a duration. Write it like 30s, 10m, 12h or 7d.`);
  const milliseconds = Number(match[1]) * MILLISECONDS[match[2]];
  if (milliseconds <= MAX_DURATION_MS) return milliseconds;
  throw new FfsError('usage', `"${text}" is too long. A duration is at most 100 years.`);
}

/** Local time to the second, in a form that `--at` takes. */
export function formatTime(milliseconds: number): string {
  const local = new Date(milliseconds - new Date(milliseconds).getTimezoneOffset() * 60_000);
  return Number.isNaN(local.getTime()) ? 'unknown' : local.toISOString().slice(0, -5).replace('T', ' ');
}

/**
 * A time, or else a snapshot's name. A time is local unless it names a zone, and means the end of the
 * day, minute or second that it names. A duration means that long ago.
 */
export function parseMoment(text: string): Moment {
  if (DURATION.test(text)) return new Date(Date.now() - parseDuration(text));
  return parseTime(text, '23:59:59.999') ?? text;
}

/** Undefined if it does not look like a time. What it leaves out of the time of day is taken from `rest`. */
export function parseTime(text: string, rest: string): Date | undefined {
  const match = TIME.exec(text);
  if (!match) return undefined;
  const [, year, month, day, clock = '', zone = ''] = match;
  const time = new Date(`${year}-${month}-${day}T${clock}${rest.slice(clock.length)}${zone}`);
  const daysInMonth = new Date(Date.UTC(Number(year), Number(month), 0)).getUTCDate();
  if (Number.isNaN(time.getTime()) || Number(day) > daysInMonth) {
    throw new FfsError('usage', `"${text}" is not a real date and time. Write it like 2024-06-30T18:00.`);
  }
  return time;
}

/** `1 file`, `12,000 files`. */
export function formatCount(count: number, noun: string, plural = `${noun}s`): string {
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ',')} ${count === 1 ? noun : plural}`;
}

export function formatRedundancy({ data, parity }: Redundancy): string {
  return parity === 0 ? 'none' : `${data}+${parity}`;
}

export function parseRedundancy(text: string): Redundancy {
  const [data, parity] = text === 'none' ? [1, 0] : (/^(\d+)\+(\d+)$/.exec(text) ?? []).slice(1).map(Number);
  if (data >= 1 && data <= 32 && parity <= 8) return parity === 0 ? { data: 1, parity } : { data, parity };
  throw new FfsError(
    'usage',
    `"${text}" is not a redundancy. Write "none", or K+M such as 8+1, with K from 1 to 32 and M up to 8.`,
  );
}
