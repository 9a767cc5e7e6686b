import { isMac } from './message.ts';

export const LARGEST_WRITE = 1024 * 1024;

/** The version of the protocol that is spoken here is 7.MINOR. */
const MINOR = isMac ? 19 : 38;
const [ASYNC_READ, BIG_WRITES, PARALLEL_DIROPS, MAX_PAGES] = [1 << 0, 1 << 5, 1 << 18, 1 << 22];
/** Listings bring their entries' attributes for as long as the program looks at those. */
const READDIRPLUS_AUTO = (1 << 13) | (1 << 14);
/** The mount clears set-id bits itself, which spares a `getxattr` before every write. */
const HANDLE_KILLPRIV_V2 = 1 << 28;
/** Unless these are asked for, the layout of a rename depends on the version of macFUSE. */
const MAC_RENAME_FLAGS = (1 << 25) | (1 << 26);

const WANTED =
  ASYNC_READ |
  BIG_WRITES |
  (isMac ? MAC_RENAME_FLAGS : PARALLEL_DIROPS | MAX_PAGES | READDIRPLUS_AUTO | HANDLE_KILLPRIV_V2);

/** The words that answer the kernel's first message, which offers a version and features. */
export function greeting(minor: number, readahead: number, features: number): number[] {
  const words = [7, Math.min(minor, MINOR), readahead, features & WANTED, 0, LARGEST_WRITE];
  return isMac ? words : [...words, 0, LARGEST_WRITE / 4096, ...new Array(8).fill(0)];
}
