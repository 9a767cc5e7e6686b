import pngjs from 'pngjs/browser.js';
import type { DecodedPng } from '../api/platform.ts';
import { damage } from '../errors.ts';

/** A canvas will not do for this: browsers alter its pixels. */
export function decodeWithPngjs(png: Uint8Array, depth: 8 | 16): DecodedPng {
  // The browser build has a Buffer class of its own, and shows it only through an image's data.
  const BundledBuffer = new pngjs.PNG({ width: 1, height: 1 }).data.constructor as typeof Buffer;
  let image: ReturnType<typeof pngjs.PNG.sync.read>;
  try {
    image = pngjs.PNG.sync.read(BundledBuffer.from(png), { skipRescale: true });
  } catch (error) {
    throw damage('The image is not a valid PNG.', error);
  }
  const { width, height, data: rgba } = image;
  const samples = new Uint8Array((width * height * 3 * depth) / 8);
  for (let from = 0, to = 0; to < samples.length; from++) {
    if (from % 4 === 3) continue;
    if (depth === 16) samples[to++] = rgba[from] >> 8;
    samples[to++] = rgba[from];
  }
  return { width, height, samples };
}
