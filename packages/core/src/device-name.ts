import { isWellFormed } from './byte-names.ts';
import { FfsError } from './errors.ts';
import { utf8Length } from './paths.ts';

export const MAX_DEVICE_NAME_BYTES = 64;

// It becomes part of file names on any system. No Unicode property is used, since those differ between runtimes.
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it refuses
const UNFIT = /[\0-\x1f\x7f-\x9f/\\()<>:"|?*\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]|^ | $/;

export function isDeviceName(name: string): boolean {
  return name !== '' && !UNFIT.test(name) && isWellFormed(name) && utf8Length(name) <= MAX_DEVICE_NAME_BYTES;
}

/** Throws unless it is a valid name, or empty for none. */
export function checkDeviceName(name: string): void {
  if (name === '' || isDeviceName(name)) return;
  throw new FfsError(
    'usage',
    `A device's name has at most ${MAX_DEVICE_NAME_BYTES} bytes, no space at either end, no control character, ` +
      'and none of / \\ ( ) < > : " | ? *. Choose another.',
  );
}
