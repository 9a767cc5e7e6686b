import { readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { type ByteRange, type Fetched, isLabel, type Store } from '@ffs/core';
import { LRUCache } from 'lru-cache';
import { cacheDirectory, opaqueName } from './directories.ts';
import { makePrivateDirectory, unlessMissing } from './private-files.ts';

/** `IMAGE-START-LENGTH-CRC`, and `-whole` for an entire image. */
const PIECE_NAME = /^([0-9a-f]{32})-(\d+)-(\d+)-(\d+)(-whole)?$/;
const DISK_BLOCK = 4096;
/** A volume asks again for what it has just been given only when those bytes failed authentication. */
const DISTRUST_MS = 2000;

interface Piece extends ByteRange {
  name: string;
  image: string;
  crc: number;
  whole: boolean;
}

function parsePiece(name: string): Piece | undefined {
  const match = PIECE_NAME.exec(name);
  if (!match) return undefined;
  const [start, length, crc] = match.slice(2, 5).map(Number);
  return { name, image: match[1], start, end: start + length, crc, whole: match[5] !== undefined };
}

/** Byte ranges of images, one a file. Every failure of the disk is a miss. */
class Pieces {
  readonly #directory: string;
  readonly #byImage = new Map<string, Set<Piece>>();
  readonly #recent: LRUCache<string, Piece>;
  readonly #removals = new Set<Promise<unknown>>();

  constructor(directory: string, maxBytes: number) {
    this.#directory = directory;
    this.#recent = new LRUCache({
      maxSize: maxBytes,
      sizeCalculation: ({ start, end }) => Math.max(1, Math.ceil((end - start) / DISK_BLOCK)) * DISK_BLOCK,
      dispose: (piece) => this.#discard(piece),
    });
  }

  async load(): Promise<void> {
    await makePrivateDirectory(this.#directory);
    const found: { piece: Piece; used: number }[] = [];
    for (const piece of (await readdir(this.#directory)).map(parsePiece)) {
      const file = piece && (await stat(join(this.#directory, piece.name)).catch(unlessMissing));
      if (piece && file) found.push({ piece, used: file.atimeMs });
    }
    for (const { piece } of found.sort((a, b) => a.used - b.used)) this.#admit(piece);
  }

  async get(image: string, range: ByteRange | undefined): Promise<Fetched | undefined> {
    const pieces = [...(this.#byImage.get(image) ?? [])];
    const whole = pieces.find((piece) => piece.whole);
    if (whole) {
      const bytes = await this.#read(whole);
      return bytes && { bytes, whole: true };
    }
    if (!range) return undefined;
    const parts: Uint8Array[] = [];
    for (let at = range.start; at < range.end; ) {
      const piece = pieces.find(({ start, end }) => start <= at && at < end);
      const bytes = piece && (await this.#read(piece));
      if (!piece || !bytes) return undefined;
      parts.push(bytes.subarray(at - piece.start, range.end - piece.start));
      at = piece.end;
    }
    return { bytes: Buffer.concat(parts), whole: false };
  }

  async add(image: string, start: number, { bytes, whole }: Fetched): Promise<void> {
    const crc = crc32(bytes);
    const name = `${image}-${start}-${bytes.length}-${crc}${whole ? '-whole' : ''}`;
    if (this.#recent.has(name)) return;
    await this.settle();
    await writeFile(join(this.#directory, name), bytes, { mode: 0o600 }).catch(() => undefined);
    if (!this.#recent.has(name)) this.#admit({ name, image, start, end: start + bytes.length, crc, whole });
  }

  forget(image: string): void {
    for (const piece of this.#byImage.get(image) ?? []) this.#recent.delete(piece.name);
  }

  async settle(): Promise<void> {
    await Promise.all(this.#removals);
  }

  #admit(piece: Piece): void {
    this.#byImage.set(piece.image, (this.#byImage.get(piece.image) ?? new Set<Piece>()).add(piece));
    if (!this.#recent.set(piece.name, piece).has(piece.name)) this.#discard(piece);
  }

  #discard(piece: Piece): void {
    const siblings = this.#byImage.get(piece.image);
    siblings?.delete(piece);
    if (siblings?.size === 0) this.#byImage.delete(piece.image);
    const removal = rm(join(this.#directory, piece.name), { force: true })
      .catch(() => undefined)
      .finally(() => this.#removals.delete(removal));
    this.#removals.add(removal);
  }

  async #read(piece: Piece): Promise<Uint8Array | undefined> {
    this.#recent.get(piece.name);
    const bytes = await readFile(join(this.#directory, piece.name)).catch(() => undefined);
    if (bytes?.length === piece.end - piece.start && crc32(bytes) === piece.crc) return bytes;
    this.#recent.delete(piece.name);
    return undefined;
  }
}

/** Keeps up to `maxBytes` of what `store` hands out on this machine's disk. A store only has ciphertext. */
export async function withDiskCache(store: Store, { maxBytes }: { maxBytes: number }): Promise<Store> {
  const pieces = new Pieces(join(cacheDirectory(), 'images', opaqueName(store.address)), maxBytes);
  await pieces.load();
  const justGiven = new LRUCache<string, true>({ max: 256, ttl: DISTRUST_MS });
  // Only labelled images never change: a classic volume replaces its table under the same name.
  const changeable = new Set<string>();

  return {
    address: store.address,
    traits: store.traits,
    space: () => store.space(),
    prove: store.prove?.bind(store),
    readDelay: store.readDelay?.bind(store),
    async put(label, png, options) {
      const image = await store.put(label, png, options);
      if (!isLabel(label)) changeable.add(image.locator);
      return image;
    },
    async *list(options) {
      for await (const page of store.list(options)) {
        for (const { label, locator } of page.images) if (!isLabel(label)) changeable.add(locator);
        yield page;
      }
    },
    async get(locator, range, signal) {
      // A read of the first byte asks whether the host still has the image.
      if (changeable.has(locator) || range?.end === 1) return store.get(locator, range, signal);
      const image = opaqueName(locator);
      const request = `${image} ${range?.start} ${range?.end}`;
      if (justGiven.has(request)) pieces.forget(image);
      let fetched = await pieces.get(image, range);
      if (!fetched) {
        fetched = await store.get(locator, range, signal);
        await pieces.add(image, fetched.whole ? 0 : (range?.start ?? 0), fetched);
      }
      justGiven.set(request, true);
      return fetched;
    },
    delete(locator) {
      pieces.forget(opaqueName(locator));
      return store.delete(locator);
    },
    async close() {
      await pieces.settle();
      await store.close?.();
    },
  };
}
