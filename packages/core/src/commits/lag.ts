import { FfsError } from '../errors.ts';
import { SECOND } from '../time.ts';

/** The pauses between listings while the store's may still be catching up. */
export const LAG_PAUSES_MS = [1, 2, 4, 8, 15].map((seconds) => seconds * SECOND);

export function lagging(): FfsError {
  return new FfsError(
    'unreachable',
    "The store does not list the volume's latest changes. Its listings can lag, so try again in a few minutes. " +
      'If this lasts, the store has been rolled back.',
  );
}
