import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { describe, expect, it, vi } from 'vitest';
import { Layout } from '../src/photos/layout.ts';
import { prepare } from './support.ts';

const HEIC = readFileSync(new URL('../../../packages/client/test/fixtures/phone.heic', import.meta.url));

/** Photos with the same number have the same bytes. All were taken at one moment of July 2022, and are as long. */
const photo = (name: string, number: number) => new File([HEIC, new Uint8Array([number])], name);
const asPhotos = (...files: File[]) => ({
  asPhotos: true,
  uploads: files.map((file) => ({ path: file.name, file })),
});

describe('adding photos', () => {
  it('files them by month, and skips by contents what the volume has anywhere', async () => {
    const { volume, upload, stored } = await prepare();
    const media = { taken: Date.parse('2022-07-08T09:10:11+02:00'), utcOffset: 120 };
    await volume.writeFile('/elsewhere.heic', Buffer.concat([HEIC, Buffer.of(1)]), { media });
    const shot = (name: string, lastModified: number) => new File(['no date'], name, { lastModified });
    const batch = [
      photo('a.heic', 1),
      photo('a.heic', 2),
      photo('a.heic', 3),
      photo('b.heic', 3),
      shot('c.png', 1),
    ];
    expect((await upload(asPhotos(...batch))).remark).toBe(
      'Uploaded 3 files, and skipped 2 files that were there already.',
    );
    const paths = [
      '/Photos/2022-07/a (2).heic',
      '/Photos/2022-07/a.heic',
      '/Photos/Undated/c.png',
      '/elsewhere.heic',
    ];
    expect(Object.keys(await stored())).toEqual(paths);

    // A phone may give a photo another name and time when it is picked again.
    const again = await upload(asPhotos(photo('x.heic', 2), shot('y.png', 1e12)));
    expect(again.remark).toBe('Skipped 2 files that were there already.');
    expect(Object.keys(await stored())).toEqual(paths);
  });

  it('does not compare a photo with others of its size that were taken at another time', async () => {
    const { volume, upload } = await prepare();
    const compare = vi.spyOn(volume, 'hasContent');
    const at = (hour: string) =>
      new File([Buffer.from(HEIC.toString('latin1').replace(' 09:', ` ${hour}:`), 'latin1')], 'a.heic');
    await upload(asPhotos(at('01'), at('02')));
    expect((await upload(asPhotos(at('03'), at('02')))).remark).toContain('skipped 1 file');
    expect(new Set(compare.mock.calls.map(([path]) => path))).toEqual(
      new Set(['/Photos/2022-07/a (2).heic']),
    );
  });

  it('stores a photo again that another device has just deleted', async () => {
    const { upload, open, stored } = await prepare();
    await upload(asPhotos(photo('a.heic', 1)));
    const other = await open();
    await other.remove('/Photos', { recursive: true });
    await other.commit();
    const step = await upload(asPhotos(photo('a.heic', 1), photo('b.heic', 2)));
    expect(step).toMatchObject({ state: 'stored', remark: undefined, error: undefined });
    expect(Object.keys(await stored())).toEqual(['/Photos/2022-07/a.heic', '/Photos/2022-07/b.heic']);
  });

  it('skips no photo for a copy that is only on its way, and is then cancelled', async () => {
    const { volume, steps, settled, stored } = await prepare();
    let connect = () => {};
    const line = new Promise<void>((resolve) => {
      connect = resolve;
    });
    const commit = volume.commit.bind(volume);
    volume.commit = (options) => line.then(() => commit(options));
    const compare = vi.spyOn(volume, 'isIntact');
    const request = {
      folder: '/',
      taken: [],
      onClash: 'keep-both' as const,
      ...asPhotos(photo('a.heic', 1)),
    };
    for (const id of ['first', 'second']) await steps.upload(id, 'Upload files', request);
    await expect
      .poll(() => compare.mock.settledResults.at(-1)?.value, { interval: 2, timeout: 20_000 })
      .toBe(true);
    await steps.cancel('first');
    connect();
    expect(await settled('second')).toMatchObject({ state: 'stored', remark: undefined });
    expect(Object.keys(await stored())).toEqual(['/Photos/2022-07/a.heic']);
  });

  it('ends a batch that adds nothing only once the store has a copy that came while it ran', async () => {
    const { volume, upload, stored } = await prepare();
    const media = { taken: Date.parse('2022-07-08T09:10:11+02:00'), utcOffset: 120 };
    const [commit, mediaIn] = [vi.spyOn(volume, 'commit'), volume.mediaIn?.bind(volume)];
    vi.spyOn(volume, 'mediaIn').mockImplementationOnce(async (path, month) => {
      await expect.poll(() => commit.mock.settledResults[0]?.type, { interval: 2 }).toBe('fulfilled');
      await volume.writeFile('/recovered.heic', Buffer.concat([HEIC, Buffer.of(1)]), { media });
      return (await mediaIn?.(path, month)) ?? [];
    });
    expect((await upload(asPhotos(photo('a.heic', 1)))).remark).toContain('Skipped 1 file');
    expect(Object.keys(await stored())).toEqual(['/recovered.heic']);
  });

  it('stores a photo again whose image has left the store while the volume was open', async () => {
    const { store, upload, open } = await prepare();
    const bytes = randomBytes(2_200_000);
    const batch = asPhotos(new File([bytes], 'a.png'));
    await upload(batch);
    for await (const { images } of store.list())
      for (const { size = 0, locator } of images) if (size > bytes.length) await store.delete(locator);
    expect(await upload(batch)).toMatchObject({ state: 'stored', remark: undefined });
    expect(bytes.equals(await buffer((await open()).read('/Photos/Undated/a (2).png')))).toBe(true);
  });
});

describe('the timeline', () => {
  // Three columns of 100 pixels: photos 0 1 2, 3 4; then 5; then 6 7 8, 9.
  const months = [5, 1, 4].map((count, i) => ({ month: `2024-0${9 - i}`, count }));
  const layout = new Layout(months, 300);

  it('places every photo by the counts alone', () => {
    expect([0, 4, 5, 9].map((index) => layout.topOf(index))).toEqual([48, 148, 296, 544]);
    expect([0, 148, 247, 248, 600].map((y) => layout.indexAt(y))).toEqual([0, 3, 3, 5, 9]);
    expect(layout.sections.map((section) => layout.rowsBetween(section, 150, 445))).toEqual([[1], [0], [0]]);
  });

  it('moves by rows across short rows and months', () => {
    const moves = [
      [2, 1],
      [1, 3],
      [7, -1],
      [7, -2],
      [1, -1],
      [8, 99],
    ];
    expect(moves.map(([from, rows]) => layout.rowsFrom(from, rows))).toEqual([4, 7, 5, 4, 1, 9]);
  });
});
