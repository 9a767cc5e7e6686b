const PICTURE = /\.(jpe?g|jfif|png|gif|webp|avif|heic|heif|tiff?)$/i;
/** A picture is held in memory while it is scaled, so larger ones get an icon. */
const MAX_PICTURE_BYTES = 64 * 1024 * 1024;
const AT_ONCE = 2;

export function hasPictureName(name: string): boolean {
  return PICTURE.test(name);
}

export function mayHaveThumbnail(name: string, size: number): boolean {
  return size > 0 && size <= MAX_PICTURE_BYTES && hasPictureName(name);
}

/** Works a little ahead of a consumer who asks for the results of `names` in their order, and may skip some. */
export function lookAhead<T>(
  names: string[],
  make: (name: string) => Promise<T>,
): (name: string) => Promise<T> | undefined {
  const places = new Map(names.map((name, index) => [name, index]));
  const started = new Map<string, Promise<T>>();
  return (name) => {
    const index = places.get(name);
    if (index === undefined) return undefined;
    for (const coming of names.slice(index, index + AT_ONCE)) {
      if (started.has(coming)) continue;
      const result = make(coming);
      // The consumer meets a failure when it gets that far.
      result.catch(() => {});
      started.set(coming, result);
    }
    const result = started.get(name);
    started.delete(name);
    return result;
  };
}
