// The stores that a browser writes to by itself. They are apart from `browser.ts`, so that only writers load them.
import { FfsError, isLabel, type Store } from '@ffs/core';
import { parseAddress } from './address/parse.ts';
import type { HostStore } from './contract/host-store.ts';
import { tellingOfIndex } from './contract/index-access.ts';
import { refusingIndexFolder } from './contract/whole-store.ts';
import { browserLine } from './flickr/browser-line.ts';
import { signInOf } from './flickr/credentials.ts';
import { openOwnerStore } from './flickr/owner-store.ts';
import { INDEX_PREFIX } from './names/image-names.ts';
import { requireOpenToBrowsers, type StoreAccess } from './open/access.ts';
import { parsePool } from './pool/definition.ts';
import { openBucketInBrowser, tryEveryRequest } from './s3/browser.ts';
import { memberRetryOptions, type RetryOptions, withRetries } from './timing/retry.ts';

export { pickedFolderStore } from './picked-files/folder.ts';

/** The one file of a classic volume that has a fixed name. */
const CLASSIC_TABLE = 'i';

async function openSingle(
  address: string,
  access: StoreAccess,
  { onWait }: RetryOptions,
): Promise<HostStore> {
  const credentials = access.credentials[address];
  if (!credentials)
    throw new FfsError('restricted', `This device has no keys for ${address}. Pair it again.`);
  requireOpenToBrowsers(address);
  const where = parseAddress(address);
  if (where.kind === 's3') return tellingOfIndex(openBucketInBrowser(where, credentials));
  return openOwnerStore(signInOf(credentials), browserLine(onWait), credentials.FFS_FLICKR_PRIVATE === '1');
}

/** Opens a bucket, a Flickr account or a pool of these for writing, with retries. */
export async function openDirectStore(access: StoreAccess, options: RetryOptions = {}): Promise<HostStore> {
  const open = async (address: string, retries: RetryOptions) =>
    refusingIndexFolder(withRetries(await openSingle(address, access, retries), retries));
  if (parseAddress(access.address).kind !== 'pool') return open(access.address, options);
  const { name, members } = parsePool(access.address);
  const { poolOf } = await import('./pool/store.ts');
  const retries = memberRetryOptions(options);
  const sources = members.map((member) => ({ ...member, open: () => open(member.address, retries) }));
  return poolOf(name, sources, options);
}

/** Throws, with the rule to add, if a bucket lacks a CORS rule for this site or its keys lack a permission. */
export async function checkBuckets(access: StoreAccess): Promise<void> {
  for (const address of Object.keys(access.credentials))
    if (parseAddress(address).kind === 's3') await tryEveryRequest(await openSingle(address, access, {}));
}

/** Whether a bucket or folder shows no sign of any volume. A making that was cut short may leave one index image. */
export async function holdsNoVolume(store: Store): Promise<boolean> {
  const signs = new Set<string>();
  for (const indexOnly of [true, false]) {
    for await (const { images } of store.list({ indexOnly })) {
      for (const { label, name } of images) if (isLabel(label) || name === CLASSIC_TABLE) signs.add(name);
      if (signs.size > 1 || [...signs].some((name) => !name.startsWith(INDEX_PREFIX))) return false;
    }
  }
  return true;
}
