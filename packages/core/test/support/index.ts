import type { Platform } from '../../src/api/platform.ts';
import { mac } from '../../src/crypto/sealing.ts';
import { nodePlatform } from '../../src/platform/node.ts';

export { thaw } from './frozen.ts';
export { MemoryJournal, MemoryLocalState } from './memory-local.ts';
export { MemoryStore } from './memory-store.ts';
export { Random } from './random.ts';

/** Skips Argon2, so its volumes open only with itself or with their recovery key. */
export const testPlatform: Platform = {
  ...nodePlatform,
  stretch: async (password, salt) => mac(salt, password),
};
