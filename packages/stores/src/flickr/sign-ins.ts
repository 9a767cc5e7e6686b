import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { FfsError } from '@ffs/core';
import { userFolder } from '@ffs/core/disk';
import { codeOf, reasonOf } from '../contract/failures.ts';
import type { Environment } from '../network/connection.ts';
import { isObject, parseObject } from '../network/json.ts';
import { isUserId } from './address.ts';
import type { FlickrSignIn } from './signer.ts';

/** The second name of each is the one that the first FFS read, misspelling included. */
const VARIABLES = {
  apiKey: ['FFS_FLICKR_API_KEY', 'FFS_FLICKR_APP_CONSUMER_KEY'],
  apiSecret: ['FFS_FLICKR_API_SECRET', 'FFS_FLICKR_APP_CONSUMER_SECRET'],
  token: ['FFS_FLICKR_TOKEN', 'FFS_FLICKR_ACCESS_TOKEN'],
  tokenSecret: ['FFS_FLICKR_TOKEN_SECRET', 'FFS_FLICKR_ACCES_TOKEN_SECRET', 'FFS_FLICKR_ACCESS_TOKEN_SECRET'],
};

type Field = keyof typeof VARIABLES;

export function fromEnvironment(env: Environment, field: Field): string | undefined {
  return VARIABLES[field].map((name) => env[name]).find(Boolean);
}

function environmentSignIn(env: Environment): FlickrSignIn | undefined {
  if (!fromEnvironment(env, 'token') && !fromEnvironment(env, 'tokenSecret')) return undefined;
  const needed = (field: Field) => {
    const value = fromEnvironment(env, field);
    if (value) return value;
    throw new FfsError(
      'usage',
      `The Flickr sign-in in the environment is incomplete. Set ${VARIABLES[field][0]}.`,
    );
  };
  const userId = env.FFS_FLICKR_USER || undefined;
  if (userId && !isUserId(userId)) {
    throw new FfsError(
      'usage',
      "FFS_FLICKR_USER must be the account's id, such as 12345678@N01, or be left unset.",
    );
  }
  return {
    apiKey: needed('apiKey'),
    apiSecret: needed('apiSecret'),
    token: needed('token'),
    tokenSecret: needed('tokenSecret'),
    userId,
    flickrUrl: env.FFS_FLICKR_URL || undefined,
  };
}

function isSignIn(value: unknown): value is FlickrSignIn {
  return isObject(value) && Object.keys(VARIABLES).every((field) => typeof value[field] === 'string');
}

/** The file holds `{ signIns }`, the current one first. */
export function signInFile(env: Environment): string {
  return join(userFolder('config', env), 'flickr.json');
}

export async function savedSignIns(env: Environment): Promise<FlickrSignIn[]> {
  const path = signInFile(env);
  const bytes = await readFile(path).catch((cause) => {
    if (codeOf(cause) === 'ENOENT') return undefined;
    throw new FfsError('usage', `Cannot read the Flickr sign-in (${reasonOf(cause)}).`, { cause });
  });
  if (!bytes) return [];
  if ((await stat(path)).mode & 0o077) {
    throw new FfsError('usage', `Other users can read the Flickr sign-in. Run \`chmod 600\` on ${path}.`);
  }
  const signIns = parseObject(bytes)?.signIns;
  if (Array.isArray(signIns) && signIns.every(isSignIn)) return signIns;
  throw new FfsError('usage', `${path} is damaged.`, { next: 'sign-out' });
}

/** The environment's sign-in comes before the saved ones. `FFS_FLICKR_URL` rules out those made elsewhere. */
export async function findSignIn(
  env: Environment,
  wanted: (signIn: FlickrSignIn) => boolean,
): Promise<FlickrSignIn | undefined> {
  const given = environmentSignIn(env);
  if (given && wanted(given)) return given;
  const url = env.FFS_FLICKR_URL;
  return (await savedSignIns(env)).find((signIn) => (!url || signIn.flickrUrl === url) && wanted(signIn));
}
