import { FfsError } from '@ffs/core';
import type { Credentials } from '../contract/host-store.ts';
import type { FlickrOptions } from '../flickr/node.ts';
import type { Connection, NetworkOptions } from '../network/connection.ts';
import { parseProxy } from '../network/proxy.ts';
import type { RetryOptions } from '../timing/retry.ts';
import { uploadPace } from '../timing/throttle.ts';

export interface StoreOptions extends NetworkOptions, Omit<RetryOptions, 'onWait'> {
  /** Make the folder or bucket if there is none. */
  create?: boolean;
  uploadBytesPerSecond?: number;
  flickr?: FlickrOptions;
  /** Variables for single members of a pool, by address. They come before `env`. */
  memberCredentials?: Record<string, Credentials>;
}

/** The validated options. All members of a pool share them, and so one upload limit. */
export interface Setup extends Omit<Connection, 'agents'> {
  create?: boolean;
  flickr?: FlickrOptions;
  retries: RetryOptions;
}

export function setUp(options: StoreOptions): Setup {
  const { create, flickr, onWait, onSlowDown, uploadBytesPerSecond, env = process.env } = options;
  const patienceMs = env.FFS_RETRY_SECONDS ? Number(env.FFS_RETRY_SECONDS) * 1000 : options.patienceMs;
  if (patienceMs !== undefined && !(patienceMs >= 0 && patienceMs <= 86_400_000)) {
    throw new FfsError('usage', 'FFS_RETRY_SECONDS must be a number of seconds from 0 to 86400.');
  }
  return {
    create,
    env,
    flickr,
    onWait,
    onWarning: options.onWarning ?? onWait,
    proxy: parseProxy(options.proxy ?? env.FFS_PROXY),
    pace: uploadBytesPerSecond ? uploadPace(uploadBytesPerSecond) : undefined,
    retries: { onWait, onSlowDown, patienceMs },
  };
}
