import type { StoredImage, StoreSpace } from '@ffs/core';

/** Kept free below a quota for the key slots and notes that every member must take. */
export const RESERVE_BYTES = 256 << 10;

/** What one member holds, and how much more it may. */
export class Room {
  #sizes = new Map<string, number>();
  #usedBytes = 0;
  #reservedBytes = 0;
  #host: StoreSpace = {};
  /** What the member held when its host last said how much was free. */
  #usedAtHostReport = 0;
  /** Without it, each command would give its first image to the same member. */
  readonly #tieBreak = Math.random() * 1024;
  /** Whether a full listing has been seen, and since then none that leaves out other writers' data. */
  hasFullListing = false;

  constructor(readonly quota: number | undefined) {}

  get images(): number {
    return this.#sizes.size;
  }

  /** Uploads under way included. */
  get usedBytes(): number {
    return this.#usedBytes + this.#reservedBytes;
  }

  /** Infinite where neither a quota nor the host sets a limit. */
  get freeBytes(): number {
    const unlimited = Number.POSITIVE_INFINITY;
    if (this.images >= (this.#host.maxImages ?? unlimited)) return 0;
    const onHost = (this.#host.freeBytes ?? unlimited) - (this.usedBytes - this.#usedAtHostReport);
    return Math.max(0, Math.min(onHost, (this.quota ?? unlimited) - this.usedBytes));
  }

  /** What placement takes the member to hold. */
  get weight(): number {
    return this.usedBytes + (this.hasFullListing ? 0 : this.#tieBreak);
  }

  /** From 0 for an empty or unlimited member to 1 for a full one. */
  get fill(): number {
    return this.weight / Math.max(1, this.weight + this.freeBytes);
  }

  fits(bytes: number): boolean {
    return bytes + Math.min(RESERVE_BYTES, (this.quota ?? 0) / 16) <= this.freeBytes;
  }

  reserve(bytes: number): void {
    this.#reservedBytes += bytes;
  }

  add(locator: string, bytes: number): void {
    this.remove(locator);
    this.#sizes.set(locator, bytes);
    this.#usedBytes += bytes;
  }

  remove(locator: string): void {
    this.#usedBytes -= this.#sizes.get(locator) ?? 0;
    this.#sizes.delete(locator);
  }

  sizeOf(locator: string): number | undefined {
    return this.#sizes.get(locator);
  }

  locators(): string[] {
    return [...this.#sizes.keys()];
  }

  /** Where a listing gives no sizes, an image counts as `usualBytes`. */
  addListed(images: StoredImage[], usualBytes: number): void {
    for (const { locator, size } of images) this.add(locator, size ?? this.#sizes.get(locator) ?? usualBytes);
  }

  setHostSpace(space: StoreSpace): void {
    this.#host = space;
    this.#usedAtHostReport = this.#usedBytes;
  }
}
