import type { Store } from '@ffs/core';
import { openStore as openAnyStore } from '@ffs/stores';
import type { StoreOptions } from './store-options.ts';

export { nodePlatform } from '@ffs/core/node';

export type { Drive, GetOptions, PutOptions, TransferReport } from './drive.ts';
export { type CreateDriveOptions, createDrive, type DriveOptions, openDrive } from './open-drive.ts';
export type { StoreOptions };

/**
 * Opens a folder, `flickr:`, `s3://…`, `rclone:…` or a published `https://…` site. Passing failures are
 * retried. Call `store.close?.()` when done.
 */
export const openStore: (address: string, options?: StoreOptions) => Promise<Store> = openAnyStore;
