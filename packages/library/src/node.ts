import type { Store } from '@ffs/core';
import { openStore as openAnyStore } from '@ffs/stores';

export { nodePlatform } from '@ffs/core/node';

export interface StoreOptions {
  /** Make the store's folder if it does not exist. */
  create?: boolean;
  /** Where credentials are read from. `process.env` by default. */
  env?: Record<string, string | undefined>;
  /** An `http://` or `socks5h://` proxy. */
  proxy?: string;
  uploadBytesPerSecond?: number;
  /** Told why nothing is happening, such as a host's rate limit. */
  onWait?: (message: string) => void;
}

/**
 * Opens a folder, `flickr:`, `s3://…`, `rclone:…` or a published `https://…` site. Passing failures are
 * retried. Call `store.close?.()` when done.
 */
export const openStore: (address: string, options?: StoreOptions) => Promise<Store> = openAnyStore;
