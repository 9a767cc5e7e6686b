import { FfsError, hasCode, type Store, type StoredImage } from '@ffs/core';
import { whenListed } from '../contract/listed.ts';
import { hasSamePixels } from './pixels.ts';

/** Throws unless the store lists an image that it has just taken, and gives it back if it gives any. */
export async function proveCopy(to: Store, image: StoredImage, png: Uint8Array, signal?: AbortSignal) {
  if (to.prove) return to.prove(image, png, signal);
  const refusal = (fault: string) =>
    new FfsError(
      'restricted',
      `${to.address} took an image but ${fault}. Check the host, or use another store.`,
    );
  if (!(await whenListed(to, image, { lagMs: to.traits.listingLagMs, signal })))
    throw refusal('does not list it');
  const fetched = await to.get(image.locator, undefined, signal).catch((error) => {
    // A backup may go to an archive's cold storage, or with keys that may only list and write.
    if (!hasCode(error, 'restricted', 'unreachable')) throw error;
  });
  if (fetched && !(await hasSamePixels(png, fetched.bytes))) throw refusal('altered it');
}
