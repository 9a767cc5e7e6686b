import { createHash } from 'node:crypto';
import { userFolder } from '@ffs/core/disk';

/** Settings, saved names and sign-ins. */
export const configDirectory = (): string => userFolder('config');

/** Sealed marks and journals. */
export const stateDirectory = (): string => userFolder('state');

/** For what may be deleted at any time. It may be the same folder. */
export const cacheDirectory = (): string => userFolder('cache');

/** A file name that stands for a store's address, or any other text, without showing it. */
export function opaqueName(text: string): string {
  return createHash('sha256').update(`ffs local name\0${text}`).digest('hex').slice(0, 32);
}
