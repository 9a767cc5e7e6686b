import { shareNeedsPassword } from '@ffs/core';
import { parseLink, relayInfo, siteSource } from '@ffs/stores/browser';
import { formatAddress } from '../format.ts';
import { preferences } from '../preferences.ts';
import { isFlickr, sourceOf } from './link.ts';
import { keptPairing, pairedTarget } from './pairings.ts';
import type { Target } from './target.ts';

/** The daemon's ticket is kept for the tab under its link's token, so that the link reloads after a restart. */
const ticketKey = (token: string) => `ffs-ticket ${token}`;
const tokenIn = (link: string) => new URLSearchParams(new URL(link).hash.slice(1)).get('token');

function keptTicket(token: string, ticket?: string): string | undefined {
  try {
    if (ticket) sessionStorage.setItem(ticketKey(token), ticket);
    return sessionStorage.getItem(ticketKey(token)) ?? undefined;
  } catch {
    return ticket;
  }
}

/** Whether both links are of `ffs serve` on one store, so that a tab can go from one to the other and stay open. */
export async function isSameRelay(oldLink: string, newLink: string): Promise<boolean> {
  const [before, token] = [tokenIn(oldLink), tokenIn(newLink)];
  const ticket = before && keptTicket(before);
  if (!ticket || !token) return false;
  if (!keptTicket(token)) await relayTarget(token).catch(() => {});
  return keptTicket(token) === ticket;
}

async function relayTarget(token: string): Promise<Target | undefined> {
  // The token goes to the origin that served this page, whatever else the link says.
  const { origin } = location;
  const pass = { token, ticket: keptTicket(token) };
  const { store, appUrl, ticket } = await relayInfo(origin, pass);
  if (!store) return undefined;
  const { address, traits, empty, publicSource } = store;
  const isEmpty = async () => (await relayTarget(token))?.fresh !== undefined;
  const fresh = empty && traits.writable ? { public: traits.public, isEmpty } : undefined;
  return {
    source: { kind: 'relay', origin, token: pass.token, ticket: keptTicket(token, ticket) },
    label: formatAddress(address),
    publicSource,
    appUrl,
    fresh,
  };
}

/** From the link, the site's settings or the last visit. Undefined if the visitor has to be asked. */
export async function findTarget(): Promise<Target | undefined> {
  const token = tokenIn(location.href);
  if (token) return relayTarget(token);

  const site = location.protocol === 'file:' ? undefined : await siteSource(new URL('.', location.href).href);
  const last = parseLink(preferences.get().lastStore ?? location.href);
  const goesBack = !location.hash && (!site || keptPairing(last.store ?? ''));
  const link = goesBack ? last : parseLink(location.href);
  const source = sourceOf(link, site);
  const foreign = site !== undefined && site.address !== source?.address;
  const pairing = source && !link.share && (link.pairing ?? keptPairing(source.address));
  if (pairing) return { ...pairedTarget(source, pairing), foreign: foreign && !!link.pairing };
  if (!source || source.address.startsWith('s3:') || (isFlickr(source.address) && !source.apiKey))
    return undefined;
  return {
    source: { kind: 'public', ...source },
    label: source.address,
    share: link.share ? { token: link.share, needsPassword: shareNeedsPassword(link.share) } : undefined,
    publicSource: source,
    foreign,
  };
}
