import { mayHaveThumbnail, type PictureFacts, readMedia } from '@ffs/client';

const SIDE = 256;
const MAX_SOURCE_BYTES = 64 << 20;
const MAX_THUMBNAIL_BYTES = 64 << 10;

/** A picture's size and a small upright copy, or undefined for whatever the browser cannot decode. */
async function decode(file: File) {
  try {
    const picture = await createImageBitmap(file, { imageOrientation: 'from-image' });
    const size = { width: picture.width, height: picture.height };
    const scale = Math.min(1, SIDE / Math.max(picture.width, picture.height));
    const [width, height] = [picture.width, picture.height].map((side) => Math.ceil(side * scale));
    const canvas = new OffscreenCanvas(width, height);
    const context = canvas.getContext('2d') as OffscreenCanvasRenderingContext2D;
    context.imageSmoothingQuality = 'high';
    context.drawImage(picture, 0, 0, width, height);
    picture.close();
    let blob = await canvas.convertToBlob({ type: 'image/webp', quality: 0.7 });
    // A browser that cannot write WebP answers with a PNG, which is too large.
    if (blob.type !== 'image/webp') blob = await canvas.convertToBlob({ type: 'image/jpeg', quality: 0.7 });
    const fits = blob.size <= MAX_THUMBNAIL_BYTES;
    return { size, thumbnail: fits ? new Uint8Array(await blob.arrayBuffer()) : undefined };
  } catch {
    return undefined;
  }
}

/** A picture's thumbnail, capture time and size, as far as each can be read. */
export async function readPicture(file: File): Promise<PictureFacts> {
  const mayBePicture = file.type.startsWith('image/') || mayHaveThumbnail(file.name, file.size);
  if (!mayBePicture || file.size > MAX_SOURCE_BYTES) return {};
  const { size, thumbnail } = (await decode(file)) ?? {};
  // If the reader of dates cannot be loaded, the picture is stored with none, for a later run to fill in.
  const media = await file
    .arrayBuffer()
    .then((bytes) => readMedia(new Uint8Array(bytes), size))
    .catch(() => undefined);
  return { thumbnail, media };
}
