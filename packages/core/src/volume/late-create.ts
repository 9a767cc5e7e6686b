import { partNotLoaded } from '../errors.ts';
import type * as create from './create.ts';

/** Makes an empty volume, beside any others in the store. Throws `EEXIST` if the password already opens one. */
export const createVolume: typeof create.createVolume = async (...args) =>
  (await import('./create.ts').catch(partNotLoaded)).createVolume(...args);
