/** The longer side, in pixels. */
export const THUMBNAIL_EDGE = 256;
/** A picture is held in memory while it is scaled, so larger ones get an icon. */
export const MAX_PICTURE_BYTES = 64 * 1024 * 1024;
export const MAX_PIXELS = 120_000_000;
const PICTURE = /\.(jpe?g|jfif|a?png|gif|webp|avif|heic|heif|tiff?)$/i;
const VIDEO = /\.(mp4|m4v|mov|3gp|webm|mkv)$/i;

export const hasVideoName = (name: string): boolean => VIDEO.test(name);

/** Whether it is named like a picture or a video. */
export const hasPictureName = (name: string): boolean => PICTURE.test(name) || VIDEO.test(name);

export function mayHaveThumbnail(name: string, size: number): boolean {
  return size > 0 && hasPictureName(name);
}
