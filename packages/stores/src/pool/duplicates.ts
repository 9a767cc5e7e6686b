import { FfsError, type Store, type StoredImage } from '@ffs/core';
import { parseAddress } from '../address/parse.ts';
import { listImages } from '../copy/inventory.ts';

// If two members were one place, each image would pass for two copies, and deleting the spare would delete both.

const ONE_PIXEL = Uint8Array.from(
  atob('iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='),
  (byte) => byte.charCodeAt(0),
);

export const samePlace = (a: string | undefined, b: string | undefined) =>
  `${a} and ${b} are the same place, which a pool can hold only once. Leave one of them out.`;

/** Uploads a probe to each newcomer, and throws if another member lists it. Flickr accounts cannot have aliases. */
export async function refuseTwins(pool: Store, newcomers: string[]): Promise<void> {
  const probes: StoredImage[] = [];
  try {
    for (const member of newcomers.filter((address) => parseAddress(address).kind !== 'flickr'))
      probes.push(await pool.put(`ffs-probe-${crypto.randomUUID()}`, ONE_PIXEL, { member }));
    if (probes.length === 0) return;
    const { images } = await listImages(pool);
    for (const { label, member } of probes) {
      // One member may also be the index folder of another.
      const twin = images.find((image) => image.label.endsWith(label) && image.member !== member);
      if (twin) throw new FfsError('usage', samePlace(member, twin.member));
    }
  } finally {
    for (const { locator } of probes) await pool.delete(locator);
  }
}
