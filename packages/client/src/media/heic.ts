/// <reference path="./libheif.d.ts" />
import type { Handle, Libheif } from 'libheif-js/libheif-wasm/libheif-bundle.mjs';
import type { Size } from './exif.ts';
import { MAX_PIXELS } from './kinds.ts';

const HEVC_BRAND = /^ftyp(.{4})*?(hei[cxms]|hev[cx])/s;
const BRANDS_END = 40;

/** Rows of red, green, blue and alpha. */
export interface Pixels {
  width: number;
  height: number;
  data: Uint8ClampedArray<ArrayBuffer>;
}

export function isHeic(picture: Uint8Array): boolean {
  return HEVC_BRAND.test(String.fromCharCode(...picture.subarray(4, BRANDS_END)));
}

function sizeOf(heif: Libheif, image: Handle) {
  return { width: heif.heif_image_handle_get_width(image), height: heif.heif_image_handle_get_height(image) };
}

/** A phone stores a small copy beside the picture, which has a hundredth of its pixels. */
function smallCopy(heif: Libheif, context: unknown, image: Handle, leastEdge: number): Handle | undefined {
  const id = heif._malloc(4);
  if (heif._heif_image_handle_get_list_of_thumbnail_IDs(image.$$.ptr, id, 1) === 0) return undefined;
  const copy = heif.heif_js_context_get_image_handle(context, heif.HEAPU32[id / 4]);
  if (copy.code) return undefined;
  const [small, whole] = [sizeOf(heif, copy), sizeOf(heif, image)];
  const isTurned = small.width > small.height !== whole.width > whole.height;
  return !isTurned && Math.max(small.width, small.height) >= leastEdge ? copy : undefined;
}

async function pixelsOf(heif: Libheif, image: Handle): Promise<Pixels | undefined> {
  const size = sizeOf(heif, image);
  if (size.width * size.height > MAX_PIXELS) return undefined;
  const decoded = await heif.heif_js_decode_image2(
    image,
    heif.heif_colorspace_RGB,
    heif.heif_chroma_interleaved_RGBA,
  );
  if (!decoded.channels) return undefined;
  const [{ width, height, stride, data: rows }] = decoded.channels;
  const data = new Uint8ClampedArray(width * height * 4);
  for (let y = 0; y < height; y++) data.set(rows.subarray(y * stride, y * stride + width * 4), y * width * 4);
  return { width, height, data };
}

/**
 * A HEIC picture's upright size and pixels, or undefined if it is damaged. With `leastEdge`, the pixels may be those
 * of a smaller copy. It throws only if the decoder, which is loaded now, cannot be.
 */
export async function decodeHeic(
  picture: Uint8Array,
  leastEdge = Infinity,
): Promise<{ size: Size; pixels: Pixels | undefined } | undefined> {
  const { default: start } = await import('libheif-js/libheif-wasm/libheif-bundle.mjs');
  // WebAssembly never gives memory back, so each picture gets an instance that is then dropped whole.
  const heif = start({ print() {}, printErr() {} });
  try {
    const context = heif.heif_context_alloc();
    heif.heif_context_read_from_memory(context, picture);
    const image = heif.heif_js_context_get_primary_image_handle(context);
    if (image.code) return undefined;
    const pixels = await pixelsOf(heif, smallCopy(heif, context, image, leastEdge) ?? image);
    return { size: sizeOf(heif, image), pixels };
  } catch {
    return undefined;
  }
}
