import { FfsError, type Store, type StoredImage } from '@ffs/core';
import { whenListed } from '../contract/listed.ts';

/** Throws unless the store lists an image that it has just taken, and gives it back. */
export async function proveCopy(to: Store, image: StoredImage, png: Uint8Array, signal?: AbortSignal) {
  if (to.prove) return to.prove(image, png, signal);
  const refusal = (fault: string) =>
    new FfsError(
      'restricted',
      `${to.address} took an image but ${fault}. Check the host, or use another store.`,
    );
  if (!(await whenListed(to, image, { lagMs: to.traits.listingLagMs, signal })))
    throw refusal('does not list it');
  if (Buffer.compare((await to.get(image.locator, undefined, signal)).bytes, png) !== 0)
    throw refusal('altered it');
}
