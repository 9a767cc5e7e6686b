import { groupBy } from '../collections.ts';
import { type ImageAddress, type ImageEntry, idOf } from './image-entry.ts';

export interface Stripe {
  members: ImageAddress[];
  parity: (ImageEntry & { stripe: { row: number } })[];
}

export function stripesOf(entries: ImageEntry[]): Stripe[] {
  const parity = entries.filter(
    (entry): entry is ImageEntry & Required<Pick<ImageEntry, 'stripe'>> => !!entry.stripe,
  );
  // Two writers may each have protected the same images, and then the rows repeat.
  const groups = groupBy(parity, (entry) => `${entry.dot.writer} ${entry.stripe.members.map(idOf)}`);
  return [...groups.values()].map((rows) => ({ members: rows[0].stripe.members, parity: rows }));
}

export function holds(stripe: Stripe, image: ImageAddress): boolean {
  return stripe.members.some((member) => idOf(member) === idOf(image));
}

/** Whether a copy of the image is good, or enough of one of its stripes to rebuild it. */
export function canBeRead(image: ImageAddress, stripes: Stripe[], isGood: (id: string) => boolean): boolean {
  const isThere = (other: ImageAddress) => other.ids.some(isGood);
  return (
    isThere(image) ||
    stripes.some(
      (stripe) =>
        holds(stripe, image) &&
        stripe.members.filter((member) => !isThere(member)).length <= stripe.parity.filter(isThere).length,
    )
  );
}
