import { ABOUT_PAIRING, accessTo, isHiddenFromVisitors, sealAccess } from '@ffs/client';
import { FfsError, pairingNeedsRecoveryKey } from '@ffs/core';
import { buildLink, requireOpenToBrowsers } from '@ffs/stores';
import type { CommonOptions } from '../frame/command.ts';
import { withVolume } from '../frame/session.ts';
import { withStore } from '../frame/store.ts';

/** The link that lets a browser write to a store. It holds this machine's credentials, sealed. */
export async function pairingLink(appUrl: string, address: string, options: CommonOptions): Promise<string> {
  // Before the password is asked for.
  await withStore(address, options, {}, async (store) =>
    (store.traits.members ?? [store.address]).forEach(requireOpenToBrowsers),
  );
  return withVolume(address, options, { readOnly: true }, async ({ volume, whole, secret, store, out }) => {
    const { password = '' } = secret;
    if (store.traits.partOfPool !== undefined) {
      const message = `${store.address} is only a part of the pool ${store.traits.partOfPool}.`;
      throw new FfsError('usage', message, { next: 'open-pool' });
    }
    const access = await accessTo(whole.found.follower.store.host);
    const pairing = await sealAccess(whole.found.device.platform, volume, password, access);
    const source = isHiddenFromVisitors(store, volume) ? undefined : await store.publicSource?.();
    for (const line of ABOUT_PAIRING) out.note(line);
    if (!source && pairingNeedsRecoveryKey(pairing))
      out.warn('This link was made with the recovery key, so only that opens it. Give the password instead.');
    if (Object.values(access.credentials).some((values) => values.AWS_SESSION_TOKEN))
      out.warn('These AWS credentials are temporary, and the pairing ends when they do.');
    const { apiKey, flickrUrl } = source ?? {};
    return buildLink({ appUrl, store: source?.address ?? access.address, apiKey, flickrUrl, pairing });
  });
}
