import { expect, test } from 'vitest';
import { statOrFail } from '../../src/index.ts';
import { inStep, TOP } from './laptops.ts';

test('a thumbnail in the volume stands against no change in the folder', async () => {
  const files = { edited: 'one', deleted: 'two', 'gone/below': 'three', left: 'four' };
  const { a, b } = await inStep(files);
  await b.inVolume(async (volume) => {
    for (const path of Object.keys(files).map((name) => `${TOP}/${name}`))
      await volume.setDerived?.(path, { thumbnail: Uint8Array.of(1) }, await statOrFail(volume, path));
  });
  a.write({ edited: 'newer' });
  for (const path of ['deleted', 'gone']) a.remove(path);
  for (const laptop of [a, b]) {
    expect((await laptop.sync()).conflicts).toEqual([]);
    expect(laptop.files()).toEqual({ edited: 'newer', left: 'four' });
  }
  expect(await b.inVolume((volume) => statOrFail(volume, `${TOP}/left`))).toMatchObject({
    hasThumbnail: true,
  });
});
