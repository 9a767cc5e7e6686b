import { FfsError } from '@ffs/core';
import type { HostStore, PublicSource } from '../contract/host-store.ts';
import type { Connection, Environment } from '../network/connection.ts';
import { parseFlickrAddress } from './address.ts';
import { nodeLine } from './node-http.ts';
import { openOwnerStore } from './owner-store.ts';
import { openPublicStore } from './public-store.ts';
import { Session } from './session.ts';
import { findSignIn, fromEnvironment } from './sign-ins.ts';
import type { FlickrSignIn } from './signer.ts';

export interface FlickrOptions {
  /** Upload photos that only the owner can see, which rules out the web app on a static host. */
  private?: boolean;
  /** For reading as a visitor: what a link or a published site gave. */
  apiKey?: string;
  flickrUrl?: string;
  /** Used in place of this machine's sign-in. */
  signIn?: FlickrSignIn;
}

/** The sign-in that makes this address writable, if this machine has one. */
async function findFlickrSignIn(address: string, env: Environment): Promise<FlickrSignIn | undefined> {
  const { user, asOwner } = parseFlickrAddress(address);
  if (!asOwner) return undefined;
  if (!user) return findSignIn(env, () => true);
  const named = await findSignIn(env, ({ userId, username }) => user === userId || user === username);
  return named ?? findSignIn(env, ({ userId }) => userId === undefined);
}

/** This machine's API key goes only to the Flickr that it is for, whatever a link says. */
async function visitorSource(
  address: string,
  env: Environment,
  options: FlickrOptions,
): Promise<PublicSource> {
  const ownUrl = env.FFS_FLICKR_URL || undefined;
  const flickrUrl = options.flickrUrl ?? ownUrl;
  const apiKey = options.apiKey ?? (flickrUrl === ownUrl ? fromEnvironment(env, 'apiKey') : undefined);
  if (apiKey) return { address, apiKey, flickrUrl };
  const signIn = await findSignIn(env, (each) => !flickrUrl || each.flickrUrl === flickrUrl);
  if (signIn) return { address, apiKey: signIn.apiKey, flickrUrl: signIn.flickrUrl };
  throw new FfsError('usage', 'Reading from Flickr takes an API key, from FFS_FLICKR_API_KEY or a sign-in.', {
    next: 'sign-in',
  });
}

/** Opens `flickr:` and `flickr:as:USER` as their owner, and any other account as a visitor. */
export async function openFlickrStore(
  address: string,
  connection: Connection,
  options: FlickrOptions = {},
): Promise<HostStore> {
  const { env, onWait } = connection;
  const line = nodeLine(connection);
  const { user, asOwner } = parseFlickrAddress(address);
  const signIn = asOwner ? (options.signIn ?? (await findFlickrSignIn(address, env))) : undefined;
  if (signIn && (options.flickrUrl ?? signIn.flickrUrl) === signIn.flickrUrl) {
    const userId = await new Session(signIn, line).userId();
    if (!user || user === userId || user === signIn.username) {
      const isPrivate = options.private || env.FFS_FLICKR_PRIVATE === '1';
      return openOwnerStore({ ...signIn, userId }, line, isPrivate);
    }
  }
  if (!user) throw new FfsError('usage', 'This machine is not signed in to Flickr.', { next: 'sign-in' });
  return openPublicStore(await visitorSource(address, env, options), line.get, onWait);
}
