import type { UnlockOptions } from '../api/options.ts';
import type { Fetched, Store, StoredImage } from '../api/store.ts';
import { ignore } from '../async.ts';
import { KIB, MIB, toHex } from '../bytes.ts';
import { compareText } from '../collections.ts';
import { damage, FfsError, hasCode } from '../errors.ts';
import {
  type Cipher,
  classicSampleBytes,
  listedBytes,
  mayBeClassic,
  openImage,
  type Plaintext,
  type Unopened,
} from './image.ts';
import { type Inode, MAX_RECORD_BYTES, parseTable, startsLikeTable } from './records.ts';

/** The table's file name, in stores that have names. */
export const TABLE_NAME = 'i';
/** Enough of an image to hold its random salt. */
export const HEAD = { start: 0, end: 4 * KIB };

/** Every classic image has the same password, so this many that stay shut mean a wrong one. */
const MAX_LOCKED = 4;
/** How much to spend on other pictures that the listing could not tell from classic images. */
const MAX_FOREIGN = 100;
const MAX_FOREIGN_BYTES = 256 * MIB;
const MAX_TABLE_IMAGE_BYTES = MAX_RECORD_BYTES + MIB;

export interface Site extends Cipher {
  store: Store;
  warn: NonNullable<UnlockOptions['onWarning']>;
}

type Searched = Cipher & { store: Pick<Store, 'get'> };

export interface Table {
  image: StoredImage;
  /** The time inside the image. */
  time: number;
  /** Tells this table from any other with the same name. */
  mark: string;
  inodes: Inode[];
}

export interface Search {
  table?: Table;
  /** Whether any image opened, which proves the password. */
  opened: boolean;
  /** Classic images that did not open, and listed images that the store no longer has. */
  locked: StoredImage[];
  gone: StoredImage[];
  /** Why something that started like a table was not one. */
  malformed?: unknown;
  /** Whether the limit on other pictures ended the search. */
  gaveUp: boolean;
}

/** Photo ids are numbers, and so are the file names that the original program chooses. */
export function isImageId(name: string): boolean {
  return /^\d+$/.test(name);
}

export async function markOf({ platform }: Cipher, png: Uint8Array): Promise<string> {
  return toHex(await platform.sha256(png.subarray(0, HEAD.end)));
}

async function tableFrom(
  site: Searched,
  image: StoredImage,
  png: Uint8Array,
  plain: Plaintext,
): Promise<Table> {
  return { image, time: plain.time, mark: await markOf(site, png), inodes: parseTable(plain.data) };
}

/** Fetches the whole image only if its head could be a table's, unless the host ignores ranges. */
async function inspect(
  site: Searched,
  image: StoredImage,
): Promise<{ png: Uint8Array; plain: Plaintext | Unopened }> {
  const head = await site.store.get(image.locator, HEAD);
  const bytes = classicSampleBytes(head.bytes);
  if (bytes === undefined || bytes > MAX_TABLE_IMAGE_BYTES) return { png: head.bytes, plain: 'foreign' };
  const isWhole = head.whole || head.bytes.length < HEAD.end;
  const png = isWhole ? head.bytes : (await site.store.get(image.locator)).bytes;
  return { png, plain: await openImage(site, png) };
}

export async function readNamedTable(site: Searched, image: StoredImage): Promise<Table | Unopened> {
  const { png, plain } = await inspect(site, image);
  return typeof plain === 'string' ? plain : tableFrom(site, image, png, plain);
}

/** Hosts give whole seconds. Within one, a higher id is only a hint of being later. */
function newestFirst(a: StoredImage, b: StoredImage): number {
  return b.time - a.time || b.name.length - a.name.length || compareText(b.name, a.name);
}

function isCandidate(image: StoredImage): boolean {
  return mayBeClassic(image) && listedBytes(image) <= MAX_TABLE_IMAGE_BYTES;
}

