import { FfsError, hasCode, type Store, type StoredImage } from '@ffs/core';
import { type HostStore, overriding } from '../contract/host-store.ts';
import { whenListed } from '../contract/listed.ts';
import { CLASSIC_TABLE } from './inventory.ts';
import { hasSamePixels } from './pixels.ts';

/** Wider than 1,024 pixels, since a host may treat smaller images better. */
export const WIDE_BYTES = 3.25 * 2 ** 20;

/** Throws unless the store lists an image that it has just taken, and gives it back if it gives any. */
async function proveCopy(to: HostStore, image: StoredImage, png: Uint8Array, signal?: AbortSignal) {
  if (to.prove) return to.prove(image, png, signal);
  const refusal = (fault: string) =>
    new FfsError(
      'restricted',
      `${to.address} took an image but ${fault}. Check the host, or use another store.`,
    );
  if (!(await whenListed(to, image, { lagMs: to.traits.listingLagMs, signal })))
    throw refusal('does not list it');
  // A late listing has by now caught up with the new folders.
  await to.requireOnePlace?.();
  const fetched = await to.get(image.locator, undefined, signal).catch((error) => {
    // A backup may go to an archive's cold storage, or with keys that may only list and write.
    if (!hasCode(error, 'restricted', 'unreachable')) throw error;
  });
  if (fetched && !(await hasSamePixels(png, fetched.bytes))) throw refusal('altered it');
}

/** The same store, which proves the first image of at least `bytes` before it takes another such. */
export function provingFirst(to: Store, bytes: number, signal?: AbortSignal): Store {
  let proof: Promise<StoredImage> | undefined;
  const put: Store['put'] = async (label, png, options) => {
    // A classic volume's table may replace one that a failed proof would then delete.
    if (png.length < bytes || label === CLASSIC_TABLE) return to.put(label, png, options);
    if (proof) return proof.then(() => to.put(label, png, options));
    proof = to.put(label, png, options).then(async (image) => {
      await proveCopy(to, image, png, signal).catch(async (error) => {
        await to.delete(image.locator).catch(() => {});
        throw error;
      });
      return image;
    });
    return proof;
  };
  return overriding(to, { put });
}
