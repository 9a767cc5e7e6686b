import type { FormatVersion } from '../api/volume.ts';
import { FfsError } from '../errors.ts';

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

/** Throws if reading `what` takes a later FFS. */
export function requireKnownFeatures({ readFeatures }: Featured, what: string): void {
  const unknown = readFeatures.filter((feature) => feature !== FORMAT_2);
  if (unknown.length === 0) return;
  const message = `${what} uses features that this version of FFS lacks (${unknown}). Upgrade FFS.`;
  throw new FfsError('newer-format', message);
}
