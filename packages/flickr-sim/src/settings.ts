/** The switches. The defaults are a Flickr with no delay, no limit and no fault. */
export const DEFAULT_SETTINGS = {
  /** Added to every request. */
  latencyMs: 0,
  /** Added to every upload, after its body has arrived. */
  uploadDelayMs: 0,
  /** The line that all transfers in one direction share, in Mbit/s. 0 is unlimited. */
  downMbit: 0,
  upMbit: 0,
  /** How long uploads and deletions take to show in listings, and how much longer in search. */
  listingLagMs: 0,
  searchLagMs: 0,
  /** How long the ticket of an asynchronous upload stays pending. */
  ticketDelayMs: 0,
  /** How far Flickr's clock is ahead of this machine's. */
  clockOffsetMs: 0,
  /** How far an OAuth timestamp may be from Flickr's clock. */
  timestampWindowMs: 1_800_000,
  /** Calls that one API key may make in a window before it gets 429. 0 is unlimited. */
  apiLimit: 0,
  apiWindowMs: 3_600_000,
  /** Originals that the CDN serves in a window before it answers 429. 0 is unlimited. */
  cdnLimit: 0,
  cdnWindowMs: 60_000,
  maxPhotoBytes: 209_715_200,
  /** Whether the CDN answers `Range` with 206. */
  range: false,
  /** Whether a page on another origin may read the reply to an upload. */
  uploadCors: false,
  /** Whether the CDN changes a byte of every original. */
  alterOriginals: false,
  /** Whether URLs that were already known keep working once an account is free. */
  keepKnownUrls: false,
  /** What the URL of a deleted photo, or an outdated URL, gives. */
  gone: '404' as '404' | '403' | '410' | 'placeholder' | 'served',
  /** When photostreams show uploads that are not typed as photographs: `asked` for, asked for by their `owner`, or `never`. */
  listOthers: 'always' as 'always' | 'asked' | 'owner' | 'never',
  /** Whether an owner's listing shows photos that are not marked safe without `safe_search`. */
  listUnsafe: true,
  /** The order of photos that were uploaded in the same second. */
  ties: 'shuffled' as 'shuffled' | 'newest' | 'oldest',
  /** How counts and sizes are typed in JSON. */
  numbers: 'mixed' as 'mixed' | 'strings' | 'numbers',
};

export type Settings = typeof DEFAULT_SETTINGS;

export const SETTING_CHOICES: Record<string, string[]> = {
  gone: ['404', '403', '410', 'placeholder', 'served'],
  listOthers: ['always', 'asked', 'owner', 'never'],
  ties: ['shuffled', 'newest', 'oldest'],
  numbers: ['mixed', 'strings', 'numbers'],
};

/** A request to the simulator itself, not to the Flickr it plays, makes no sense. */
export class BadControl extends Error {}

export function checkChoice<T extends string>(name: string, value: unknown, choices: readonly T[]): T {
  const choice = choices.find((each) => each === value);
  if (choice === undefined) throw new BadControl(`${name} must be one of ${choices.join(', ')}.`);
  return choice;
}

export function checkNumber(name: string, value: unknown, least = 0): number {
  if (typeof value === 'number' && Number.isFinite(value) && value >= least) return value;
  throw new BadControl(`${name} must be a number${Number.isFinite(least) ? `, ${least} or more` : ''}.`);
}

/** Throws unless every entry is a known switch with a fitting value. Undefined values are left out. */
export function checkSettings(input: object): Partial<Settings> {
  const entries = Object.entries(input).filter(([, value]) => value !== undefined);
  for (const [name, value] of entries) {
    const kind = typeof DEFAULT_SETTINGS[checkChoice('A setting', name, SETTING_NAMES)];
    if (kind === 'string') checkChoice(name, value, SETTING_CHOICES[name]);
    else if (kind === 'number') checkNumber(name, value, name === 'clockOffsetMs' ? -Infinity : 0);
    else if (typeof value !== 'boolean') throw new BadControl(`${name} must be true or false.`);
  }
  return Object.fromEntries(entries);
}

export const SETTING_NAMES = Object.keys(DEFAULT_SETTINGS) as (keyof Settings)[];
