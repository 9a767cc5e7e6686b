import type { Platform } from '../api/platform.ts';
import type { CheckOptions } from '../api/volume.ts';
import { sumOf } from '../collections.ts';
import { randomId } from '../dot.ts';
import { FfsError } from '../errors.ts';

/** Chooses the images whose every byte is verified. */
export type Chooser = <T extends { id: string }>(images: T[], sizeOf: (image: T) => number) => T[];

/** Ids are random, so their first four bytes spread the images evenly. */
const placeOf = (id: string) => Number.parseInt(id.slice(0, 8), 16);

/** A check that is repeated must not miss what it found, so the same chooser makes the same choice. */
export function chooserOf(platform: Platform, subset: NonNullable<CheckOptions['subset']>): Chooser {
  if ('part' in subset) {
    const { part, of } = subset;
    if (![part, of].every(Number.isSafeInteger) || part < 1 || part > of)
      throw new FfsError('usage', `There is no part ${part} of ${of}. Parts count from 1.`);
    return (images) => images.filter(({ id }) => placeOf(id) % of === part - 1);
  }
  if (!(subset.fraction > 0 && subset.fraction <= 1))
    throw new FfsError('usage', 'A fraction is more than 0 and at most 1.');
  const start = placeOf(randomId(platform, 4));
  const distanceOf = ({ id }: { id: string }) => (placeOf(id) - start) >>> 0;
  return (images, sizeOf) => {
    let lacking = subset.fraction * sumOf(images, sizeOf);
    return images
      .toSorted((a, b) => distanceOf(a) - distanceOf(b))
      .filter((image) => {
        const isWanted = lacking > 0;
        lacking -= sizeOf(image);
        return isWanted;
      });
  };
}
