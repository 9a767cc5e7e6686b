import { createHash } from 'node:crypto';
import {
  CreateBucketCommand,
  DeleteObjectCommand,
  GetObjectCommand,
  ListObjectsV2Command,
  PutObjectCommand,
} from '@aws-sdk/client-s3';
import { hasCode, throwIfCancelled } from '@ffs/core';
import { type BucketAddress, formatBucket } from '../address/parse.ts';
import { missingImage } from '../contract/failures.ts';
import type { HostStore } from '../contract/host-store.ts';
import { NETWORK_TRAITS } from '../contract/traits.ts';
import { twoFolderListing } from '../contract/two-folders.ts';
import { isListable, publicBucket } from '../http/bucket.ts';
import { collect, NO_BYTES, rangeHeader } from '../http/download.ts';
import { INDEX_PREFIX, imageAt, isImagePath, pathFor } from '../names/image-names.ts';
import type { Connection } from '../network/connection.ts';
import { uploadBody } from '../network/upload-body.ts';
import { type IdleTimeout, idleTimeout } from '../timing/idle-timeout.ts';
import { connectToS3 } from './client.ts';
import { s3Code, s3Failure, s3Status } from './failures.ts';

/** Images as the objects directly under one prefix of a bucket, and in its index folder. */
export async function openS3Store(
  where: BucketAddress,
  connection: Connection,
  create = false,
): Promise<HostStore> {
  const { client, endpoint, region, clock } = await connectToS3(where, connection);
  const address = formatBucket({ ...where, endpoint });
  const { bucket: Bucket, prefix } = where;

  async function call<T>(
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

  function listPage(folder: string, ContinuationToken?: string, signal?: AbortSignal, MaxKeys?: number) {
    const command = new ListObjectsV2Command({
      Bucket,
      Prefix: prefix + folder,
      Delimiter: '/',
      ContinuationToken,
      MaxKeys,
    });
    return call(signal, async ({ signal: abortSignal }) => {
      const answer = await client.send(command, { abortSignal });
      const { Contents = [], CommonPrefixes = [], IsTruncated, NextContinuationToken } = answer;
      return {
        images: Contents.map(({ Key = '', LastModified, Size }) =>
          imageAt(Key.slice(prefix.length), LastModified?.getTime() ?? 0, Size),
        ).filter(({ name }) => isImagePath(name)),
        time: clock(),
        showsIndex: CommonPrefixes.some(({ Prefix }) => Prefix === prefix + INDEX_PREFIX),
        next: IsTruncated ? NextContinuationToken : undefined,
      };
    });
  }

  async function publicSource() {
    const { nodeTransport } = await import('../http/node-transport.ts');
    const root = `${endpoint ?? `https://s3.${region}.amazonaws.com`}/${Bucket}/`;
    const signedOut = publicBucket(nodeTransport(connection.agents), root, prefix);
    return (await isListable(signedOut)) ? { address: signedOut.address } : undefined;
  }

  if (create) {
    await listPage('', undefined, undefined, 1).catch(async (error) => {
      if (!hasCode(error, 'unreachable') || s3Code(error.cause) !== 'NoSuchBucket') throw error;
      await call(undefined, ({ signal }) =>
        client.send(new CreateBucketCommand({ Bucket }), { abortSignal: signal }),
      );
    });
  }

  return {
    address,
    // Only a new store is worth a request to learn that it is private.
    traits: {
      ...NETWORK_TRAITS,
      choosesNames: true,
      hasClock: true,
      public: !create || (await publicSource()) !== undefined,
    },

    put: (label, png, options = {}) =>
      call(options.signal, async (timeout) => {
        const name = pathFor(label, options.name);
        const command = new PutObjectCommand({
          Bucket,
          Key: prefix + name,
          Body: uploadBody([png], connection.pace, timeout),
          ContentLength: png.length,
          ContentType: 'image/png',
          ContentMD5: createHash('md5').update(png).digest('base64'),
        });
        await client.send(command, { abortSignal: timeout.signal });
        return { label, locator: name, name, time: clock(), size: png.length };
      }),

    get: (locator, range, signal) =>
      call(signal, async (timeout) => {
        if (!isImagePath(locator)) throw missingImage(address, locator);
        if (range && range.end <= range.start) return NO_BYTES;
        const command = new GetObjectCommand({
          Bucket,
          Key: prefix + locator,
          Range: range && rangeHeader(range),
        });
        try {
          const { Body, $metadata } = await client.send(command, { abortSignal: timeout.signal });
          const bytes = await collect(address, Body as AsyncIterable<Uint8Array>, timeout.touch);
          return { bytes, whole: $metadata.httpStatusCode === 200 };
        } catch (error) {
          if (s3Status(error) === 416) return NO_BYTES;
          throw s3Code(error) === 'NoSuchKey' ? missingImage(address, locator) : error;
        }
      }),

    list: twoFolderListing(listPage),

    delete: (locator) =>
      call(undefined, async ({ signal: abortSignal }) => {
        if (!isImagePath(locator)) return;
        await client
          .send(new DeleteObjectCommand({ Bucket, Key: prefix + locator }), { abortSignal })
          .catch((error) => {
            if (s3Code(error) !== 'NoSuchKey') throw error;
          });
      }),

    space: async () => ({}),
    publicSource,

    credentials: () =>
      call(undefined, async () => {
        const { accessKeyId, secretAccessKey, sessionToken = '' } = await client.config.credentials();
        return {
          AWS_ACCESS_KEY_ID: accessKeyId,
          AWS_SECRET_ACCESS_KEY: secretAccessKey,
          AWS_SESSION_TOKEN: sessionToken,
          AWS_REGION: region,
        };
      }),
  };
}
