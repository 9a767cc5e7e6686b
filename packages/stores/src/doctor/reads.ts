import { hasCode, isLabel, type Store, type StoredImage } from '@ffs/core';
import { isWholePng } from '../copy/png-shape.ts';
import { type Check, note, ok, problem, type Verdict } from './findings.ts';

const SAMPLES = 3;

export const isSame = (a: Uint8Array, b: Uint8Array) => Buffer.compare(a, b) === 0;

/** The second range passes the end, as a volume's reads do. */
export async function checkRanges(
  store: Store,
  locator: string,
  png: Uint8Array,
  signal?: AbortSignal,
): Promise<Verdict> {
  const middle = png.length >> 1;
  for (const range of [
    { start: middle >> 1, end: middle },
    { start: middle, end: 2 * png.length },
  ]) {
    const { bytes, whole } = await store.get(locator, range, signal);
    if (!isSame(bytes, whole ? png : png.subarray(range.start, range.end)))
      return problem(
        'A part of an image came back with other bytes. Turn off whatever rewrites or compresses files at the host or a proxy.',
      );
    if (whole) return note('The host sends a whole image when asked for a part, so small reads are slow.');
  }
  return ok('Parts of an image can be read.');
}

/** A store that cannot be written is tried with images from both ends of its listing. */
export async function checkOwnImages(
  store: Store,
  check: Check,
  signal?: AbortSignal,
): Promise<StoredImage | undefined> {
  const { value: page } = await store.list({ signal })[Symbol.asyncIterator]().next();
  const images = (page.images as StoredImage[]).filter(({ label }) => isLabel(label));
  const samples = new Set([...images.slice(0, SAMPLES - 1), ...images.slice(-1)]);
  let last: { image: StoredImage; png: Uint8Array } | undefined;
  const isRead = await check('read', async () => {
    for (const image of samples) {
      const fetched = await store.get(image.locator, undefined, signal).catch((error) => {
        if (!hasCode(error, 'image-missing')) throw error;
      });
      if (!fetched)
        return problem('The host lists an image that it does not deliver. Upload the whole site again.');
      if (!isWholePng(fetched.bytes))
        return problem(
          'An image is cut short or is no PNG. Turn off image optimisation at the host, and upload it again.',
        );
      last = { image, png: fetched.bytes };
    }
    return last
      ? ok(`${samples.size} of its images came back as whole PNGs.`)
      : note('It shows no image to try.');
  });
  if (!isRead || !last) return undefined;
  const { image, png } = last;
  await check('range', () => checkRanges(store, image.locator, png, signal));
  return image;
}
