import { FfsError } from '@ffs/core';

export interface FlickrAddress {
  /** An account's id, its name in a photostream's URL, or its username. Absent for the current sign-in. */
  user?: string;
  /** Whether it asks for the owner's view, as `flickr:` and `flickr:as:USER` do. */
  asOwner: boolean;
}

const PHOTOSTREAM = /^https?:\/\/[^/]+\/(?:photos|people)\/([^/?#]+)/i;

export function parseFlickrAddress(text: string): FlickrAddress {
  const rest = text.replace(/^flickr:/, '');
  if (rest === '') return { asOwner: true };
  if (/^as:./.test(rest)) return { user: rest.slice('as:'.length), asOwner: true };
  if (!/^https?:/i.test(rest)) return { user: rest, asOwner: false };
  const user = PHOTOSTREAM.exec(rest)?.[1].replace(/%40/g, '@');
  if (user) return { user, asOwner: false };
  throw new FfsError(
    'usage',
    'A photostream looks like https://www.flickr.com/photos/USER/, or flickr:USER.',
  );
}

export function isUserId(text: string): boolean {
  return /^\d+@N\d+$/.test(text);
}
