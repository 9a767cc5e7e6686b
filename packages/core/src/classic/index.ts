import type { CreateOptions, OpenOptions, Unlocked, UnlockOptions } from '../api/options.ts';
import type { Store, StoredImage } from '../api/store.ts';
import type { Volume } from '../api/volume.ts';
import { ignore } from '../async.ts';
import { toHex, utf8 } from '../bytes.ts';
import { FfsError } from '../errors.ts';
import { Album } from './album.ts';
import { mayBeClassic, sealImage } from './image.ts';
import { encodeTable, ROOT } from './records.ts';
import {
  isImageId,
  markOf,
  type Search,
  type Site,
  searchEvenly,
  searchStore,
  TABLE_NAME,
  type Table,
} from './search.ts';
import { Session } from './session.ts';
import { ClassicVolume } from './volume.ts';

function siteOf(store: Store, password: string, { platform, onWarning }: UnlockOptions): Site {
  return { store, password, platform, warn: onWarning ?? ignore };
}

/** The format has no id, and a store holds one classic volume. */
async function volumeId({ platform, store }: Site): Promise<string> {
  return toHex(await platform.sha256(utf8(`classic ${store.address}`))).slice(0, 32);
}

function whyReadOnly({ traits }: Store, table: Table, options: OpenOptions): string | undefined {
  if (options.readOnly) return 'the volume was opened read-only';
  if (!traits.writable) return 'the store is read-only';
  if (traits.members || traits.choosesNames !== (table.image.name === TABLE_NAME)) {
    return 'this classic volume was copied from another kind of store; import it into a native volume to change it';
  }
  return undefined;
}

/** A later image that cannot be read may be the true table, and writing on an older one would bury it. */
function doubtAbout(table: Table, search: Search): { behind: Volume['behind']; reason: string } | undefined {
  const isLater = (image: StoredImage) => image.time > table.image.time;
  const gone = search.gone.find(isLater);
  if (gone) {
    const reason = `the later image ${gone.name} is listed but not delivered, and may be a newer table; try again in a few minutes`;
    return { behind: 'incomplete', reason };
  }
  const locked = search.locked.find(isLater);
  if (!locked) return undefined;
  const reason = `the later image ${locked.name} does not open, and may be a newer table; delete it to go on from this state`;
  return { behind: 'damaged', reason };
}

/** False if the listing alone shows that the store has no classic volume. */
export function mayHoldClassic(listing: StoredImage[]): boolean {
  return listing.some((image) => image.name === TABLE_NAME || (isImageId(image.name) && mayBeClassic(image)));
}

/**
 * The classic volume that this password opens, if there is one. `listing` is the whole store. With
 * `format: 'classic'` the search passes any number of other pictures. `isUnasked` is for a password that may be
 * a native volume's, about which the search must tell the host nothing.
 */
export async function findClassic(
  store: Store,
  listing: StoredImage[],
  password: string,
  options: UnlockOptions,
  isUnasked = false,
): Promise<Unlocked | undefined> {
  const site = siteOf(store, password, options);
  const search = await (isUnasked
    ? searchEvenly(site, listing)
    : searchStore(site, listing, options.format === 'classic'));
  if (search.gaveUp) {
    site.warn('The search for a classic volume stopped after many other pictures.', 'search-classic');
  }
  const { table } = search;
  if (!table) return undefined;
  const doubt = doubtAbout(table, search);
  if (doubt) site.warn(`This classic volume is read-only: ${doubt.reason}.`);
  const id = await volumeId(site);
  return {
    format: 'classic',
    id,
    readNote: async () => undefined,
    async open(opening = {}) {
      const album = new Album(site, listing, opening.cacheBytes);
      const readOnly = doubt?.reason ?? whyReadOnly(store, table, opening);
      return new ClassicVolume(new Session(album, table, readOnly), id, doubt?.behind);
    },
  };
}

async function requireRoom(album: Album, options: CreateOptions): Promise<void> {
  const { store } = album.site;
  if (!store.traits.writable) throw new FfsError('EROFS', `${store.address} is read-only.`);
  if (store.traits.members || options.settings?.redundancy?.parity) {
    throw new FfsError(
      'usage',
      'A classic volume has no pools and no redundancy. Use the native format for those.',
    );
  }
  const listing = await album.list();
  if (album.hasNativeImages && !store.traits.choosesNames) {
    throw new FfsError(
      'EEXIST',
      `${store.address} holds native images, so a classic volume there would be read-only. Use another account.`,
    );
  }
  const search = await searchStore(album.site, listing, true);
  if (search.table || search.locked.length > 0) {
    throw new FfsError(
      'EEXIST',
      `${store.address} already holds a classic volume, and has room for only one.`,
    );
  }
}

/** Makes an empty classic volume, which is one image: a table with the root. */
export async function createClassic(store: Store, password: string, options: CreateOptions): Promise<Volume> {
  const site = siteOf(store, password, options);
  const album = new Album(site, [], options.cacheBytes);
  await requireRoom(album, options);

  const time = site.platform.now();
  const times = { created: time, accessed: time, modified: time };
  const inodes = [{ number: ROOT, length: 0, isDirectory: true, ...times, images: [] }];
  const png = await sealImage(site, { time, data: encodeTable(inodes) });
  const image = await album.put(png, TABLE_NAME);
  try {
    if (!store.traits.choosesNames && !isImageId(image.name)) {
      throw new FfsError(
        'usage',
        'A classic volume lives in a folder or on Flickr. Use the native format here.',
      );
    }
    await store.prove?.(image, png);
  } catch (error) {
    await store.delete(image.locator).catch(ignore);
    throw error;
  }
  if (!(await album.waitUntilListed()))
    site.warn('The volume is stored, but the store does not list it yet.');

  const table = { image, time, mark: await markOf(site, png), inodes };
  const session = new Session(album, table, whyReadOnly(store, table, options));
  return new ClassicVolume(session, await volumeId(site), undefined);
}
