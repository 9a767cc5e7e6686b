import { createVolume } from '@ffs/core';
import { testPlatform } from '@ffs/core/testing';
import { openStore } from '@ffs/stores';

/** Makes a volume without the slow key derivation, so that only the recovery key returned opens it. */
export async function createKeyedVolume(address: string, env = process.env): Promise<string> {
  const store = await openStore(address, { create: true, env });
  const volume = await createVolume(store, 'unused', { platform: testPlatform });
  const key = volume.keys?.recoveryKey() ?? '';
  await volume.close();
  await store.close?.();
  return key;
}
