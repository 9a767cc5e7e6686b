import { factsOf, type PictureFacts, type Pixels, THUMBNAIL_EDGE, type Thumbnailer } from '@ffs/client';

const TARGET_BYTES = 8 << 10;
const MAX_THUMBNAIL_BYTES = 64 << 10;
/** Tried in turn until the result is small enough. */
const QUALITIES = [0.6, 0.3];

export function canvasOf({ data, width, height }: Pixels): OffscreenCanvas {
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext('2d')?.putImageData(new ImageData(data, width, height), 0, 0);
  return canvas;
}

async function shrink(picture: ImageBitmap | OffscreenCanvas): Promise<Uint8Array | undefined> {
  const scale = Math.min(1, THUMBNAIL_EDGE / Math.max(picture.width, picture.height));
  const [width, height] = [picture.width, picture.height].map((side) => Math.ceil(side * scale));
  const canvas = new OffscreenCanvas(width, height);
  const context = canvas.getContext('2d', { willReadFrequently: true }) as OffscreenCanvasRenderingContext2D;
  context.imageSmoothingQuality = 'high';
  context.drawImage(picture, 0, 0, width, height);
  let blob = new Blob();
  for (const quality of QUALITIES) {
    blob = await canvas.convertToBlob({ type: 'image/webp', quality });
    // A browser that cannot write WebP answers with a PNG, which is too large.
    if (blob.type !== 'image/webp') blob = await canvas.convertToBlob({ type: 'image/jpeg', quality });
    if (blob.size <= TARGET_BYTES) break;
  }
  return blob.size <= MAX_THUMBNAIL_BYTES ? new Uint8Array(await blob.arrayBuffer()) : undefined;
}

const thumbnailer = (file: File): Thumbnailer => ({
  async ofPicture() {
    try {
      const picture = await createImageBitmap(file, { imageOrientation: 'from-image' });
      const size = { width: picture.width, height: picture.height };
      return { size, thumbnail: await shrink(picture).finally(() => picture.close()) };
    } catch {
      return {};
    }
  },
  ofPixels: async (pixels) => shrink(canvasOf(pixels)),
  async ofVideo(track) {
    const frame = await (await import('./video-frame.ts')).firstFrame(track);
    return frame && shrink(frame);
  },
});

export const readerOf = (file: File) => async (position: number, length: number) =>
  new Uint8Array(await file.slice(position, position + length).arrayBuffer());

/** The thumbnail, capture time and size of a picture or video, as far as each can be read. */
export function readPicture(file: File, { thumbnail = true } = {}): Promise<PictureFacts> {
  const source = { name: file.name, size: file.size, read: readerOf(file) };
  // If a reader cannot be loaded, the file is stored without these, for "ffs thumbs" to fill in.
  return factsOf(source, thumbnail ? thumbnailer(file) : undefined).catch(() => ({}));
}
