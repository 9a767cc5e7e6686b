import { createHash } from 'node:crypto';
import {
  CreateBucketCommand,
  DeleteObjectCommand,
  GetObjectCommand,
  ListObjectsV2Command,
  PutObjectCommand,
} from '@aws-sdk/client-s3';
import { type BucketAddress, bucketRoot, formatBucket } from '../address/parse.ts';
import type { HostStore } from '../contract/host-store.ts';
import { isListable, publicBucket } from '../http/bucket.ts';
import { rangeHeader } from '../http/download.ts';
import { INDEX_PREFIX, imageAt, isImagePath } from '../names/image-names.ts';
import type { Connection } from '../network/connection.ts';
import { uploadBody } from '../network/upload-body.ts';
import { connectToS3 } from './client.ts';
import { s3Code } from './failures.ts';
import { type BucketClient, bucketStore, callBucket } from './store.ts';

/** A bucket through Amazon's SDK, which knows every way in which a machine may be signed in. */
export async function openS3Store(
  where: BucketAddress,
  connection: Connection,
  create = false,
): Promise<HostStore> {
  const { client: sdk, endpoint, region, clock } = await connectToS3(where, connection);
  const address = formatBucket({ ...where, endpoint });
  const { bucket: Bucket, prefix } = where;

  const client: BucketClient = {
    address,
    clock,

    async list(folder, ContinuationToken, { signal: abortSignal }) {
      const answer = await sdk.send(
        new ListObjectsV2Command({ Bucket, Prefix: prefix + folder, Delimiter: '/', ContinuationToken }),
        { abortSignal },
      );
      const { Contents = [], CommonPrefixes = [], IsTruncated, NextContinuationToken } = answer;
      return {
        images: Contents.map(({ Key = '', LastModified, Size }) =>
          imageAt(Key.slice(prefix.length), LastModified?.getTime() ?? 0, Size),
        ).filter(({ name }) => isImagePath(name)),
        time: clock(),
        showsIndex: CommonPrefixes.some(({ Prefix }) => Prefix === prefix + INDEX_PREFIX),
        next: IsTruncated ? NextContinuationToken : undefined,
      };
    },

    async put(name, png, timeout) {
      const command = new PutObjectCommand({
        Bucket,
        Key: prefix + name,
        Body: uploadBody([png], connection.pace, timeout),
        ContentLength: png.length,
        ContentType: 'image/png',
        ContentMD5: createHash('md5').update(png).digest('base64'),
      });
      await sdk.send(command, { abortSignal: timeout.signal });
    },

    async get(name, range, { signal: abortSignal }) {
      const command = new GetObjectCommand({
        Bucket,
        Key: prefix + name,
        Range: range && rangeHeader(range),
      });
      const { Body, $metadata } = await sdk.send(command, { abortSignal });
      return { status: $metadata.httpStatusCode, body: Body as AsyncIterable<Uint8Array> };
    },

    async delete(name, { signal: abortSignal }) {
      await sdk.send(new DeleteObjectCommand({ Bucket, Key: prefix + name }), { abortSignal });
    },

    async publicSource() {
      const { nodeTransport } = await import('../http/node-transport.ts');
      const root = bucketRoot({ ...where, endpoint, region: region() });
      const signedOut = publicBucket(nodeTransport(connection.agents), root, prefix);
      return (await isListable(signedOut)) ? { address: signedOut.address } : undefined;
    },

    async credentials() {
      const { accessKeyId, secretAccessKey, sessionToken = '' } = await sdk.config.credentials();
      return {
        AWS_ACCESS_KEY_ID: accessKeyId,
        AWS_SECRET_ACCESS_KEY: secretAccessKey,
        AWS_SESSION_TOKEN: sessionToken,
        AWS_REGION: region(),
      };
    },
  };

  if (create) {
    await callBucket(address, undefined, async ({ signal: abortSignal }) => {
      const look = new ListObjectsV2Command({ Bucket, Prefix: prefix, Delimiter: '/', MaxKeys: 1 });
      await sdk.send(look, { abortSignal }).catch(async (error) => {
        if (s3Code(error) !== 'NoSuchBucket') throw error;
        await sdk.send(new CreateBucketCommand({ Bucket }), { abortSignal });
      });
    });
  }
  // Only a new store is worth a request to learn that it is private.
  return bucketStore(client, !create || (await client.publicSource()) !== undefined);
}
