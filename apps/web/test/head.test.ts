import { expect, test } from 'vitest';
import { downloadHead, previewHead } from '../src/streams/head.ts';

const SIZE = 10 << 20;

test.each([
  ['bytes=0-', 206, { start: 0, end: 2 << 20 }],
  ['bytes=5-5', 206, { start: 5, end: 6 }],
  [`bytes=${SIZE - 1}-`, 206, { start: SIZE - 1, end: SIZE }],
  [`bytes=7-${SIZE + 9}`, 206, { start: 7, end: SIZE }],
  ['bytes=-10', 206, { start: SIZE - 10, end: SIZE }],
  [`bytes=${SIZE}-`, 416, undefined],
  ['bytes=-0', 416, undefined],
  ['bytes=9-3', 200, undefined],
  ['bytes=0-1,5-6', 200, undefined],
  [null, 200, undefined],
])('a preview answers the range %s with %i', (header, status, range) => {
  const head = previewHead('a.mp4', 'video/mp4', SIZE, header);
  expect([head.status, head.range]).toEqual([status, range]);
  expect(head.headers['Content-Security-Policy']).toMatch(/^sandbox; default-src 'none'/);
});

test('a name cannot break out of its header', () => {
  const name = `a"; filename='x'\r\nSet-Cookie: é (1)*.txt`;
  const [, encoded] =
    /^attachment; filename\*=UTF-8''([\w%.!~-]+)$/.exec(
      downloadHead(name, 1).headers['Content-Disposition'],
    ) ?? [];
  expect(decodeURIComponent(encoded)).toBe(name);
});
