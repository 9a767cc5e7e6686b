import type { Store, StoredImage } from '@ffs/core';
import { copyImages, labelsOf, listImages } from '@ffs/stores/portable';

/** Copies to `pool` what it lacks of uploads to members that have left. Few sessions ever load this. */
export async function copyStranded(
  uploads: { image: StoredImage; from: Store }[],
  pool: Store,
  into: Store,
): Promise<void> {
  const present = labelsOf((await listImages(pool)).images);
  const lacking = uploads.filter(({ image }) => !present.has(image.label));
  for (const store of new Set(lacking.map(({ from }) => from))) {
    const images = lacking.filter(({ from }) => from === store).map(({ image }) => image);
    await copyImages(store, into, images);
  }
}
