import { concat, copyOf, EMPTY, MIB } from '../bytes.ts';
import { sumOf } from '../collections.ts';
import { FfsError } from '../errors.ts';
import { type Album, BadImage } from './album.ts';
import { IMAGE_DATA_BYTES } from './image.ts';

/** Past this a buffer takes its full size at once: untouched pages cost nothing, and copies do. */
const LARGEST_DOUBLING = 16 * MIB;

/** One image's worth of a file. */
export interface Part {
  length: number;
  /** Set while the store has it as it is. */
  id: string | undefined;
  /** Otherwise its bytes, which are zeros beyond `length` and beyond this buffer. */
  buffer: Uint8Array;
}

interface Span {
  part: Part;
  start: number;
  end: number;
}

function padded(bytes: Uint8Array, length: number): Uint8Array {
  const result = new Uint8Array(length);
  result.set(bytes);
  return result;
}

/**
 * The bytes of a file or a directory. An image can only be opened and sealed whole, so a part that is being
 * changed stays in memory until it is stored. Changes must come one at a time; reads may come at any time.
 */
export class Content {
  size: number;
  readonly #album: Album;
  #parts: Part[];
  /** The table has no lengths of parts. They are known at once only if the file was split as usual. */
  #isMeasured: boolean;
  /** The part last used, which may be too large for the cache. */
  #held: { id: string; data: Uint8Array } | undefined;

  constructor(album: Album, size = 0, ids: readonly string[] = []) {
    this.#album = album;
    this.size = size;
    this.#isMeasured = ids.length === Math.ceil(size / IMAGE_DATA_BYTES);
    this.#parts = ids.map((id, index) => {
      return { id, length: Math.min(IMAGE_DATA_BYTES, size - index * IMAGE_DATA_BYTES), buffer: EMPTY };
    });
  }

  get ids(): string[] {
    return this.#parts.flatMap((part) => part.id ?? []);
  }

  get unstored(): Part[] {
    return this.#parts.filter((part) => part.id === undefined);
  }

  get bufferedBytes(): number {
    return sumOf(this.#parts, (part) => Math.min(part.length, part.buffer.length));
  }

  /** Frees the memory that only made the next read or write quicker. */
  release(): void {
    this.#held = undefined;
  }

  wrongLength(path: string): FfsError {
    const message = `${path}: its images do not hold the ${this.size} bytes that the inode table states. Restore them from a copy.`;
    return new FfsError('damaged', message, { path });
  }

  async #measure(path: string): Promise<void> {
    if (this.#isMeasured) return;
    const parts = this.#parts;
    let total = 0;
    for (const part of parts) {
      if (part.id === undefined) continue;
      part.length = (await this.#album.read(part.id, path)).length;
      total += part.length;
      if (total > this.size) break;
    }
    // Another call may have finished first, and the file may have changed since.
    if (this.#isMeasured) return;
    if (total !== this.size) throw this.wrongLength(path);
    this.#isMeasured = true;
  }

  #spans(start: number, end: number): Span[] {
    const spans: Span[] = [];
    let at = 0;
    for (const part of this.#parts) {
      const span = { part, start: Math.max(0, start - at), end: Math.min(part.length, end - at) };
      if (span.start < span.end) spans.push(span);
      at += part.length;
    }
    return spans;
  }

  async #fetch(id: string, length: number, path: string): Promise<Uint8Array> {
    if (this.#held?.id === id) return this.#held.data;
    const data = await this.#album.read(id, path);
    if (data.length !== length) throw new BadImage(id, 'corrupt', path);
    this.#held = { id, data };
    return data;
  }

  async read(offset: number, length: number, path: string): Promise<Uint8Array> {
    await this.#measure(path);
    const pieces = this.#spans(offset, offset + length).map(async ({ part, start, end }) =>
      part.id === undefined
        ? padded(part.buffer.subarray(start, end), end - start)
        : (await this.#fetch(part.id, part.length, path)).subarray(start, end),
    );
    return concat(await Promise.all(pieces));
  }

  async #makeEditable(part: Part, path: string): Promise<void> {
    if (part.id === undefined) return;
    part.buffer = copyOf(await this.#fetch(part.id, part.length, path));
    part.id = undefined;
    this.release();
  }

  async write(offset: number, data: Uint8Array, path: string): Promise<void> {
    const limit = offset + data.length;
    await this.#measure(path);
    for (const { part } of this.#spans(offset, limit)) await this.#makeEditable(part, path);
    if (limit > this.size) await this.#extend(limit, path);
    let used = 0;
    for (const { part, start, end } of this.#spans(offset, limit)) {
      if (part.buffer.length < end) {
        const wanted = end > LARGEST_DOUBLING ? Infinity : part.buffer.length * 2;
        part.buffer = padded(part.buffer, Math.max(end, Math.min(wanted, this.#album.partBytes)));
      }
      part.buffer.set(data.subarray(used, used + end - start), start);
      used += end - start;
    }
  }

  async #extend(size: number, path: string): Promise<void> {
    const { partBytes } = this.#album;
    while (this.size < size) {
      const last = this.#parts.at(-1);
      if (!last || last.length >= partBytes) {
        this.#parts.push({ id: undefined, length: 0, buffer: EMPTY });
        continue;
      }
      if (last.id !== undefined) await this.#makeEditable(last, path);
      const more = Math.min(partBytes - last.length, size - this.size);
      last.length += more;
      this.size += more;
    }
  }

  async resize(size: number, path: string): Promise<void> {
    if (size > 0) await this.#measure(path);
    if (size > this.size) return this.#extend(size, path);
    const kept = this.#spans(0, size);
    const last = kept.at(-1);
    if (last && last.end < last.part.length) {
      await this.#makeEditable(last.part, path);
      last.part.buffer.fill(0, last.end, last.part.length);
      last.part.length = last.end;
    }
    this.#parts = kept.map((span) => span.part);
    this.#isMeasured = true;
    this.size = size;
  }

  /** Uploads one of the unstored parts. With `hold`, appending to it will need no download. */
  async store(part: Part, hold: boolean): Promise<void> {
    const { buffer, length } = part;
    const data = buffer.length < length ? padded(buffer, length) : buffer.subarray(0, length);
    part.id = await this.#album.write(data);
    part.buffer = EMPTY;
    if (hold && length < this.#album.partBytes) this.#held = { id: part.id, data };
  }
}
