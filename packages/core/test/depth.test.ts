import { expect, test } from 'vitest';
import { createVolume, type Volume } from '../src/index.ts';
import { MemoryStore, testPlatform } from './support/index.ts';
import { newVolume, text, textOf } from './support/volumes.ts';

const TOO_DEEP = { code: 'ENAMETOOLONG' };
const BOTTOM = '/e'.repeat(1021);

/** Under `BOTTOM`, /tree just fits. */
async function fill(volume: Volume): Promise<void> {
  await volume.mkdir(`${BOTTOM}/e`, { parents: true });
  await volume.mkdir('/tree/sub', { parents: true });
  await volume.writeFile('/tree/sub/file', text('deep'));
}

test.each([
  ['native', 'stored'],
  ['native', 'new'],
  ['classic', 'new'],
] as const)('a %s volume moves a %s tree to a depth of 1,024 names, and no deeper', async (format, age) => {
  const volume = await createVolume(new MemoryStore(), 'password', { platform: testPlatform, format });
  await fill(volume);
  if (age === 'stored') await volume.commit();
  await expect(volume.rename('/tree', `${BOTTOM}/e/tree`)).rejects.toMatchObject(TOO_DEEP);
  await volume.rename('/tree', `${BOTTOM}/tree`);
  expect(await textOf(volume, `${BOTTOM}/tree/sub/file`)).toBe('deep');
  await volume.mkdir('/top');
  await expect(volume.rename('/e', '/top/e')).rejects.toMatchObject(TOO_DEEP);
});

test('a restore is held to the same depth', async () => {
  const { volume } = await newVolume();
  await fill(volume);
  await volume.history.createSnapshot('then');
  await expect(volume.history.restore('then', '/tree', `${BOTTOM}/e/tree`)).rejects.toMatchObject(TOO_DEEP);
  await volume.history.restore('then', '/tree', `${BOTTOM}/tree`);
  expect(await textOf(volume, `${BOTTOM}/tree/sub/file`)).toBe('deep');
});
