import { hasCode, isLabel, type Store, type StoredImage } from '@ffs/core';
import { isSame, isSound } from '../copy/pixels.ts';
import { isWholePng } from '../copy/png-shape.ts';
import { type Check, note, ok, problem, type Verdict, warning } from './findings.ts';

const MOST_PROBES = 200;
const PROBES_AT_ONCE = 8;
const MOST_DOUBTFUL_READS = 8;

export const RECOMPRESSES =
  'The host recompresses images. Those that were tried lost nothing, but reads are slow. Turn off its image optimisation.';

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

/** Two pages, since a bucket's first shows only its index folder. */
async function firstImages(store: Store, signal?: AbortSignal): Promise<StoredImage[]> {
  const pages: StoredImage[][] = [];
  for await (const { images } of store.list({ signal })) if (pages.push(images) === 2) break;
  return pages.flat().filter(({ label }) => isLabel(label));
}

/** A lifecycle rule archives only older images, so a test image cannot show it. */
export async function checkArchived(store: Store, signal?: AbortSignal): Promise<Verdict | undefined> {
  if (!(await firstImages(store, signal)).some(({ archived }) => archived)) return undefined;
  return warning(
    'Some images are in an archive storage class, and cannot be read until they are restored at the host. Check its lifecycle rules.',
  );
}

function unlessMissing(error: unknown): undefined {
  if (!hasCode(error, 'image-missing')) throw error;
}

/** A site's listing is only a file. So its images are asked for their last byte, evenly spread if there are many. */
async function probe(store: Store, images: StoredImage[], signal?: AbortSignal) {
  const chosen = images.filter((_, at) => at % Math.ceil(images.length / MOST_PROBES) === 0);
  const [sound, doubtful]: StoredImage[][] = [[], []];
  let ignoresRanges = false;
  for (let at = 0; at < chosen.length && !ignoresRanges; at += PROBES_AT_ONCE) {
    const asked = chosen.slice(at, at + PROBES_AT_ONCE).map(async (image) => {
      const { locator, size = 1 } = image;
      const fetched = await store
        .get(locator, { start: size - 1, end: size + 1 }, signal)
        .catch(unlessMissing);
      ignoresRanges ||= !!fetched?.whole;
      if (!fetched) doubtful.unshift(image);
      else (fetched.bytes.length === (fetched.whole ? size : 1) ? sound : doubtful).push(image);
    });
    await Promise.all(asked);
  }
  return { sound, doubtful };
}

/** A store that cannot be written is tried with its own images. Those at both ends of its listing are read whole. */
export async function checkOwnImages(
  store: Store,
  check: Check,
  signal?: AbortSignal,
): Promise<StoredImage | undefined> {
  let last: { image: StoredImage; png: Uint8Array } | undefined;
  const isRead = await check('read', async () => {
    const images = await firstImages(store, signal);
    const sized = images.filter(({ size }) => size);
    const { sound, doubtful } = await probe(store, sized, signal);
    const samples = new Set([
      ...doubtful.slice(0, MOST_DOUBTFUL_READS),
      ...images.slice(0, 2),
      ...images.slice(-1),
    ]);
    let isRecompressed = false;
    for (const image of samples) {
      const fetched = await store.get(image.locator, undefined, signal).catch(unlessMissing);
      if (!fetched)
        return problem('The host lists an image that it does not deliver. Upload the whole site again.');
      if (!isWholePng(fetched.bytes) || !(await isSound(fetched.bytes, image)))
        return problem(
          'An image is cut short or altered. Turn off image optimisation at the host, and upload it again.',
        );
      isRecompressed ||= fetched.bytes.length !== (image.size ?? fetched.bytes.length);
      last = { image, png: fetched.bytes };
    }
    if (!last) return warning('It shows no image of a native volume. Check the address.');
    if (isRecompressed) return warning(RECOMPRESSES);
    const tried = new Set([...sound, ...samples]).size;
    return ok(`The host delivers the ${tried} images that were tried, of ${images.length} seen.`);
  });
  if (!isRead || !last) return undefined;
  const { image, png } = last;
  await check('range', () => checkRanges(store, image.locator, png, signal));
  return image;
}
