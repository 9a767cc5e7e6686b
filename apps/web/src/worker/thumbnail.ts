const SIDE = 256;
const MAX_SOURCE_BYTES = 64 << 20;
const MAX_THUMBNAIL_BYTES = 64 << 10;

/** A small upright copy of a picture, or undefined for whatever the browser cannot decode. */
export async function makeThumbnail(file: File): Promise<Uint8Array | undefined> {
  if (!file.type.startsWith('image/') || file.size > MAX_SOURCE_BYTES) return undefined;
  try {
    const picture = await createImageBitmap(file, { imageOrientation: 'from-image' });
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
    return blob.size <= MAX_THUMBNAIL_BYTES ? new Uint8Array(await blob.arrayBuffer()) : undefined;
  } catch {
    return undefined;
  }
}
