import { S3Client } from '@aws-sdk/client-s3';
import { parseKnownFiles } from '@smithy/core/config';
import { type BucketAddress, parseEndpoint } from '../address/parse.ts';
import type { Connection } from '../network/connection.ts';

const DEFAULT_REGION = 'us-east-1';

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

  // The notice is about later releases of the SDK, and users of this one can do nothing with it.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';
  const client = new S3Client({
    endpoint,
    region,
    profile: profileName,
    credentials: useKeys
      ? { accessKeyId, secretAccessKey, sessionToken: env.AWS_SESSION_TOKEN || undefined }
      : undefined,
    forcePathStyle: endpoint !== undefined,
    followRegionRedirects: true,
    requestHandler: agents,
    maxAttempts: 1,
    expectContinueHeader: false,
    // Many services that speak S3 refuse the newer checksums. Uploads carry an MD5.
    requestChecksumCalculation: 'WHEN_REQUIRED',
    responseChecksumValidation: 'WHEN_REQUIRED',
    // Without one, the SDK prints a warning of its own for each failed upload.
    logger: { debug() {}, info() {}, warn() {}, error() {} },
  });
  return { client, endpoint, ...learnFromAnswers(client, region) };
}

/** The host's time, and the bucket's true region: the SDK follows a redirect to it, which a browser cannot. */
function learnFromAnswers(client: S3Client, givenRegion: string) {
  let offset = 0;
  let region = givenRegion;
  client.middlewareStack.add(
    (next) => async (request) => {
      const result = await next(request);
      const { headers } = result.response as { headers: Record<string, string> };
      const date = Date.parse(headers.date);
      region = headers['x-amz-bucket-region'] || region;
      if (date) offset = date - Date.now();
      return result;
    },
    { step: 'deserialize', priority: 'low' },
  );
  return { clock: () => Date.now() + offset, region: () => region };
}
