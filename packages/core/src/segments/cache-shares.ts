import type { Store } from '../api/store.ts';
import { MIB } from '../bytes.ts';

const DEFAULT_BYTES = 128 * MIB;
const LEAST_BYTES = 8 * MIB;
const MOST_READAHEAD = 32 * MIB;
const LOCAL_READAHEAD = 4 * MIB;
const MOST_EXTRA_MEMBERS = 3;

/** How a volume's memory for caches is divided. */
export function cacheShares(store: Store, given = DEFAULT_BYTES) {
  const total = Math.max(given, LEAST_BYTES);
  const { imageBytes, members, local } = store.traits;
  // Where ranges are ignored, the image being read and those being fetched ahead must all fit.
  const images = Math.max(Math.floor(total * 0.625), 4 * imageBytes);
  // A pool's members all deliver at once only if the window spans a few images of each.
  const wider = Math.min((members?.length ?? 1) - 1, MOST_EXTRA_MEMBERS) * MOST_READAHEAD;
  return {
    // A range that was fetched ahead must outlast both the window behind it and the one being read.
    images: images + 2 * wider,
    blocks: Math.floor(total * 0.125),
    nodes: Math.floor(total * 0.25),
    readahead: Math.min(Math.floor(images / 3), local ? LOCAL_READAHEAD : MOST_READAHEAD) + wider,
  };
}
