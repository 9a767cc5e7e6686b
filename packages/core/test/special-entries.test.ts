import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Files, Special } from '../src/api/files.ts';
import { toArray } from '../src/async.ts';
import { nameFromBytes, nameToBytes, standsForBytes } from '../src/byte-names.ts';
import { createVolume } from '../src/volume/create.ts';
import { MemoryStore, testPlatform } from './support/index.ts';
import { namesIn, newVolume, text, textOf } from './support/volumes.ts';

const CAFE = '/caf\udce9';
const PIPE: Special = { type: 'pipe', major: 0, minor: 0 };
const disk = (minor: number): Special => ({ type: 'block-device', major: 8, minor });

test('any bytes have one string, and come back from it', () => {
  const edges = fc.constantFrom(0x41, 0x80, 0xa0, 0xb2, 0xbf, 0xc0, 0xc3, 0xe0, 0xed, 0xef, 0xf0, 0xf4, 0xff);
  fc.assert(
    fc.property(fc.array(edges, { maxLength: 8 }), (bytes) => {
      const name = nameFromBytes(Uint8Array.from(bytes));
      expect([[...nameToBytes(name)], standsForBytes(name)]).toEqual([bytes, true]);
    }),
    { seed: 1, numRuns: 500 },
  );
  expect(nameFromBytes(Uint8Array.of(0xf0, 0x9f, 0x92, 0x80, 0xff))).toBe('💀\udcff');
  expect(['\udcc3\udca9', '\udc2f', '\ud800'].filter(standsForBytes)).toEqual([]);
});

test('such names, pipes and devices outlast a merge, a share, a restore and a rekey', async () => {
  const { volume, open, openShare } = await newVolume();
  await volume.mkdir(CAFE);
  await volume.writeFile(`${CAFE}/${'\udcff'.repeat(255)}`, text('long'));
  await volume.symlink(`${CAFE}/link`, '\udcfe');
  await volume.makeSpecial?.(`${CAFE}/pipe`, PIPE);
  await volume.setExtendedAttribute(`${CAFE}/pipe`, 'user.\udc80', text('value'));
  await volume.commit();
  for (const [minor, device] of [await open(), await open()].entries()) {
    await device.makeSpecial?.(`${CAFE}/disk`, disk(minor));
    await device.commit();
  }
  await volume.refresh();
  const expectAll = async (files: Files, top: string) => {
    const entries = await toArray(files.list(top || '/'));
    expect(entries.flatMap(({ special }) => special ?? [])).toEqual(
      expect.arrayContaining([disk(0), disk(1), PIPE]),
    );
    expect(await files.stat(`${top}/link`)).toMatchObject({ target: '\udcfe', size: 1 });
    expect(await textOf(files, `${top}/${'\udcff'.repeat(255)}`)).toBe('long');
    expect([...(await files.extendedAttributes(`${top}/pipe`)).keys()]).toEqual(['user.\udc80']);
  };
  const { token } = await volume.shares.create(CAFE, { follow: true });
  await expectAll(await openShare(token), '');
  expect(await volume.shares.list()).toMatchObject([{ path: CAFE }]);

  const name = await volume.history.keepPresent('before');
  await volume.commit();
  await volume.history.restore(name, CAFE, '/\udc99');
  await volume.commit();
  await volume.keys.rekey('another password');
  const renewed = await open({ password: 'another password' });
  for (const top of [CAFE, '/\udc99']) await expectAll(renewed, top);
  expect((await renewed.check({ readData: true })).ok).toBe(true);
});

test('a pipe reads as empty and takes no writes', async () => {
  const { volume } = await newVolume();
  await volume.makeSpecial?.('/pipe', PIPE);
  expect(await textOf(volume, '/pipe')).toBe('');
  const handle = await volume.open('/pipe');
  await expect(handle.write(0, text('x'))).rejects.toMatchObject({ code: 'EINVAL' });
  await handle.close();
  await volume.writeFile('/pipe', text('x'));
  expect(await volume.stat('/pipe')).toMatchObject({ size: 1, special: undefined });
});

test('format 1 takes none of them, and points to the upgrade', async () => {
  const volume = await createVolume(new MemoryStore(), 'password', {
    platform: testPlatform,
    formatVersion: 1,
  });
  await volume.writeFile('/file', text(''));
  const name = (await volume.history?.keepPresent('')) ?? '';
  await volume.commit();
  for (const change of [
    () => volume.writeFile(CAFE, text('')),
    () => volume.mkdir(`/new${CAFE}/below`, { parents: true }),
    () => volume.rename('/file', CAFE),
    () => volume.link('/file', CAFE),
    () => volume.symlink('/link', CAFE),
    () => volume.setExtendedAttribute('/file', 'user.\udc80', text('')),
    () => volume.history?.restore(name, '/file', CAFE),
    () => volume.makeSpecial?.('/pipe', PIPE),
  ])
    await expect(change()).rejects.toMatchObject({ next: 'upgrade-volume' });
  expect(await namesIn(volume)).toEqual(['file']);
});

test('an origin lasts as long as the contents, and setting one conflicts with no edit', async () => {
  const { volume, open } = await newVolume();
  await volume.writeFile('/a', text('one'), { origin: 'first' });
  await volume.setAttributes('/a', { mode: 0o600 });
  await volume.commit();
  const { origin, ctime = 0 } = (await volume.stat('/a')) ?? {};
  expect(origin).toBe('first');

  const other = await open();
  const handle = await other.open('/a');
  await handle.write(0, text('two'));
  await handle.close();
  await volume.setOrigin?.('/a', 'second', ctime);
  await volume.setOrigin?.('/a', 'late', ctime - 1);
  await volume.commit();
  expect(await (await open()).stat('/a')).toMatchObject({ origin: 'second', ctime });
  await other.commit();
  await volume.refresh();
  expect([await namesIn(volume), await textOf(volume, '/a')]).toEqual([['a'], 'two']);
  expect((await volume.stat('/a'))?.origin).toBeUndefined();
});
