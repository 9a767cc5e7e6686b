import type { ListPage, StoredImage } from '@ffs/core';

/**
 * What the relay has uploaded and deleted while the host's listings may not show it yet. A browser keeps
 * no state, so without this a reload could show a volume as it was before its last change.
 */
export class RecentChanges {
  readonly #lagMs: number;
  /** By locator, oldest first. No image means that it was deleted. */
  readonly #changes = new Map<string, { at: number; image: StoredImage | undefined }>();

  constructor(lagMs: number) {
    this.#lagMs = lagMs;
  }

  uploaded(image: StoredImage): void {
    this.#record(image.locator, image);
  }

  deleted(locator: string): void {
    this.#record(locator, undefined);
  }

  async *applyTo(pages: AsyncIterable<ListPage>): AsyncIterable<ListPage> {
    this.#expire();
    let unlisted = [...this.#changes.values()].flatMap(({ image }) => image ?? []).reverse();
    const added = new Set(unlisted.map(({ locator }) => locator));
    for await (const page of pages) {
      const images = [...unlisted, ...page.images.filter(({ locator }) => !added.has(locator))];
      if (unlisted.length > 0) images.sort((a, b) => b.time - a.time);
      unlisted = [];
      yield { ...page, images: images.filter(({ locator }) => !this.#wasDeleted(locator)) };
    }
  }

  #wasDeleted(locator: string): boolean {
    const change = this.#changes.get(locator);
    return change !== undefined && change.image === undefined;
  }

  #record(locator: string, image: StoredImage | undefined): void {
    if (this.#lagMs === 0) return;
    this.#changes.delete(locator);
    this.#changes.set(locator, { at: Date.now(), image });
  }

  #expire(): void {
    for (const [locator, { at }] of this.#changes) {
      if (Date.now() - at <= this.#lagMs) return;
      this.#changes.delete(locator);
    }
  }
}
