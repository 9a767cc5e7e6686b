import { describe, expect, it } from 'vitest';
import { compressInParts, joinParts } from '../src/blocks/parts.ts';
import { toHex } from '../src/bytes.ts';
import { createVolume } from '../src/index.ts';
import { Walker } from '../src/tree/walker.ts';
import { MemoryStore, testPlatform } from './support/index.ts';
import { engineOf } from './support/internals.ts';
import { Random } from './support/random.ts';
import { type Native, PASSWORD, type TestVolume, text } from './support/volumes.ts';

const SECRET = toHex(new Random('tiny').bytes(100));

type Step = (volume: Native) => Promise<unknown>;

/** Commits each step. Gives whether the secret was ever compressed with a copy of itself, and the tree's size. */
async function outcome(formatVersion: 1 | 2, ...steps: Step[]) {
  let meetsItself = false;
  const deflate = (data: Uint8Array) => {
    meetsItself ||= Buffer.from(data).toString('latin1').split(SECRET).length > 2;
    return testPlatform.deflate(data);
  };
  const [store, platform] = [new MemoryStore(), { ...testPlatform, deflate }];
  const volume = (await createVolume(store, PASSWORD, { platform, formatVersion })) as Native;
  for (const step of steps) {
    await step(volume);
    await volume.commit();
  }
  const { trees, state } = await engineOf({ store, volume } as TestVolume);
  let bytes = 0;
  await new Walker(trees, {
    block(ref) {
      bytes += ref.length;
    },
  }).tree(state);
  return { meetsItself, bytes };
}

const PLACES: Record<string, (volume: Native, path: string, value: string) => Promise<unknown>> = {
  "a tiny file's bytes": (volume, path, value) => volume.writeFile(path, text(value)),
  "a link's target": (volume, path, value) => volume.symlink(path, value),
  'an extended attribute': async (volume, path, value) => {
    await volume.writeFile(path, text(''));
    await volume.setExtendedAttribute(path, 'user.token', text(value));
  },
};

describe.each(Object.entries(PLACES))('%s', (_, place) => {
  const hide: Step = (volume) => place(volume, '/secret', SECRET);
  const inName: Step = (volume) => volume.writeFile(`/${SECRET}`, text('x'));

  it.each<[string, Step[]]>([
    ['a name that came with it', [(volume) => hide(volume).then(() => inName(volume))]],
    ['a later name', [hide, inName]],
    ['a later tiny file', [hide, (volume) => volume.writeFile('/guess', text(SECRET))]],
  ])('is compressed together with %s only in format 1', async (_, steps) => {
    expect(await outcome(1, ...steps)).toMatchObject({ meetsItself: true });
    expect(await outcome(2, ...steps)).toMatchObject({ meetsItself: false });
  });
});

it('many tiny files that are put together take about as much room as in format 1', async () => {
  const fill = async (volume: Native) => {
    for (let i = 0; i < 1000; i++) {
      const settings = {
        name: `package-${i}`,
        version: `1.${i % 17}.0`,
        license: 'MIT',
        main: 'lib/index.js',
      };
      await volume.writeFile(`/${i}.json`, text(JSON.stringify(settings, null, 2)));
    }
  };
  const [before, now] = [await outcome(1, fill), await outcome(2, fill)];
  expect(now.bytes).toBeLessThan(1.2 * before.bytes);
});

it('parts give back the block, and damaged ones fail', async () => {
  const plain = text('abcdefgh'.repeat(500));
  const apart = [0, 100, 200, 3900].map((start, i) => ({ start, end: start + 100, group: `${i % 2}` }));
  const packed = (await compressInParts(testPlatform, plain, apart)) as Uint8Array;
  expect(await joinParts(testPlatform, packed, plain.length)).toEqual(plain);
  await expect(joinParts(testPlatform, packed, plain.length + 1)).rejects.toMatchObject({ code: 'damaged' });
  await expect(joinParts(testPlatform, packed.slice(0, -1), plain.length)).rejects.toMatchObject({
    code: 'damaged',
  });
});
