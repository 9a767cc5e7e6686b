import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { renderProgress } from '../src/frame/progress.ts';
import { printable, quote } from '../src/frame/quote.ts';
import {
  formatSize,
  formatTime,
  parseDuration,
  parseMoment,
  parseRedundancy,
  parseSize,
} from '../src/frame/units.ts';

afterEach(() => vi.unstubAllEnvs());

test('a quoted name is one harmless line that tells which name it was', () => {
  const unit = fc.oneof(
    fc.constantFrom('"', '\\', ' ', '\n', '\x1b', '\x9b', '\u202e', '\ud800'),
    fc.string({ unit: 'binary', maxLength: 1 }),
  );
  fc.assert(
    fc.property(fc.string({ unit }), (name) => {
      const quoted = quote(name);
      expect(quoted).not.toMatch(/[\p{Cc}\u202e]/u);
      expect(quoted.startsWith('"') ? JSON.parse(quoted) : quoted).toBe(name);
      expect(JSON.parse(printable(JSON.stringify(name)))).toBe(name);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('sizes, durations and redundancies', () => {
  expect(['0', '500k', '1.5 GiB', '2MB'].map(parseSize)).toEqual([0, 512_000, 1_610_612_736, 2_097_152]);
  expect([0, 1023, 1024, 1_048_575, 150 * 2 ** 30].map(formatSize)).toEqual([
    '0 B',
    '1023 B',
    '1.0 KiB',
    '1.0 MiB',
    '150 GiB',
  ]);
  expect(['0', '90s', '1.5h', '7d'].map(parseDuration)).toEqual([0, 90_000, 5_400_000, 604_800_000]);
  expect(['none', '8+2'].map(parseRedundancy)).toEqual([
    { data: 1, parity: 0 },
    { data: 8, parity: 2 },
  ]);
  for (const parse of [parseSize, parseDuration, parseRedundancy]) {
    for (const text of ['', '-1', '1,5M', '0+1', 'much', '1e9'])
      expect(() => parse(text)).toThrow(/is not a/);
  }
  expect(parseRedundancy('32+8')).toEqual({ data: 32, parity: 8 });
  for (const text of ['33+1', '8+9']) expect(() => parseRedundancy(text)).toThrow(/K from 1 to 32/);
  expect(() => parseDuration(`${'9'.repeat(30)}d`)).toThrow(/at most 100 years/);
});

test('a moment is the end of the local day, minute or second that it names', () => {
  vi.stubEnv('TZ', 'Europe/Stockholm');
  expect(parseMoment('2024-06-30')).toEqual(new Date('2024-06-30T21:59:59.999Z'));
  expect(parseMoment('2024-01-30 18:00')).toEqual(new Date('2024-01-30T17:00:59.999Z'));
  expect(parseMoment('2024-06-30T18:00:01.250Z')).toEqual(new Date('2024-06-30T18:00:01.250Z'));
  expect(parseMoment(formatTime(1_719_770_401_250))).toEqual(new Date(1_719_770_401_999));
  expect(parseMoment('before-upgrade')).toBe('before-upgrade');
  expect(() => parseMoment('2023-02-29')).toThrow(/not a real date/);
});

test('the progress line has a bar, a rate and the time left', () => {
  const line = renderProgress({ label: 'Storing', done: 2 ** 20, total: 2 ** 22, bytes: true }, 2000);
  expect(line).toBe('⠋ Storing  █████░░░░░░░░░░░░░░░ 25%  1.0 MiB / 4.0 MiB  512 KiB/s  6.0 s left');
});
