import { expect, it } from 'vitest';
import { pathMatcher } from '../src/frame/pattern.ts';

it.each([
  ['*.pdf', ['/a.pdf', '/d/.pdf', '/d/line\nbreak.pdf'], ['/a.pdf/b', '/apdf', '/a.PDF']],
  ['a (1)+[.txt', ['/d/a (1)+[.txt'], ['/d/xa (1)+[.txt']],
  ['a [1].txt', ['/d/a [1].txt', '/d/a 1.txt'], ['/d/xa [1].txt', '/a [1].txt/b']],
  ['2024/*/', ['/x/2024/a'], ['/x/2024/a/b', '/x12024/a']],
  ['/d/**/?.c', ['/d/a.c', '/d/e/f/😀.c'], ['/x/d/a.c', '/d/ab.c']],
  ['[!a-c]x[]0]', ['/dx]', '/dx0'], ['/bx0', '/a//x0']],
  [String.raw`\*`, ['/*'], ['/a']],
  ['caf\u00e9', ['/cafe\u0301'], ['/cafe']],
])('%j matches %j and not %j', (pattern, matched, others) => {
  expect([...matched, ...others].filter(pathMatcher(pattern))).toEqual(matched);
});

it.each(['', '/', '[z-a]'])('refuses the pattern %j', (pattern) => {
  expect(() => pathMatcher(pattern)).toThrow(expect.objectContaining({ code: 'usage' }));
});
