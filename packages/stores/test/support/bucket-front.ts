import { request } from 'node:http';
import { AwsV4Signer } from 'aws4fetch';
import type { S3Server } from './seaweed.ts';
import { type LocalServer, startHttp } from './servers.ts';

const LONGEST_SKEW_MS = 900_000;

export interface Refusal {
  status: number;
  code: string;
  message?: string;
  headers?: Record<string, string>;
}

/** What real hosts do and SeaweedFS does not. A test may change them at any time. */
export interface BucketHabits {
  /** Requests that are signed for another region are refused: as Amazon does, or as MinIO does. */
  region?: { name: string; refusal: 'redirect' | 'malformed' };
  clockLeadMs?: number;
  /** The `x-amz-expiration` of an upload's reply, which a lifecycle rule adds. */
  expiration?: string;
  /** The class that listings give for every object. */
  storageClass?: string;
  refuse?(method: string, url: string): Refusal | undefined | false;
}

export interface BucketFront extends LocalServer {
  habits: BucketHabits;
  /** The code of each refusal so far. */
  refusals: string[];
}

/** Stands before the S3 server with these habits. It signs what it lets through anew, and checks no signature. */
export async function startBucketFront(s3: S3Server, habits: BucketHabits): Promise<BucketFront> {
  const refusals: string[] = [];
  const hostTime = () => Date.now() + (habits.clockLeadMs ?? 0);
  const shifted = (xml: string) =>
    xml.replace(/(?<=<LastModified>)[^<]+/g, (time) =>
      new Date(Date.parse(time) + (habits.clockLeadMs ?? 0)).toISOString(),
    );

  function refusalOf(authorization: string, date: string): Refusal | undefined {
    const { region } = habits;
    if (region && !authorization.includes(`/${region.name}/s3/`)) {
      return region.refusal === 'redirect'
        ? { status: 301, code: 'PermanentRedirect', headers: { 'x-amz-bucket-region': region.name } }
        : { status: 400, code: 'AuthorizationHeaderMalformed' };
    }
    const signedAt = Date.parse(date.replace(/(....)(..)(..)T(..)(..)/, '$1-$2-$3T$4:$5:'));
    if (Math.abs(signedAt - hostTime()) > LONGEST_SKEW_MS)
      return { status: 403, code: 'RequestTimeTooSkewed' };
    return undefined;
  }

  const front = await startHttp(async (incoming, response) => {
    const { url = '/', method = 'GET' } = incoming;
    const { authorization, host: _host, 'x-amz-date': date, ...headers } = incoming.headers;
    response.setHeader('Date', new Date(hostTime()).toUTCString());
    const refusal = habits.refuse?.(method, url) || (authorization && refusalOf(authorization, String(date)));
    if (refusal) {
      refusals.push(refusal.code);
      const region = habits.region?.refusal === 'malformed' ? `<Region>${habits.region.name}</Region>` : '';
      response.writeHead(refusal.status, { 'Content-Type': 'application/xml', ...refusal.headers });
      return void response.end(
        `<Error><Code>${refusal.code}</Code><Message>${refusal.message ?? ''}</Message>${region}</Error>`,
      );
    }
    if (authorization) {
      const {
        AWS_ACCESS_KEY_ID: accessKeyId,
        AWS_SECRET_ACCESS_KEY: secretAccessKey,
        AWS_REGION: region,
      } = s3.env;
      const own = Object.entries(headers).filter(([name]) => name.startsWith('x-amz-')) as [string, string][];
      const signing = {
        url: s3.endpoint + url,
        method,
        headers: own,
        accessKeyId,
        secretAccessKey,
        region,
        service: 's3',
      };
      Object.assign(headers, Object.fromEntries((await new AwsV4Signer(signing).sign()).headers));
    }
    const outgoing = request(s3.endpoint + url, { method, headers, agent: false }, async (reply) => {
      const { date: _date, 'content-length': length, connection: _connection, ...replied } = reply.headers;
      response.writeHead(reply.statusCode ?? 502, {
        ...replied,
        ...(method === 'PUT' && habits.expiration && { 'x-amz-expiration': habits.expiration }),
        ...(length && !habits.storageClass && { 'content-length': length }),
      });
      if (!url.includes('prefix=')) return void reply.pipe(response);
      // The times keep their length.
      const xml = Buffer.concat(await reply.toArray())
        .toString()
        .replace(/(?<=<StorageClass>)\w+/g, (name) => habits.storageClass ?? name);
      response.end(habits.clockLeadMs ? shifted(xml).replaceAll('.000Z', 'Z') : xml);
    });
    incoming.pipe(outgoing.on('error', () => response.destroy()));
  });
  return { ...front, habits, refusals };
}
