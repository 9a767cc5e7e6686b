import type { FormatVersion } from '../api/volume.ts';
import { FfsError } from '../errors.ts';
import type { ImageEntry } from '../images/image-entry.ts';
import type { Environment } from './environment.ts';
import type { State } from './state.ts';

/** The read feature that makes a state format 2. Merges keep it, and format 1 programs refuse it. */
const FORMAT_2 = 'format 2';

interface Featured {
  readFeatures: string[];
}

export function formatOf({ readFeatures }: Featured): FormatVersion {
  return readFeatures.includes(FORMAT_2) ? 2 : 1;
}

export function featuresOf(format: FormatVersion): string[] {
  return format === 2 ? [FORMAT_2] : [];
}

/** For slots and notes, which are stored without a state: format 2 from the first step of an upgrade on. */
export function formatOfKeys({ catalog, keyring }: Environment): FormatVersion {
  return catalog.own(keyring).some(({ format }) => format === 2) ? 2 : 1;
}

export const isFormat1Commit = ({ kind, format }: ImageEntry) => kind === 'commit' && format !== 2;

/** Whether a listing of the index alone could miss a commit of this volume. */
export function needsFullListings(state: State): boolean {
  return state.upgradedAt !== undefined || state.map.some(isFormat1Commit);
}

/** Whether one of these heads is of format 1, and came after the others had stopped looking for such. */
export function hasLateHead(heads: { state: State }[]): boolean {
  const later = heads.filter(({ state }) => formatOf(state) === 2);
  return (
    later.length > 0 && later.length < heads.length && !later.some(({ state }) => needsFullListings(state))
  );
}

/** Throws if reading `what` takes a later FFS. */
export function requireKnownFeatures({ readFeatures }: Featured, what: string): void {
  const unknown = readFeatures.filter((feature) => feature !== FORMAT_2);
  if (unknown.length === 0) return;
  const message = `${what} uses features that this version of FFS lacks (${unknown}). Upgrade FFS.`;
  throw new FfsError('newer-format', message);
}
