import { FfsError, hasCode, isLabel, type LongTask, type Store, type StoredImage } from '@ffs/core';
import { isIndexLabel } from '../names/image-names.ts';
import { CLASSIC_TABLE } from './inventory.ts';
import { isWholePng } from './png-shape.ts';

const isClassic = (image: StoredImage) => !isLabel(image.label);

/** Readers ignore a byte after a PNG's end. For its size, each later copy reads the image and finds it damaged. */
function markedAsFlawed(png: Uint8Array): Uint8Array {
  const marked = new Uint8Array(png.length + 1);
  marked.set(png);
  return marked;
}

interface Copying extends LongTask {
  /** Tells a whole PNG from one with damage inside. */
  isSound?: (png: Uint8Array, listed: StoredImage) => Promise<boolean>;
  /** Whether to copy an image that is not sound, for what can still be read of it. It counts as unreadable too. */
  takesFlawed?: (label: string) => boolean;
}

/** The best of an image's uploads, unless none is whole. */
export async function fetchWhole(from: Store, copies: StoredImage[], { signal, isSound }: Copying) {
  let flawed: { png: Uint8Array; isFlawed: boolean } | undefined;
  for (const image of copies) {
    const fetched = await from.get(image.locator, undefined, signal).catch((error) => {
      if (!hasCode(error, 'image-missing')) throw error;
    });
    if (!fetched || !isWholePng(fetched.bytes)) continue;
    if (!isSound || (await isSound(fetched.bytes, image))) return { png: fetched.bytes, isFlawed: false };
    flawed = { png: fetched.bytes, isFlawed: true };
  }
  return flawed;
}

/** Copies each label once, oldest first and index images last, so that what an image refers to arrives before it. */
export async function copyImages(from: Store, to: Store, images: StoredImage[], options: Copying = {}) {
  const { signal, onProgress, takesFlawed } = options;
  if (!to.traits.choosesNames && images.some(isClassic)) {
    throw new FfsError('usage', `A classic volume cannot be copied to ${to.address}.`, {
      next: 'import-classic',
    });
  }
  const byLabel = new Map<string, StoredImage[]>();
  for (const image of images.toSorted((a, b) => a.time - b.time)) {
    byLabel.set(image.label, [...(byLabel.get(image.label) ?? []), image]);
  }
  const result = { copied: [] as string[], bytes: 0, unreadable: [] as StoredImage[] };
  const total = byLabel.size;

  async function copy(copies: StoredImage[]): Promise<void> {
    const [image] = copies;
    const { png, isFlawed } = (await fetchWhole(from, copies, options)) ?? {};
    if (png && (!isFlawed || takesFlawed?.(image.label))) {
      const name = isClassic(image) ? image.name : undefined;
      await to.put(image.label, isFlawed ? markedAsFlawed(png) : png, { signal, name });
    }
    if (png && !isFlawed) {
      result.copied.push(image.label);
      result.bytes += png.length;
    } else result.unreadable.push(image);
    onProgress?.({ step: 'Copying images', done: result.copied.length + result.unreadable.length, total });
  }

  async function copyAll(queue: StoredImage[][]): Promise<void> {
    queue.reverse();
    const workers = Array.from({ length: to.traits.parallelUploads }, async () => {
      try {
        for (let copies = queue.pop(); copies; copies = queue.pop()) await copy(copies);
      } finally {
        queue.length = 0;
      }
    });
    await Promise.allSettled(workers);
    await Promise.all(workers);
  }

  const table = byLabel.get(CLASSIC_TABLE);
  byLabel.delete(CLASSIC_TABLE);
  const index = [...byLabel.values()].filter(([{ label }]) => isIndexLabel(label));
  await copyAll([...byLabel.values()].filter(([{ label }]) => !isIndexLabel(label)));
  // The newest goes alone, since a later pruning asks which came last.
  await copyAll(index.slice(0, -1));
  await copyAll(index.slice(-1));
  // A table with gaps must not replace one without, but opens more than none.
  if (table && (result.unreadable.length === 0 || takesFlawed?.(CLASSIC_TABLE))) await copy(table);
  return result;
}
