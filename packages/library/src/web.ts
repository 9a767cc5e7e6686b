import type { Store } from '@ffs/core';
import { openPublicStore as openAnyPublicStore } from '@ffs/stores/browser';

export { webPlatform } from '@ffs/core/web';

/** Opens `flickr:USER` (with an API key), a published site or a public bucket, for reading. */
export const openPublicStore: (
  source: { address: string; apiKey?: string },
  options?: { onWait?: (message: string) => void },
) => Promise<Store> = openAnyPublicStore;
