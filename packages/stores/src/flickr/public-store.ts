import { FfsError, type StoreTraits } from '@ffs/core';
import type { HostStore, PublicSource } from '../contract/host-store.ts';
import { NETWORK_TRAITS, readOnlyMethods } from '../contract/traits.ts';
import { findUserId } from './account.ts';
import { parseFlickrAddress } from './address.ts';
import { type Api, type Get, visitorApi } from './api.ts';
import { type Budget, callBudget } from './budget.ts';
import { endpointsOf } from './endpoints.ts';
import { Photostream } from './photostream.ts';

export const FLICKR_TRAITS: StoreTraits = {
  ...NETWORK_TRAITS,
  public: true,
  maxImageBytes: 200_000_000,
  // An upload spends seconds being processed. With this many, others keep the line busy meanwhile.
  parallelUploads: 6,
  listingLagMs: 600_000,
  hasClock: true,
  // A commit at 8+1 costs about five calls, so a mount that never rests makes some 2,200 an hour.
  commitIntervalMs: 10_000,
  pollIntervalMs: 10_000,
};

export function withinBudget(api: Api, budget: Budget): Api {
  return async (method, parameters, signal) => {
    await budget(signal);
    return api(method, parameters, signal);
  };
}

/** Anybody's public photos, read as a visitor who is signed out. */
export async function openPublicStore(
  { address, apiKey, flickrUrl }: PublicSource,
  get: Get,
  onWait?: (message: string) => void,
): Promise<HostStore> {
  const { user } = parseFlickrAddress(address);
  if (!user) throw new FfsError('usage', 'Name the Flickr account, as in flickr:USER.');
  if (!apiKey)
    throw new FfsError('usage', "Reading from Flickr takes an API key. Ask the volume's owner for a link.");
  const endpoints = endpointsOf(flickrUrl);
  const api = withinBudget(visitorApi(get, endpoints.rest, apiKey), callBudget(onWait));
  const userId = await findUserId(api, user);
  const photos = new Photostream({ userId, isOwner: false, api, get, endpoints });
  const source = { address: `flickr:${userId}`, apiKey, flickrUrl };
  return {
    address: source.address,
    traits: { ...FLICKR_TRAITS, writable: false },
    ...readOnlyMethods(source.address),
    list: photos.list,
    get: photos.get,
    publicSource: async () => source,
  };
}
