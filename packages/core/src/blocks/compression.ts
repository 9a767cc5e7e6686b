import type { Platform } from '../api/platform.ts';

const MOST_SAMPLES = 1024;
const FEWEST_SAMPLES = 512;
/** Bytes that are as evenly spread as a uniform choice among this many are taken to be random. */
const RANDOM_ALPHABET = 200;
const RUN = 8;
const SMALLEST = 64;
const counts = new Uint16Array(256);

/** Deflate is slowest on what it cannot shrink, so a sample of the bytes decides whether to try. */
export function looksRandom(data: Uint8Array): boolean {
  const wanted = Math.min(Math.max(data.length >> 5, FEWEST_SAMPLES), MOST_SAMPLES, data.length);
  const runs = Math.floor(wanted / RUN);
  const stride = Math.floor(data.length / runs);
  counts.fill(0);
  let pairs = 0;
  for (let run = 0; run < runs; run++) {
    // Uneven steps, or data with a header on every page would show nothing but headers.
    const start = run * stride + ((Math.imul(run + 1, 0x9e3779b1) >>> 8) % (stride - RUN + 1));
    for (let i = start; i < start + RUN; i++) pairs += counts[data[i]]++;
  }
  return pairs * RANDOM_ALPHABET < (runs * RUN * (runs * RUN - 1)) / 2;
}

export const mayShrink = (data: Uint8Array) => data.length >= SMALLEST && !looksRandom(data);

/** The deflated bytes, if that saves at least a sixteenth. */
export async function compressIfItPays(
  platform: Platform,
  data: Uint8Array,
): Promise<Uint8Array | undefined> {
  if (!mayShrink(data)) return undefined;
  const deflated = await platform.deflate(data);
  return deflated.length <= data.length - data.length / 16 ? deflated : undefined;
}
