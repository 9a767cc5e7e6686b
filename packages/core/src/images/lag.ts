import type { StoredImage } from '../api/store.ts';
import { FfsError, ignoring } from '../errors.ts';
import type { Catalog, Listed } from './catalog.ts';

const PROBED_IMAGES = 8;

/** Whether images that were deleted at `deletedAt` may be listed only because the listing lags. */
export function mayHaveJustGone(catalog: Catalog, images: Listed[], deletedAt: number): boolean {
  const isRecent = catalog.lagMs > 0 && catalog.now() - deletedAt < catalog.lagMs;
  return isRecent && images.every(({ image }) => image.time <= deletedAt);
}

/** Asks the host itself, since a listing may show images that are gone. */
export async function deliversAny({ store }: Catalog, images: { image: StoredImage }[]): Promise<boolean> {
  for (const { image } of images)
    if (await store.get(image.locator, { start: 0, end: 1 }).catch(ignoring('image-missing'))) return true;
  return false;
}

/** Where listings lag, neither they nor this machine's notes of its uploads show that an image has been deleted. */
export async function isStillThere(catalog: Catalog, { ids }: { ids: string[] }): Promise<boolean> {
  const uploads = ids.flatMap((id) => catalog.uploadsOf(id)).map((image) => ({ image }));
  return catalog.lagMs > 0 ? deliversAny(catalog, uploads) : uploads.length > 0;
}

/** After a listed image was not delivered: throws if the host delivers no others either. */
export async function requireDelivery(catalog: Catalog): Promise<void> {
  const images = catalog.all().filter(({ label }) => label);
  const newest = images.sort((a, b) => b.image.time - a.image.time).slice(0, PROBED_IMAGES);
  if (await deliversAny(catalog, newest)) return;
  throw new FfsError(
    'unreachable',
    `${catalog.store.address} lists images but does not deliver them. If it is a copy or a site, upload all its images again.`,
    { reason: 'images-missing' },
  );
}
