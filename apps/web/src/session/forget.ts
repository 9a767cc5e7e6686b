import { parseLink } from '@ffs/stores/browser';
import { prefer, preferences } from '../preferences.ts';
import { keptPairing, keyOf } from './pairings.ts';

function storedNames(): string[] {
  try {
    return Object.keys(localStorage);
  } catch {
    return [];
  }
}

/**
 * Drops every pairing, since one store's keys may be kept under several addresses: its own, a public one and a
 * pool's. Loading the page afresh ends the worker that holds them.
 */
export function forgetPairings(appUrl: string): void {
  if (keptPairing(parseLink(preferences.get().lastStore ?? '').store ?? '')) prefer({ lastStore: undefined });
  for (const name of storedNames()) if (name.startsWith(keyOf(''))) localStorage.removeItem(name);
  history.replaceState(null, '', appUrl);
  location.reload();
}
