import type { Credentials } from '../contract/host-store.ts';
import type { FlickrSignIn } from './signer.ts';

export function credentialsOf(signIn: FlickrSignIn, isPrivate: boolean): Credentials {
  return {
    FFS_FLICKR_API_KEY: signIn.apiKey,
    FFS_FLICKR_API_SECRET: signIn.apiSecret,
    FFS_FLICKR_TOKEN: signIn.token,
    FFS_FLICKR_TOKEN_SECRET: signIn.tokenSecret,
    FFS_FLICKR_USER: signIn.userId ?? '',
    FFS_FLICKR_URL: signIn.flickrUrl ?? '',
    FFS_FLICKR_PRIVATE: isPrivate ? '1' : '',
  };
}

export function signInOf(credentials: Credentials): FlickrSignIn & { userId: string } {
  return {
    apiKey: credentials.FFS_FLICKR_API_KEY,
    apiSecret: credentials.FFS_FLICKR_API_SECRET,
    token: credentials.FFS_FLICKR_TOKEN,
    tokenSecret: credentials.FFS_FLICKR_TOKEN_SECRET,
    userId: credentials.FFS_FLICKR_USER,
    flickrUrl: credentials.FFS_FLICKR_URL || undefined,
  };
}
