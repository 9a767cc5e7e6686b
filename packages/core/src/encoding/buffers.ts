import { fromHex, toHex, viewOf } from '../bytes.ts';
import { damage } from '../errors.ts';

// One view for all, since making a view costs more than the field that it would serve.
const floatBytes = new Uint8Array(8);
const floatView = viewOf(floatBytes);

export class Writer {
  #bytes = new Uint8Array(512);
  length = 0;

  #reserve(count: number): void {
    if (this.length + count <= this.#bytes.length) return;
    const grown = new Uint8Array(Math.max(this.#bytes.length * 2, this.length + count));
    grown.set(this.#bytes);
    this.#bytes = grown;
  }

  /** Seven bits a byte, least significant first. */
  uint(value: number): void {
    this.#reserve(8);
    while (value >= 128) {
      this.#bytes[this.length++] = (value % 128) | 128;
      value = Math.floor(value / 128);
    }
    this.#bytes[this.length++] = value;
  }

  float(value: number): void {
    this.#reserve(8);
    floatView.setFloat64(0, value);
    for (let i = 0; i < 8; i++) this.#bytes[this.length++] = floatBytes[i];
  }

  raw(bytes: Uint8Array): void {
    this.#reserve(bytes.length);
    this.#bytes.set(bytes, this.length);
    this.length += bytes.length;
  }

  hex(hex: string): void {
    this.#reserve(hex.length / 2);
    fromHex(hex, this.#bytes, this.length);
    this.length += hex.length / 2;
  }

  /** Writes short ASCII text after its length, sooner than an encoder would. It declines anything else. */
  ascii(text: string): boolean {
    const { length } = text;
    if (length >= 128) return false;
    this.#reserve(length + 1);
    const bytes = this.#bytes;
    const start = this.length + 1;
    for (let i = 0; i < length; i++) {
      const code = text.charCodeAt(i);
      if (code >= 128) return false;
      bytes[start + i] = code;
    }
    bytes[start - 1] = length;
    this.length = start + length;
    return true;
  }

  /** Writes a value after its length. */
  framed<T>(codec: { write(writer: Writer, value: T): void }, value: T): void {
    const start = this.length;
    this.uint(0);
    codec.write(this, value);
    const size = this.length - start - 1;
    if (size >= 128) {
      const extra = Math.floor((31 - Math.clz32(size)) / 7);
      this.#reserve(extra + 8);
      this.#bytes.copyWithin(start + 1 + extra, start + 1, this.length);
    }
    this.length = start;
    this.uint(size);
    this.length += size;
  }

  /** Hands over what was written, and starts afresh. */
  take(): Uint8Array {
    const taken = this.#bytes.slice(0, this.length);
    this.length = 0;
    return taken;
  }
}

/** Every read is checked against the end, so a hostile length allocates nothing. */
export class Reader {
  readonly #bytes: Uint8Array;
  #at = 0;
  #end: number;

  constructor(bytes: Uint8Array) {
    // A plain view, since cutting a Node buffer into fields is several times slower.
    this.#bytes = new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length);
    this.#end = bytes.length;
  }

  get remaining(): number {
    return this.#end - this.#at;
  }

  #advance(count: number): number {
    if (count > this.remaining) throw damage('A stored record ends too early.');
    this.#at += count;
    return this.#at - count;
  }

  uint(): number {
    if (this.#at < this.#end && this.#bytes[this.#at] < 128) return this.#bytes[this.#at++];
    let value = 0;
    for (let scale = 1; scale <= 2 ** 49; scale *= 128) {
      const byte = this.#bytes[this.#advance(1)];
      value += (byte & 127) * scale;
      if (byte < 128 && Number.isSafeInteger(value)) return value;
    }
    throw damage('A stored number is too large.');
  }

  float(): number {
    const start = this.#advance(8);
    for (let i = 0; i < 8; i++) floatBytes[i] = this.#bytes[start + i];
    const value = floatView.getFloat64(0);
    if (!Number.isFinite(value)) throw damage('A stored time is not a number.');
    return value;
  }

  hex(count: number): string {
    return toHex(this.#bytes, this.#advance(count), this.#at);
  }

  /** The reverse of the writer's. If it gives nothing, it has read nothing. */
  ascii(): string | undefined {
    const length = this.#bytes[this.#at];
    if (!(length < 128 && length < this.remaining)) return undefined;
    const codes: number[] = [];
    for (let i = 1; i <= length; i++) {
      const code = this.#bytes[this.#at + i];
      if (code >= 128) return undefined;
      codes.push(code);
    }
    this.#at += length + 1;
    return String.fromCharCode(...codes);
  }

  raw(count: number): Uint8Array {
    return this.#bytes.subarray(this.#advance(count), this.#at);
  }

  /** Reads a length, and then a value of exactly that length. */
  framed<T>(codec: { read(reader: Reader): T }): T {
    const size = this.uint();
    const outerEnd = this.#end;
    this.#at = this.#advance(size);
    this.#end = this.#at + size;
    const value = codec.read(this);
    if (this.remaining > 0) throw damage('A stored field is longer than its content.');
    this.#end = outerEnd;
    return value;
  }
}
