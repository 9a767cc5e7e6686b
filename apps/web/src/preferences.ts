import { Observable } from './ui/observable.ts';

export type SortKey = 'name' | 'mtime' | 'size';

/** All that the app ever puts in the browser's storage. None of it is secret or comes from a volume. */
export interface Preferences {
  theme: 'system' | 'light' | 'dark';
  layout: 'list' | 'gallery';
  sortBy: SortKey;
  descending: boolean;
  /** 0 never locks. */
  idleMinutes: number;
  /** What versions and conflict copies call this browser. Empty for nothing. */
  deviceName: string;
  /** The link parameters of the store that was last entered on the start page. */
  lastStore?: string;
}

const KEY = 'ffs-preferences';
const DEFAULTS: Preferences = {
  theme: 'system',
  layout: 'list',
  sortBy: 'name',
  descending: false,
  idleMinutes: 15,
  deviceName: 'browser',
};

function load(): Preferences {
  try {
    return { ...DEFAULTS, ...JSON.parse(localStorage.getItem(KEY) ?? '{}') };
  } catch {
    return DEFAULTS;
  }
}

export const preferences = new Observable(load());

export function prefer(change: Partial<Preferences>): void {
  preferences.set({ ...preferences.get(), ...change });
  try {
    localStorage.setItem(KEY, JSON.stringify(preferences.get()));
  } catch {
    // Where storage is blocked, a choice lasts as long as the page.
  }
}
