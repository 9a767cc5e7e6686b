import { describe, expect, it } from 'vitest';
import { framed, openFramed } from '../src/commits/commit-image.ts';
import { mask, seal } from '../src/crypto/sealing.ts';
import { sealImage } from '../src/images/envelope.ts';
import { idOfLabel, LABEL_BYTES } from '../src/images/label.ts';
import { readPayload } from '../src/png/layout.ts';
import { ShareToken } from '../src/shares/token.ts';
import { DyingStore } from './support/dying-store.ts';
import { testPlatform } from './support/index.ts';
import { filesOfKind } from './support/internals.ts';
import { Random } from './support/random.ts';
import { allThatOpens } from './support/receiver.ts';
import { bytesOf, editApart, namesIn, newVolume, text, textOf, treeOf, volumeIn } from './support/volumes.ts';

const random = new Random('sharing');
const around = (secret: string, bytes: number) =>
  Buffer.concat([random.bytes(bytes), text(secret), random.bytes(bytes)]);

describe('a share', () => {
  it('gives its receiver nothing else, even with every image of the store', async () => {
    const { store, volume, openShare } = await newVolume({}, { imageBytes: 600_000 });
    await volume.mkdir('/shared/SECRET folder', { parents: true });
    await volume.writeFile('/SECRET sibling', around('SECRET outside', 300_000));
    await volume.writeFile('/shared/SECRET file', around('SECRET excluded', 1000));
    await volume.link('/shared/SECRET file', '/shared/SECRET alias');
    await volume.writeFile('/shared/SECRET folder/x', text('SECRET inner'));
    await volume.writeFile('/shared/tiny', text('PUBLIC tiny SECRET'));
    const large = around('SECRET redacted', 1_310_715);
    await volume.writeFile('/shared/PUBLIC name', large, { thumbnail: text('SECRET thumbnail') });
    await volume.link('/shared/PUBLIC name', '/shared/second');
    await volume.writeFile('/shared/whole', around('PUBLIC whole', 400_000));
    const { token } = await volume.shares.create('/shared', {
      exclude: ['/shared/SECRET file', '/shared/SECRET folder'],
      redact: [
        { path: '/shared/PUBLIC name', start: 1_310_715, end: 1_310_730 },
        { path: '/shared/tiny', start: 12, end: 99 },
      ],
    });

    const share = await openShare(token);
    expect(await namesIn(share)).toEqual(['PUBLIC name', 'second', 'tiny', 'whole']);
    expect((await bytesOf(share, '/second')).equals(Buffer.from(large).fill(0, 1_310_715, 1_310_730))).toBe(
      true,
    );
    const everything = await allThatOpens(store, token);
    for (const shown of ['PUBLIC name', 'PUBLIC tiny', 'PUBLIC whole'])
      expect(everything.includes(shown), shown).toBe(true);
    for (const hidden of ['SECRET', 'SECRE', 'T redacted'])
      expect(everything.includes(hidden), hidden).toBe(false);
  });

  it('of one file, with a password, needs that password', async () => {
    const { volume, openShare } = await newVolume();
    await volume.writeFile('/letter', text('hello'));
    await volume.writeFile('/other', text('no'));
    const { token, id } = await volume.shares.create('/letter', { password: 'open sesame' });
    for (const wrong of [undefined, 'open barley'])
      await expect(openShare(token, wrong)).rejects.toMatchObject({ code: 'no-volume' });
    const share = await openShare(token, 'open sesame');
    expect([await namesIn(share), await textOf(share, '/letter')]).toEqual([['letter'], 'hello']);
    await expect(share.remove('/letter')).rejects.toMatchObject({ code: 'EROFS' });
    await volume.shares.revoke(id);
    await expect(openShare(token, 'open sesame')).rejects.toThrow('revoked');
  });

  it('of some files shows them in their folders, and nothing beside them', async () => {
    const { store, volume, openShare } = await newVolume();
    await volume.mkdir('/top/a/SECRET folder', { parents: true });
    const media = { taken: Date.UTC(2024, 5) };
    for (const path of ['/top/a/PUBLIC', '/top/a/SECRET', '/top/SECRET', '/SECRET'])
      await volume.writeFile(path, around(path, 1000), { media });
    await volume.link('/top/a/PUBLIC', '/top/linked');
    await volume.writeFile('/top/dated', text('PUBLIC'), { media });
    const { token } = await volume.shares.create('/top', { only: ['/top/a/PUBLIC', '/top/dated'] });
    const share = await openShare(token);
    expect([...(await treeOf(share)).keys()]).toEqual(['/a', '/a/PUBLIC', '/dated']);
    expect(await share.mediaMonths?.('/')).toEqual([{ month: '2024-06', count: 2 }]);
    expect((await allThatOpens(store, token)).includes('SECRET')).toBe(false);
    for (const [only, code] of [
      ['/top/gone', 'ENOENT'],
      ['/SECRET', 'EINVAL'],
      ['/top/a', 'EISDIR'],
    ])
      await expect(volume.shares.create('/top', { only: [only] })).rejects.toMatchObject({ code });
    await expect(volume.shares.create('/top', { only: [], follow: true })).rejects.toMatchObject({
      code: 'usage',
    });
  });

  it('refuses to withhold a path that is not there', async () => {
    const { volume } = await newVolume();
    await volume.writeFile('/file', text('abc'));
    await expect(volume.shares.create('/', { exclude: ['/flie'] })).rejects.toMatchObject({ code: 'ENOENT' });
    await expect(
      volume.shares.create('/', { redact: [{ path: '/file', start: 3, end: 9 }] }),
    ).rejects.toMatchObject({ code: 'usage' });
    expect(await volume.shares.list()).toEqual([]);
  });

  it('withholds conflict copies too, also once the file has been edited again', async () => {
    const test = await newVolume();
    await editApart(test, '/a.txt', ['SECRET 1 SECRET', 'SECRET 2 SECRET']);
    const redact = [0, 9].map((start) => ({ path: '/a.txt', start, end: start + 6 }));
    const tokens = [(await test.volume.shares.create('/', { redact })).token];
    await test.volume.writeFile('/a.txt', text('SECRET 3 SECRET'));
    for (const options of [{ redact }, { exclude: ['/a.txt'] }])
      tokens.push((await test.volume.shares.create('/', options)).token);
    const leaks = tokens.map(async (token) => (await allThatOpens(test.store, token)).includes('SECRET'));
    expect(await Promise.all(leaks)).toEqual([false, false, false]);
  });

  it('can be revoked again if its images could not be deleted', async () => {
    const { store, volume, open, openShare } = await volumeIn(new DyingStore());
    const { id, token } = await volume.shares.create('/');
    expect(await store.lasts({ deletesLeft: 0 }, () => volume.shares.revoke(id))).toBe(false);
    await (await open()).shares.revoke(id);
    await expect(openShare(token)).rejects.toThrow('revoked');
  });

  it('that a device publishes again, unaware of the revocation, ends when that device looks', async () => {
    const { volume, open, openShare } = await newVolume();
    const { id, token } = await volume.shares.create('/', { follow: true });
    const unaware = await open();
    await volume.shares.revoke(id);
    await unaware.writeFile('/later', text('x'));
    await unaware.commit();
    await unaware.refresh();
    await expect(openShare(token)).rejects.toThrow('revoked');
  });

  it('outlasts a collection that its newest images, however many, do not know of', async () => {
    const test = await newVolume({ redundancy: { data: 1, parity: 3 } }, { imageBytes: 100_000 });
    const { volume, open, openShare } = test;
    await volume.mkdir('/kept');
    for (const path of ['/kept/a', '/junk', '/kept/b']) await volume.writeFile(path, random.bytes(40_000));
    const { token } = await volume.shares.create('/kept', { follow: true });
    const unaware = await open();
    await volume.history.forget('/junk');
    await unaware.writeFile('/kept/c', text('x'));
    const expected = [...(await treeOf(unaware, '/kept')).values()];
    await volume.upkeep.collect({ graceMs: 0 });
    await unaware.commit();
    expect([...(await treeOf(await openShare(token))).values()]).toEqual(expected);
  });

  it('cannot be rewritten by one of its receivers', async () => {
    const test = await newVolume();
    await test.volume.writeFile('/file', text('true'));
    const token = ShareToken.parse((await test.volume.shares.create('/')).token);
    const [file] = filesOfKind(test, 'share');
    const id = idOfLabel(file.label);
    const payload = await readPayload(testPlatform, file.bytes);
    const contentKey = await token.contentKey(testPlatform);
    const body = await mask(testPlatform, token.maskKey(id), 0, payload.subarray(LABEL_BYTES));
    const { plain, end } = (await openFramed(testPlatform, contentKey, body)) ?? expect.unreachable();
    plain[plain.length - 1] ^= 1;
    const forged = [...framed(await seal(testPlatform, contentKey, plain)), body.subarray(end)];
    const keys = { maskKey: token.maskKey(id), tagKey: contentKey };
    file.bytes = await sealImage(testPlatform, { label: file.label, body: forged, masked: true, ...keys });
    await expect(test.openShare(token.toString())).rejects.toThrow('not signed');
  });

  it('and a snapshot outlast collection and 300 more commits; one that follows shows the changes', async () => {
    const test = await newVolume({}, { imageBytes: 2 ** 20 });
    const { store, volume, openShare } = test;
    for (const folder of ['/kept', '/junk']) await volume.mkdir(folder);
    for (let i = 0; i < 200; i++)
      await volume.writeFile(`${i % 10 ? '/junk' : '/kept'}/${i}`, random.bytes(100_000));
    await volume.history.createSnapshot('before');
    const expected = await treeOf(volume, '/kept');
    const [frozen, following] = [
      await volume.shares.create('/'),
      await volume.shares.create('/kept', { follow: true }),
    ];
    const openAlready = await openShare(frozen.token);

    await volume.history.forget('/junk');
    expect(await volume.upkeep.collect()).toMatchObject({ freedBytes: 0 });
    store.skewMs = 8 * 86_400_000;
    expect((await volume.upkeep.collect())?.freedBytes).toBeGreaterThan(18_000_000);
    expect(await treeOf(openAlready, '/kept')).toEqual(expected);
    for (let i = 0; i < 300; i++) {
      await volume.writeFile(i < 299 ? '/counter' : '/kept/last', text(String(i)));
      await volume.commit();
    }
    expect(await treeOf(await (await test.open()).history.at('before'), '/kept')).toEqual(expected);
    expect(await treeOf(await openShare(frozen.token), '/kept')).toEqual(expected);
    expect(await namesIn(await openShare(frozen.token))).toEqual(['kept']);
    expect(await textOf(await openShare(following.token), '/last')).toBe('299');
  });
});

it('a share shows a hard link that is in conflict under the names that its owner sees', async () => {
  const { volume, open, openShare } = await newVolume();
  await volume.writeFile('/linked', text('older, but named later'));
  await volume.link('/linked', '/second name');
  await volume.commit();
  const other = await open();
  await other.writeFile('/clash', text('newer'));
  await other.commit();
  // These put its clock well ahead, so that the link keeps the name.
  for (let i = 0; i < 4; i++) await volume.mkdir(`/${i}`).then(() => volume.commit());
  await volume.link('/linked', '/clash');
  await volume.commit();
  const owner = await open();
  const { token } = await owner.shares.create('/');
  expect(await textOf(owner, '/clash')).toBe('older, but named later');
  expect(await treeOf(await openShare(token))).toEqual(await treeOf(owner));
});
