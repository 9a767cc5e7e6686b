import { FfsError } from '@ffs/core';
import { parseAddress } from '../address/parse.ts';
import type { HostStore, PublicSource } from '../contract/host-store.ts';
import type { Transport } from '../http/download.ts';
import { resolveWebAddress } from '../http/open.ts';
import { parsePool } from '../pool/definition.ts';
import { memberRetryOptions, type RetryOptions, retrier, withRetries } from '../timing/retry.ts';

/** What differs between Node and browsers. */
export interface PublicAccess {
  transport: Transport;
  openFlickr(source: PublicSource): Promise<HostStore>;
}

/** A site may name a pool whose members are sites. Deeper nesting means that sites name each other. */
const MAX_HOPS = 3;

/** Opens a store as an outsider. Whatever the address says, no credentials, files or programs are used. */
export async function openAsOutsider(
  source: PublicSource,
  access: PublicAccess,
  options: RetryOptions,
  hops = 0,
): Promise<HostStore> {
  if (hops > MAX_HOPS)
    throw new FfsError('unreachable', `The settings of ${source.address} lead in a circle.`);
  const where = parseAddress(source.address);
  const retry = retrier(options);
  switch (where.kind) {
    case 'flickr':
      return withRetries(await retry(() => access.openFlickr(source)), options);
    case 'http': {
      const found = await retry(() => resolveWebAddress(access.transport, where));
      return 'redirect' in found
        ? openAsOutsider(found.redirect, access, options, hops + 1)
        : withRetries(found, options);
    }
    case 'pool': {
      if (hops > 1) throw new FfsError('usage', 'A pool cannot be a member of a pool.');
      const { name, members } = parsePool(source.address);
      const { poolOf } = await import('../pool/store.ts');
      const open = (address: string) =>
        openAsOutsider({ ...source, address }, access, memberRetryOptions(options), 2);
      return poolOf(
        name,
        members.map(({ address }) => ({ address, open: () => open(address) })),
        options,
      );
    }
    default:
      throw new FfsError('usage', `${source.address} is not public.`, { next: 'serve-store' });
  }
}
