import { expect, test } from 'vitest';
import { formatBytes, formatDate } from '../src/format.ts';
import { decodeText, withoutTerminalCodes } from '../src/preview/text.ts';

test('text is told from binary, whatever its encoding and wherever it was cut', () => {
  expect(decodeText(Buffer.from('café').subarray(0, -1))).toBe('caf');
  expect(decodeText(Buffer.from('café au lait', 'latin1'))).toBe('café au lait');
  expect(decodeText(Buffer.from('\ufeffcafé', 'utf16le'))).toBe('café');
  expect(decodeText(Buffer.from('a long enough line with one \0 in it'))).toBeUndefined();
});

test('sizes round into the next unit, and an impossible time shows as nothing', () => {
  expect([0, 999, 1000, 9_949, 999_499, 999_500].map(formatBytes)).toEqual([
    '0 B',
    '999 B',
    '1.0 KB',
    '9.9 KB',
    '999 KB',
    '1.0 MB',
  ]);
  expect(formatDate(1e18)).toBe('');
});

test('a log that is mostly terminal codes is text', () => {
  const log = '\x1b]0;title\x07\x1b[2K\x1b[32m✓\x1b[0m\n'.repeat(50);
  expect(decodeText(new TextEncoder().encode(log))).toBe(log);
  expect(withoutTerminalCodes(log)).toBe('✓\n'.repeat(50));
});
