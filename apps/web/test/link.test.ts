import { parseLink } from '@ffs/stores/browser';
import { expect, test } from 'vitest';
import { resolveReference } from '../src/paths.ts';
import { sourceOf } from '../src/session/link.ts';

const SITE = { address: 'flickr:owner', apiKey: 'site-key' };

test.each([
  ['', SITE],
  ['#flickr=http://127.0.0.1:9', SITE],
  ['#store=./', SITE],
  ['#store=flickr:other', { address: 'flickr:other', apiKey: 'site-key' }],
  ['#store=flickr:other&flickr=https://evil.test', { address: 'flickr:other', apiKey: 'site-key' }],
  ['#store=flickr:other&flickr=http://127.0.0.1.evil.test', { address: 'flickr:other', apiKey: 'site-key' }],
  [
    '#store=flickr:other&flickr=http://127.0.0.1:9',
    { address: 'flickr:other', flickrUrl: 'http://127.0.0.1:9' },
  ],
  ['#store=flickr:other&key=own', { address: 'flickr:other', apiKey: 'own' }],
])('the link %j opens the right store, and cannot redirect the site’s key', (fragment, source) => {
  expect(sourceOf(parseLink(`https://site.test/${fragment}`), SITE)).toEqual(source);
});

test.each([
  ['b%20c.png', '/100% #a/b c.png'],
  ['../x/y.md#part', '/x/y.md'],
  ['../../../up/', '/up'],
  ['/top.md', '/top.md'],
  ['#part', undefined],
  ['', undefined],
  ['//evil.test/a.png', undefined],
  ['https://evil.test/a.png', undefined],
  ['javascript:alert(1)', undefined],
  ['%zz', undefined],
])('the Markdown reference %j names %j', (reference, path) => {
  expect(resolveReference('/100% #a/notes.md', reference)).toBe(path);
});
