import { S3Client } from '@aws-sdk/client-s3';
import { parseKnownFiles } from '@smithy/core/config';
import { type BucketAddress, parseEndpoint } from '../address/parse.ts';
import type { Connection } from '../network/connection.ts';
import { s3Status, wantedRegion } from './failures.ts';

const DEFAULT_REGION = 'us-east-1';
/** A region becomes part of a host's name, so it may not hold a dot or a slash. */
const REGION_NAME = /^[a-z\d][a-z\d-]{0,40}$/i;
/** One for the region, and one for the clock. */
const MOST_CORRECTIONS = 2;
const NOTABLE_SKEW_MS = 60_000;

/** Settings come from the address, then the environment, then the AWS profile. */
export async function connectToS3(address: BucketAddress, { env, agents }: Connection) {
  const profileName = address.profile ?? env.AWS_PROFILE;
  const profile = (await parseKnownFiles({}))[profileName ?? 'default'] ?? {};
  const givenEndpoint =
    address.endpoint || env.AWS_ENDPOINT_URL_S3 || env.AWS_ENDPOINT_URL || profile.endpoint_url;
  const endpoint = givenEndpoint ? parseEndpoint(givenEndpoint) : undefined;
  const region =
    address.region || env.AWS_REGION || env.AWS_DEFAULT_REGION || profile.region || DEFAULT_REGION;
  const { AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey } = env;
  // A profile that this machine lacks gives way to keys, such as those that a pool brought along.
  const useKeys = accessKeyId && secretAccessKey && !(address.profile && Object.keys(profile).length > 0);

  let signingRegion = region;
  // The notice is about later releases of the SDK, and users of this one can do nothing with it.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';
  const client = new S3Client({
    endpoint,
    region: async () => signingRegion,
    profile: profileName,
    credentials: useKeys
      ? { accessKeyId, secretAccessKey, sessionToken: env.AWS_SESSION_TOKEN || undefined }
      : undefined,
    forcePathStyle: endpoint !== undefined,
    requestHandler: agents,
    maxAttempts: 1,
    expectContinueHeader: false,
    // Many services that speak S3 refuse the newer checksums. Uploads carry an MD5.
    requestChecksumCalculation: 'WHEN_REQUIRED',
    responseChecksumValidation: 'WHEN_REQUIRED',
    // Without one, the SDK prints a warning of its own for each failed upload.
    logger: { debug() {}, info() {}, warn() {}, error() {} },
  });
  const learnt = learnFromAnswers(client);

  /**
   * Repeats a request that was refused for its region or its time, with what the refusal tells. The SDK's own
   * redirect would resend a spent body, and forget the region. No address in a reply is ever followed.
   */
  async function corrected<T>(request: () => Promise<T>): Promise<T> {
    for (let corrections = 0; ; corrections++) {
      const [usedRegion, usedOffset] = [signingRegion, client.config.systemClockOffset];
      try {
        return await request();
      } catch (error) {
        const wanted = wantedRegion(error) ?? '';
        const isMisplaced = REGION_NAME.test(wanted) && wanted !== usedRegion;
        const isMistimed =
          Math.abs(client.config.systemClockOffset - usedOffset) > NOTABLE_SKEW_MS &&
          [400, 403].includes(s3Status(error) ?? 0);
        if (isMisplaced) signingRegion = wanted;
        if (!(isMisplaced || isMistimed) || corrections === MOST_CORRECTIONS) throw error;
      }
    }
  }

  return {
    client,
    endpoint,
    corrected,
    /** The host's time. */
    clock: () => Date.now() + learnt.offset,
    /** The bucket's true region, once the host has answered. A browser cannot find that out. */
    region: () => learnt.region ?? signingRegion,
    hasAnswered: () => learnt.hasAnswered,
  };
}

function learnFromAnswers(client: S3Client) {
  const learnt = { offset: 0, region: undefined as string | undefined, hasAnswered: false };
  client.middlewareStack.add(
    (next) => async (request) => {
      const result = await next(request);
      const { headers } = result.response as { headers: Record<string, string> };
      const [date, region = ''] = [Date.parse(headers.date), headers['x-amz-bucket-region']];
      if (REGION_NAME.test(region)) learnt.region = region;
      if (date) learnt.offset = date - Date.now();
      learnt.hasAnswered = true;
      return result;
    },
    { step: 'deserialize', priority: 'low' },
  );
  return learnt;
}
