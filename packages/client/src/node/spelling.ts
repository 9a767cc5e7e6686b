import { realpath } from 'node:fs/promises';
import { isAbsolute, posix } from 'node:path';
import { formatBucket, parseAddress } from '@ffs/stores/portable';

/** One spelling for all the addresses that an open store may have for one place. */
export async function canonicalAddress(address: string): Promise<string> {
  if (isAbsolute(address)) return realpath(address).catch(() => address);
  if (address.startsWith('flickr:')) return address.replace(/^flickr:as:/, 'flickr:');
  if (address.startsWith('rclone:')) {
    return address.replace(/[^:]+$/, (path) => posix.normalize(path).replace(/^\.\/?$|(?<=.)\/$/, ''));
  }
  const where = address.startsWith('s3:') ? parseAddress(address) : undefined;
  return where?.kind === 's3' ? formatBucket({ ...where, region: undefined, profile: undefined }) : address;
}