/** Looks back for the newest table that opens. A download that fails is thrown, never passed over. */
export async function searchNewest(
  site: Searched,
  images: StoredImage[],
  exhaustive: boolean,
): Promise<Search> {
  const search: Search = { opened: false, locked: [], gone: [], gaveUp: false };
  const foreign = { count: 0, bytes: 0 };
  let knownData = new Set<string>();
  for (const image of images.filter(isCandidate).sort(newestFirst)) {
    if (search.table && image.time < search.table.image.time) break;
    if (knownData.has(image.name)) continue;
    if (!search.opened) {
      search.gaveUp = !exhaustive && (foreign.count >= MAX_FOREIGN || foreign.bytes >= MAX_FOREIGN_BYTES);
      if (search.gaveUp || search.locked.length >= MAX_LOCKED) break;
    }
    const found = await inspect(site, image).catch((error) => {
      if (!hasCode(error, 'image-missing')) throw error;
    });
    if (!found) search.gone.push(image);
    else if (found.plain === 'locked') search.locked.push(image);
    else if (found.plain === 'foreign') {
      foreign.count++;
      foreign.bytes += found.png.length;
    } else {
      search.opened = true;
      if (!startsLikeTable(found.plain.data) || found.plain.time <= (search.table?.time ?? -Infinity))
        continue;
      try {
        search.table = await tableFrom(site, image, found.png, found.plain);
        knownData = new Set(search.table.inodes.flatMap((inode) => inode.images));
      } catch (error) {
        // It may be a file that starts with "ind", left by a writer that died.
        search.malformed ??= error;
      }
    }
  }
  return search;
}

/** A table that does not open means a wrong password only if the images beside it do not open either. */
async function searchNamed(site: Searched, named: StoredImage, others: StoredImage[]): Promise<Search> {
  const table = await readNamedTable(site, named).catch((error) => {
    if (!hasCode(error, 'image-missing')) throw error;
    return undefined;
  });
  if (!table) return { opened: false, locked: [], gone: [named], gaveUp: false };
  if (typeof table !== 'string') return { table, opened: true, locked: [], gone: [], gaveUp: false };
  const smallest = others.filter(isCandidate).sort((a, b) => listedBytes(a) - listedBytes(b));
  const { opened } = await searchNewest(site, smallest.slice(0, MAX_LOCKED), false);
  return { opened, locked: [named], gone: [], gaveUp: false };
}

/** Searches a whole store. It finds no table only where nothing suggests that this password has one. */
export async function searchStore(
  site: Searched,
  listing: StoredImage[],
  exhaustive: boolean,
): Promise<Search> {
  const named = listing.find((image) => image.name === TABLE_NAME);
  const numbered = listing.filter((image) => isImageId(image.name));
  const search = await (named
    ? searchNamed(site, named, numbered)
    : searchNewest(site, numbered, exhaustive));
  if (search.table) return search;
  if (search.gone.length > 0) {
    const message = `The store lists image ${search.gone[0].name} but does not deliver it, and it may be the table of a classic volume. Try again in a few minutes.`;
    throw new FfsError('unreachable', message, { retryable: true });
  }
  if (!search.opened) return search;
  throw (
    search.malformed ??
    damage(
      'The password is right, but the inode table of this classic volume is missing or damaged. Restore it from a copy.',
    )
  );
}

/**
 * Fetches what a wrong password would, and then searches those bytes. A host could otherwise plant images under
 * guessed passwords, and tell from the requests whether one opened.
 */
export async function searchEvenly(site: Searched, listing: StoredImage[]): Promise<Search> {
  const fetched = new Map<string, Promise<Fetched>>();
  const get: Store['get'] = (locator, range) => {
    const key = `${range?.end} ${locator}`;
    const bytes = fetched.get(key) ?? site.store.get(locator, range);
    fetched.set(key, bytes);
    return bytes;
  };
  const wrong = toHex(site.platform.randomBytes(32));
  // A failed download is kept, and fails the real search if that needs the image.
  await searchStore({ ...site, store: { get }, password: wrong }, listing, false).catch(ignore);
  return searchStore({ ...site, store: { get } }, listing, false);
}
