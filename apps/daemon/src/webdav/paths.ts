import { splitPath } from '@ffs/core';
import { BadRequestError } from './library.ts';

/** The names in the path of a URL, exactly as it was sent. A URL parser would make another path of `..` or `\`. */
export function namesOf(urlPath: string): string[] {
  if (!urlPath.startsWith('/') || /#|%2f/i.test(urlPath))
    throw new BadRequestError('A path starts with "/". A name cannot hold "/", and "#" is sent as %23.');
  let path: string;
  try {
    // Node reads each byte of a header as one character.
    path = decodeURIComponent(
      urlPath.split('?')[0].replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16)}`),
    );
  } catch {
    throw new BadRequestError('A name must be UTF-8, with "%" sent as %25.');
  }
  return splitPath(path);
}

export function urlPathOf(names: string[], isFolder = false): string {
  return ['', ...names.map(encodeURIComponent), ...(isFolder || names.length === 0 ? [''] : [])].join('/');
}
