import type { Media } from '@ffs/core';

/** Where added photos go, in a folder for each month. */
export const PHOTOS_FOLDER = 'Photos';

/** The volume counts earlier and later times for the first and last of these months. */
const [EARLIEST, LATEST] = [Date.UTC(1800, 0), Date.UTC(2200, 0) - 1];

type Dated = Media & { taken: number };

/** A time whose reading in UTC is what the camera's clock showed. */
export const clockOf = ({ taken, utcOffset = 0 }: Dated) =>
  new Date(Math.min(Math.max(taken + utcOffset * 60_000, EARLIEST), LATEST));

/** Such as `2024-06`. */
export const monthOf = (media: Dated) => clockOf(media).toISOString().slice(0, 7);
