import { describe, expect, it } from 'vitest';
import { Random } from './support/random.ts';
import { editApart, newVolume, text } from './support/volumes.ts';

describe('the original of a conflict copy', () => {
  const long = 'é'.repeat(121);

  it.each(['a.txt', '.profile', 'a.tar.gz', 'a (conflict 01234567).txt', `${long}1.txt`])(
    'is found for %s, also after an edit',
    async (name) => {
      const test = await newVolume();
      const { volume } = test;
      await editApart(test, `/${name}`, ['one', 'two']);
      const copy = (await volume.status()).conflicts.find((path) => path !== `/${name}`) ?? '';
      expect(await volume.originalOf?.(copy)).toBe(`/${name}`);
      await volume.writeFile(`/${name}`, text('three'));
      expect(await volume.originalOf?.(copy)).toBe(`/${name}`);
    },
  );

  it('is told from a name that is cut alike, and is never guessed', async () => {
    const test = await newVolume();
    const { volume } = test;
    await volume.writeFile(`/${long}1.txt`, text('a neighbour'));
    await editApart(test, `/${long}2.txt`, ['one', 'two']);
    const [copy] = (await volume.status()).conflicts;
    expect(await volume.originalOf?.(copy)).toBe(`/${long}2.txt`);
    await volume.writeFile(`/${long}2.txt`, text('three'));
    expect(await volume.originalOf?.(copy)).toBeUndefined();
    expect(await volume.originalOf?.(`/${long}2.txt`)).toBeUndefined();
  });
});

it.each([
  [0, 'lost'],
  [1, 'rebuildable'],
])('with %i parity images, a file that misses one of its images is %s', async (parity, expected) => {
  const { volume, store, open } = await newVolume(
    { redundancy: { data: 8, parity } },
    { imageBytes: 1 << 16 },
  );
  await volume.writeFile('/file', new Random('availability').bytes(400_000));
  await volume.commit();
  expect(await volume.availabilityOf?.('/file')).toBe('stored');
  const [label] = await volume.imagesOf('/file');
  for (const [locator, image] of store.files) if (image.label === label) store.files.delete(locator);
  expect(await (await open({ salvage: true })).availabilityOf?.('/file')).toBe(expected);
});
