import { randomUUID } from 'node:crypto';
import { realpath } from 'node:fs/promises';
import { FfsError, type Store, type StoredImage } from '@ffs/core';
import { parseAddress } from '../address/parse.ts';
import { listImages } from '../copy/inventory.ts';

// If two members were one place, each image would pass for two copies, and deleting the spare would delete both.

const ONE_PIXEL = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
  'base64',
);

const samePlace = (a: string | undefined, b: string | undefined) =>
  `${a} and ${b} are the same place, which a pool can hold only once. Leave one of them out.`;

/** Notes where a folder really is, and throws if another member is there. A link may be made at any time. */
export async function claimPlace(address: string, holders: Map<string, string>): Promise<void> {
  if (parseAddress(address).kind !== 'folder') return;
  const place = await realpath(address).catch(() => address);
  const holder = holders.get(place) ?? address;
  if (holder !== address) throw new FfsError('unreachable', samePlace(address, holder));
  holders.set(place, address);
}

/** Throws if another member lists what is stored on one of the `newcomers`. A Flickr account has only one address. */
export async function refuseTwins(pool: Store, newcomers: string[]): Promise<void> {
  const probes: StoredImage[] = [];
  try {
    for (const member of newcomers.filter((address) => parseAddress(address).kind !== 'flickr'))
      probes.push(await pool.put(`ffs-probe-${randomUUID()}`, ONE_PIXEL, { member }));
    if (probes.length === 0) return;
    const { images } = await listImages(pool);
    for (const { name, member } of probes) {
      const twin = images.find((image) => image.name === name && image.member !== member);
      if (twin) throw new FfsError('usage', samePlace(member, twin.member));
    }
  } finally {
    for (const { locator } of probes) await pool.delete(locator);
  }
}
