import { createHash } from 'node:crypto';
import {
  CreateBucketCommand,
  DeleteObjectCommand,
  GetObjectCommand,
  ListObjectsV2Command,
  ListObjectVersionsCommand,
  PutObjectCommand,
} from '@aws-sdk/client-s3';
import { type BucketAddress, bucketRoot, formatBucket } from '../address/parse.ts';
import { expiryWarning, notABucket } from '../contract/failures.ts';
import type { HostStore } from '../contract/host-store.ts';
import { isListable, publicBucket } from '../http/bucket.ts';
import { archiveMark } from '../http/bucket-listing.ts';
import { rangeHeader } from '../http/download.ts';
import { INDEX_PREFIX, imageAt, isImagePath, isTestName } from '../names/image-names.ts';
import type { Connection } from '../network/connection.ts';
import { uploadBody } from '../network/upload-body.ts';
import { connectToS3 } from './client.ts';
import { s3Code, s3Status } from './failures.ts';
import { type BucketClient, bucketStore, callBucket } from './store.ts';

/** A bucket through Amazon's SDK, which knows every way in which a machine may be signed in. */
export async function openS3Store(
  where: BucketAddress,
  connection: Connection,
  create = false,
): Promise<HostStore> {
  const {
    client: sdk,
    endpoint,
    region,
    clock,
    corrected,
    hasAnswered,
  } = await connectToS3(where, connection);
  const address = formatBucket({ ...where, endpoint });
  const { bucket: Bucket, prefix } = where;

  const look = (abortSignal: AbortSignal) =>
    corrected(() =>
      sdk.send(new ListObjectsV2Command({ Bucket, Prefix: prefix, Delimiter: '/', MaxKeys: 1 }), {
        abortSignal,
      }),
    );

  /** Learns the region from a small request. Whether that is allowed does not matter. */
  async function findRegion(abortSignal: AbortSignal): Promise<void> {
    if (hasAnswered()) return;
    await look(abortSignal).catch((error) => {
      if (s3Status(error) !== 403) throw error;
    });
  }

  let hasToldOfExpiry = false;
  const client: BucketClient = {
    address,
    clock,

    async list(folder, ContinuationToken, { signal: abortSignal }) {
      const answer = await corrected(() =>
        sdk.send(
          new ListObjectsV2Command({ Bucket, Prefix: prefix + folder, Delimiter: '/', ContinuationToken }),
          { abortSignal },
        ),
      );
      const { Contents = [], CommonPrefixes = [], IsTruncated, NextContinuationToken } = answer;
      // The SDK takes any page for an empty listing, such as that of a host's console.
      if ((IsTruncated ?? answer.Name) === undefined || (IsTruncated && !NextContinuationToken))
        throw notABucket(address);
      return {
        images: Contents.map(({ Key = '', LastModified, Size, StorageClass }) => ({
          ...imageAt(Key.slice(prefix.length), LastModified?.getTime() ?? 0, Size),
          ...archiveMark(StorageClass),
        })).filter(({ name }) => isImagePath(name)),
        time: clock(),
        showsIndex: CommonPrefixes.some(({ Prefix }) => Prefix === prefix + INDEX_PREFIX),
        next: IsTruncated ? NextContinuationToken : undefined,
      };
    },

    async put(name, png, timeout) {
      // A host that refuses an upload early may close the connection before its reason is read.
      await findRegion(timeout.signal);
      const command = () =>
        new PutObjectCommand({
          Bucket,
          Key: prefix + name,
          Body: uploadBody([png], connection.pace, timeout),
          ContentLength: png.length,
          ContentType: 'image/png',
          ContentMD5: createHash('md5').update(png).digest('base64'),
        });
      const { Expiration = '' } = await corrected(() => sdk.send(command(), { abortSignal: timeout.signal }));
      const expires = Date.parse(/expiry-date="([^"]+)"/.exec(Expiration)?.[1] ?? '') || undefined;
      // A rule may be added at any time, so every writer hears of it. The doctor has it in its report.
      if (expires && !hasToldOfExpiry && !isTestName(name.replace(/\.png$/, ''))) {
        hasToldOfExpiry = true;
        connection.onWarning?.(expiryWarning(address, expires));
      }
      return expires;
    },

    async get(name, range, { signal: abortSignal }) {
      const command = new GetObjectCommand({
        Bucket,
        Key: prefix + name,
        Range: range && rangeHeader(range),
      });
      const { Body, $metadata } = await corrected(() => sdk.send(command, { abortSignal }));
      return { status: $metadata.httpStatusCode, body: Body as AsyncIterable<Uint8Array> };
    },

    async delete(name, { signal: abortSignal }, VersionId) {
      const command = new DeleteObjectCommand({ Bucket, Key: prefix + name, VersionId });
      const answer = await corrected(() => sdk.send(command, { abortSignal }));
      return answer.DeleteMarker ?? answer.VersionId !== undefined;
    },

    async versions(start, { signal: abortSignal }) {
      const command = new ListObjectVersionsCommand({ Bucket, Prefix: prefix + start, Delimiter: '/' });
      const {
        Versions = [],
        DeleteMarkers = [],
        IsTruncated = false,
      } = await corrected(() => sdk.send(command, { abortSignal }));
      const versions = [...Versions, ...DeleteMarkers].map(
        ({ Key = '', VersionId = 'null', IsLatest }, index) => ({
          name: Key.slice(prefix.length),
          id: VersionId,
          isLatest: IsLatest === true,
          isMarker: index >= Versions.length,
        }),
      );
      return { versions, isTruncated: IsTruncated };
    },

    async publicSource() {
      await callBucket(address, undefined, ({ signal }) => findRegion(signal));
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
      await look(abortSignal).catch(async (error) => {
        if (s3Code(error) !== 'NoSuchBucket') throw error;
        await corrected(() => sdk.send(new CreateBucketCommand({ Bucket }), { abortSignal }));
      });
    });
  }
  // Only a new store is worth a request to learn that it is private.
  return bucketStore(client, !create || (await client.publicSource()) !== undefined);
}
