/** The longer side, in pixels. */
export const THUMBNAIL_EDGE = 256;
const PICTURE = /\.(jpe?g|jfif|png|gif|webp|avif|heic|heif|tiff?)$/i;
/** A picture is held in memory while it is scaled, so larger ones get an icon. */
export const MAX_PICTURE_BYTES = 64 * 1024 * 1024;

export function hasPictureName(name: string): boolean {
  return PICTURE.test(name);
}

export function mayHaveThumbnail(name: string, size: number): boolean {
  return size > 0 && size <= MAX_PICTURE_BYTES && hasPictureName(name);
}
