import type { Apart } from '../blocks/parts.ts';
import { Reader } from '../encoding/buffers.ts';

const DOT_TAG = 3;
/** From this field on, an entry holds a tiny file's bytes, keys, a link's target, extended attributes and the like. */
const FIRST_CONTENT_TAG = 13;

/**
 * Where the contents lie in an encoded list of entries, grouped by the change that wrote them. Whoever can add
 * guesses to a folder and watch the uploads then learns nothing of what was in it, while files that were put
 * together still compress together. Throws for anything that is not a list of records.
 */
export function secretsIn(versions: Uint8Array): Apart[] {
  const reader = new Reader(versions);
  const position = () => versions.length - reader.remaining;
  const found: Apart[] = [];
  for (let count = reader.uint(); count > 0; count--) {
    const end = reader.uint() + position();
    let group = '';
    while (position() < end) {
      const start = position();
      const tag = reader.uint();
      if (tag >= FIRST_CONTENT_TAG) {
        reader.raw(Math.max(end - position(), 0));
        found.push({ start, end: position(), group });
      } else if (tag === DOT_TAG) group = reader.hex(reader.uint());
      else reader.raw(reader.uint());
    }
  }
  return found;
}
