import { FfsError } from '@ffs/core';
import type { BucketAddress } from '../address/parse.ts';

export type Method = 'GET' | 'PUT' | 'DELETE';
export type Action = 'ListBucket' | 'GetObject' | 'PutObject' | 'DeleteObject';

function inLines(rule: object): string {
  return JSON.stringify(rule, null, 2).replace(/\[\s+"[^{}]*?\n\s*\]/g, (list) =>
    list.replace(/,\n\s*/g, ', ').replace(/\n\s*/g, ''),
  );
}

/** The rule follows the message after an empty line. */
function withRule(code: 'unreachable' | 'restricted', message: string, rule: string): FfsError {
  return new FfsError(code, `${message}\n\n${rule}`, { next: 'add-rule' });
}

/** A page from a disk has no origin that a rule could name. */
export function corsRule(origin = ''): string {
  const rule = {
    AllowedOrigins: [origin.startsWith('http') ? origin : '*'],
    AllowedMethods: ['GET', 'PUT', 'DELETE'],
    AllowedHeaders: ['*'],
    MaxAgeSeconds: 3600,
  };
  return inLines([rule]);
}

export function corsRuleMissing({ bucket }: BucketAddress, method: Method, origin: string): FfsError {
  // A browser hides any reply without a CORS header, and some hosts put none on their errors.
  const other = method === 'GET' ? ' If it is there already, check the name, the region and the keys.' : '';
  const message = `${bucket} allows this site no ${method} request. Add the CORS rule below in the bucket's settings.${other}`;
  return withRule('unreachable', message, corsRule(origin));
}

export function permissionMissing({ bucket, prefix }: BucketAddress, action: Action): FfsError {
  const allow = (actions: Action[], resource: string) => ({
    Effect: 'Allow',
    Action: actions.map((name) => `s3:${name}`),
    Resource: `arn:aws:s3:::${resource}`,
  });
  const Statement = [
    allow(['ListBucket'], bucket),
    allow(['GetObject', 'PutObject', 'DeleteObject'], `${bucket}/${prefix}*`),
  ];
  const message = `These keys lack s3:${action} in ${bucket}. Make keys that may read and write there, or give their user the policy below.`;
  return withRule('restricted', message, inLines({ Version: '2012-10-17', Statement }));
}
