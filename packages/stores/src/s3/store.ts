import { type ByteRange, throwIfCancelled } from '@ffs/core';
import { missingImage } from '../contract/failures.ts';
import type { Credentials, HostStore } from '../contract/host-store.ts';
import { refuseIndexImage } from '../contract/index-access.ts';
import { NETWORK_TRAITS } from '../contract/traits.ts';
import { type FolderPage, twoFolderListing } from '../contract/two-folders.ts';
import { collect, NO_BYTES } from '../http/download.ts';
import { INDEX_PREFIX, isImagePath, pathFor } from '../names/image-names.ts';
import { type IdleTimeout, idleTimeout } from '../timing/idle-timeout.ts';
import { s3Code, s3Failure, s3Status } from './failures.ts';
import { HiddenVersions, type VersionPage } from './versions.ts';

/** The requests of S3, as this runtime makes them. Names are below the store's prefix. See `s3Failure` for errors. */
export interface BucketClient {
  address: string;
  list(folder: string, token: string | undefined, timeout: IdleTimeout): Promise<FolderPage>;
  /** Tells when a lifecycle rule will delete it, if the reply can be seen to say. */
  put(name: string, png: Uint8Array, timeout: IdleTimeout): Promise<number | undefined>;
  get(
    name: string,
    range: ByteRange | undefined,
    timeout: IdleTimeout,
  ): Promise<{ status?: number; body: AsyncIterable<Uint8Array> }>;
  /** Tells whether it left a marker over hidden versions, if the reply can be seen to say. */
  delete(name: string, timeout: IdleTimeout, versionId?: string): Promise<boolean | undefined>;
  versions(start: string, timeout: IdleTimeout): Promise<VersionPage>;
  /** The host's time. */
  clock(): number;
  credentials(): Promise<Credentials>;
  publicSource: NonNullable<HostStore['publicSource']>;
}

export async function callBucket<T>(
  address: string,
  signal: AbortSignal | undefined,
  send: (timeout: IdleTimeout) => Promise<T>,
): Promise<T> {
  throwIfCancelled(signal);
  const timeout = idleTimeout(signal);
  try {
    return await send(timeout);
  } catch (error) {
    throwIfCancelled(signal);
    throw s3Failure(address, timeout.signal.reason ?? error);
  } finally {
    timeout.end();
  }
}

/** Images as the objects directly under one prefix of a bucket, and in its index folder. */
export function bucketStore(client: BucketClient, isPublic = true): HostStore {
  const { address } = client;
  const remove = (name: string, versionId?: string) =>
    callBucket(address, undefined, (timeout) =>
      client.delete(name, timeout, versionId).catch((error) => {
        if (!['NoSuchKey', 'NoSuchVersion'].includes(s3Code(error))) throw error;
        return false;
      }),
    );
  const hidden = new HiddenVersions(address, {
    list: (start) => callBucket(address, undefined, (timeout) => client.versions(start, timeout)),
    delete: async ({ name, id }) => void (await remove(name, id)),
  });
  let isIndexListable = false;
  async function listFolder(folder: string, token?: string, signal?: AbortSignal) {
    const page = await callBucket(address, signal, (timeout) => client.list(folder, token, timeout));
    isIndexListable ||= folder === INDEX_PREFIX;
    return page;
  }
  return {
    address,
    traits: { ...NETWORK_TRAITS, choosesNames: true, hasClock: true, public: isPublic },

    async put(label, png, options = {}) {
      const name = pathFor(label, options.name);
      if (name.startsWith(INDEX_PREFIX) && !isIndexListable)
        await listFolder(INDEX_PREFIX, undefined, options.signal).catch(refuseIndexImage);
      const expires = await callBucket(address, options.signal, (timeout) => client.put(name, png, timeout));
      return {
        label,
        locator: name,
        name,
        time: client.clock(),
        size: png.length,
        ...(expires && { expires }),
      };
    },

    get: (locator, range, signal) =>
      callBucket(address, signal, async (timeout) => {
        if (!isImagePath(locator)) throw missingImage(address, locator);
        if (range && range.end <= range.start) return NO_BYTES;
        try {
          const { status, body } = await client.get(locator, range, timeout);
          return { bytes: await collect(address, body, timeout.touch), whole: status === 200 };
        } catch (error) {
          if (s3Status(error) === 416) return NO_BYTES;
          throw s3Code(error) === 'NoSuchKey' ? missingImage(address, locator) : error;
        }
      }),

    list: twoFolderListing(listFolder),

    async delete(locator) {
      if (isImagePath(locator)) await hidden.erase(locator, await remove(locator));
    },

    keepsDeleted: () => hidden.describe([INDEX_PREFIX, '']),
    space: async () => ({}),
    publicSource: client.publicSource,
    credentials: () => callBucket(address, undefined, client.credentials),
  };
}
