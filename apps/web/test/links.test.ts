import { createVolume } from '@ffs/core';
import { MemoryStore, testPlatform } from '@ffs/core/testing';
import { expect, onTestFinished, test } from 'vitest';
import { followLinks } from '../src/worker/links.ts';

test.each([
  ['file', '/a/file'],
  ['./b/../file', '/a/file'],
  ['/a/b', '/a/b'],
  ['../to-b/deep', '/a/b/deep'],
  // `..` starts from where the link led, not from where it lies.
  ['../to-b/../file', '/a/file'],
  ['..', '/'],
  ['../../a/file', undefined],
  ['/etc/hosts', undefined],
  ['file/more', undefined],
  ['link', undefined],
  ['x'.repeat(300), undefined],
])('a link to %s leads to %s', async (target, expected) => {
  const volume = await createVolume(new MemoryStore(), 'password', { platform: testPlatform });
  onTestFinished(() => volume.close());
  await volume.mkdir('/a/b', { parents: true });
  for (const path of ['/a/file', '/a/b/deep']) await volume.writeFile(path, new Uint8Array(1));
  await volume.symlink('/to-b', 'a/b');
  await volume.symlink('/a/link', target);
  expect(await followLinks(volume, '/a/link')).toBe(expected);
});
