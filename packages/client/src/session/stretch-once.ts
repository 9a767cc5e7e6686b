import type { Platform } from '@ffs/core';

/** Derives each key once, since a volume that is found in one member is unlocked again in its pool. */
export function stretchingOnce(platform: Platform): Platform {
  const keys = new Map<string, Uint8Array>();
  return {
    ...platform,
    async stretch(password, salt) {
      const id = `${salt} ${await platform.sha256(password)}`;
      const key = keys.get(id) ?? (await platform.stretch(password, salt));
      keys.set(id, key);
      return Uint8Array.from(key);
    },
  };
}
