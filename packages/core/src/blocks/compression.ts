import type { Platform } from '../api/platform.ts';

const MOST_SAMPLES = 2048;
const FEWEST_SAMPLES = 512;
/** Bytes that are as evenly spread as a uniform choice among this many are taken to be random. */
const RANDOM_ALPHABET = 215;
const SMALLEST = 64;
const counts = new Uint16Array(256);

/** Deflate is slowest on what it cannot shrink, so a sample of the bytes decides whether to try. */
function looksRandom(data: Uint8Array): boolean {
  const samples = Math.min(Math.max(data.length >> 5, FEWEST_SAMPLES), MOST_SAMPLES, data.length);
  const stride = Math.floor(data.length / Math.ceil(samples / 8));
  counts.fill(0);
  let pairs = 0;
  for (let i = 0; i < samples; i++) pairs += counts[data[(i >> 3) * stride + (i & 7)]]++;
  return pairs * RANDOM_ALPHABET < (samples * (samples - 1)) / 2;
}

/** The deflated bytes, if that saves at least a sixteenth. */
export async function compressIfItPays(
  platform: Platform,
  data: Uint8Array,
): Promise<Uint8Array | undefined> {
  if (data.length < SMALLEST || looksRandom(data)) return undefined;
  const deflated = await platform.deflate(data);
  return deflated.length <= data.length - data.length / 16 ? deflated : undefined;
}
