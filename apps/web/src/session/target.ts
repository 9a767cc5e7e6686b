import { shareNeedsPassword } from '@ffs/core';
import { type PublicSource, parseLink, relayInfo, siteSource } from '@ffs/stores/browser';
import { formatAddress } from '../format.ts';
import { preferences } from '../preferences.ts';
import type { Source } from '../worker/types.ts';
import { isFlickr, sourceOf } from './link.ts';

/** What the visitor is about to open. */
export interface Target {
  source: Source;
  /** Names the store, to people and to password managers. */
  label: string;
  share?: { token: string; needsPassword: boolean };
  /** How an outsider reaches the store, and where the app is published: the makings of a share link. */
  publicSource?: PublicSource;
  appUrl?: string;
  /** Whether the link names another store than this site's own. */
  foreign?: boolean;
  /** Set for a store that takes a new volume. */
  fresh?: { public: boolean };
}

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
  const fresh = empty && traits.writable ? { public: traits.public } : undefined;
  return {
    source: { kind: 'relay', origin, token: pass.token, ticket: keptTicket(token, ticket) },
    label: formatAddress(address),
    publicSource,
    appUrl,
    fresh,
  };
}

/** Asks again whether a `fresh` store has no volume. */
export async function isStillEmpty({ source }: Target): Promise<boolean> {
  return source.kind === 'relay' && (await relayTarget(source.token))?.fresh !== undefined;
}

/** From the link, the site's settings or the last visit. Undefined if the visitor has to be asked. */
export async function findTarget(): Promise<Target | undefined> {
  const token = tokenIn(location.href);
  if (token) return relayTarget(token);

  const site = location.protocol === 'file:' ? undefined : await siteSource(new URL('.', location.href).href);
  const remembered = site || location.hash ? undefined : preferences.get().lastStore;
  const link = parseLink(remembered ?? location.href);
  const source = sourceOf(link, site);
  if (!source || (isFlickr(source.address) && !source.apiKey)) return undefined;
  return {
    source: { kind: 'public', ...source },
    label: source.address,
    share: link.share ? { token: link.share, needsPassword: shareNeedsPassword(link.share) } : undefined,
    publicSource: source,
    foreign: site !== undefined && site.address !== source.address,
  };
}
