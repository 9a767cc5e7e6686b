import { resolve } from 'node:path';
import { parseAddress } from './address.ts';
import type { Environment } from './connection.ts';
import { openFolderStore } from './folder/store.ts';
import type { HostStore } from './host.ts';
import { withRetries } from './retry.ts';
import { uploadPace } from './throttle.ts';

export interface StoreOptions {
  create?: boolean;
  env?: Environment;
  proxy?: string;
  uploadBytesPerSecond?: number;
  onWait?: (message: string) => void;
}

export function absoluteAddress(text: string): string {
  return parseAddress(text).kind === 'folder' ? resolve(text) : text;
}

export async function openStore(text: string, options: StoreOptions = {}): Promise<HostStore> {
  const pace = options.uploadBytesPerSecond ? uploadPace(options.uploadBytesPerSecond) : undefined;
  return withRetries(await openFolderStore(text, { create: options.create, pace }), options);
}
