import type { ErrorCode, ListPage, NextStep, Standing, StoreTraits } from '@ffs/core';
import type { PublicSource } from '../contract/host-store.ts';
import type { PoolDefinition } from '../pool/definition.ts';

/** Where the relay's routes are, below its origin. Every one wants `Authorization: Bearer TOKEN`. */
export const API_PATH = '/api';

/** Set on an image's bytes when they are the entire file. */
export const WHOLE_HEADER = 'ffs-whole';

/** Set on the refusal of a token: the random name of the daemon's present run. */
export const RUN_HEADER = 'ffs-run';

export async function tokenOfRun(ticket: string, run: string): Promise<string> {
  const utf8 = (text: string) => new TextEncoder().encode(text);
  const key = await crypto.subtle.importKey('raw', utf8(ticket), { name: 'HMAC', hash: 'SHA-256' }, false, [
    'sign',
  ]);
  const mac = new Uint8Array(await crypto.subtle.sign('HMAC', key, utf8(run)));
  return btoa(String.fromCharCode(...mac))
    .replaceAll('+', '-')
    .replaceAll('/', '_')
    .replace('=', '');
}

export interface RelayInfo {
  /** With `tokenOfRun`, it gives the token of every later run for this store on this port. */
  ticket?: string;
  /** Absent when the daemon only serves the app. */
  store?: {
    address: string;
    traits: StoreTraits;
    /** Whether it holds no image of any volume. */
    empty: boolean;
    /** Absent when no outsider can reach the store. */
    publicSource?: PublicSource;
  };
  /** Where the app is published, if the settings say. */
  appUrl?: string;
}

export interface MountSummary {
  mountPoint: string;
  store: string;
  pendingBytes: number;
  /** Why the last upload failed, until one succeeds. */
  failure?: string;
}

/** One volume on the daemon's machine. It names files, so it is given only for the id of a volume. */
export interface MachineStanding {
  mounts: (Standing & { mountPoint: string })[];
  folders: (Standing & { folder: string; path: string; checkedAt: number; mayHideEdits?: true })[];
  /** What mounts that have ended left in their journals. */
  leftBytes: number;
}

export interface StoreDescription {
  address: string;
  traits: StoreTraits;
  canProve: boolean;
  /** Present for a pool. */
  definition?: PoolDefinition;
}

/** Pages are pulled one by one, so a reader who stops early costs the host no further call. */
export type ListingStep = { page: ListPage; cursor: string } | { page?: undefined };

/** The body of every reply that is not a success. */
export interface Failure {
  code: ErrorCode;
  message: string;
  next?: NextStep;
  retryable: boolean;
  rateLimited: boolean;
}
