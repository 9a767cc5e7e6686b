import { createHash } from 'node:crypto';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';

function xdgDirectory(variable: string, fallback: string): string {
  const value = process.env[variable];
  // The XDG specification says to ignore relative paths.
  return join(value && isAbsolute(value) ? value : join(homedir(), fallback), 'ffs');
}

/** Settings, saved names and sign-ins. */
export const configDirectory = (): string => xdgDirectory('XDG_CONFIG_HOME', '.config');

/** Sealed marks and journals. */
export const stateDirectory = (): string => xdgDirectory('XDG_STATE_HOME', '.local/state');

/** What may be deleted at any time. */
export const cacheDirectory = (): string => xdgDirectory('XDG_CACHE_HOME', '.cache');

/** A file name that stands for a store's address, or any other text, without showing it. */
export function opaqueName(text: string): string {
  return createHash('sha256').update(`ffs local name\0${text}`).digest('hex').slice(0, 32);
}
