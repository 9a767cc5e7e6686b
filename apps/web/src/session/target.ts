import type { Link, PublicSource } from '@ffs/stores/browser';
import type { Source } from '../worker/types.ts';

export type PairingLink = Link & { store: string };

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
  fresh?: { public: boolean; isEmpty(): Promise<boolean> };
  /** Set if this browser has the store's keys, sealed. */
  pairingLink?: PairingLink;
}
