/** Fixed by the format's version, so that no store can choose a cheaper or an absurd cost. */
export const ARGON2 = { memoryKib: 256 * 1024, passes: 3, lanes: 1, keyBytes: 32 };
export const KEY_BYTES = 32;
export const NONCE_BYTES = 12;
export const TAG_BYTES = 16;
