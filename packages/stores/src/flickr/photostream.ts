import type { ListOptions, ListPage, Store, StoredImage } from '@ffs/core';
import { resumablePages } from '../contract/paging.ts';
import { isObject, type JsonObject } from '../network/json.ts';
import { downloadsRestricted, requireProAccount } from './account.ts';
import { numberOf, payload, textOf, transientFailure } from './api.ts';
import { type Access, type Original, Originals, originalOf } from './originals.ts';
import { firstPosition, nextPosition, type Position } from './paging.ts';

export interface Photo {
  id: string;
  title: string;
  time: number;
  isPublic: boolean;
  original: Original | undefined;
}

/** A poll mostly ends on its first page, so that one is short. */
const RECENT_PER_PAGE = 100;

function photoOf(access: Access, entry: JsonObject): Photo {
  const id = textOf(entry.id);
  const seconds = numberOf(entry.dateupload);
  if (!id || seconds === undefined) throw transientFailure('a listing that cannot be read');
  return {
    id,
    title: textOf(entry.title),
    time: seconds * 1000,
    isPublic: numberOf(entry.ispublic) === 1,
    original: originalOf(access, entry.url_o, entry.width_o, entry.height_o),
  };
}

function imageOf({ id, title, time, original, isPublic }: Photo): StoredImage {
  return { label: title, locator: id, name: id, time, ...original, ...(!isPublic && { private: true }) };
}

/** Flickr's times are whole seconds, and its ids mostly rise. */
function newestFirst(a: Photo, b: Photo): number {
  return b.time - a.time || b.id.length - a.id.length || (a.id < b.id ? 1 : -1);
}

/** The reading half of a Flickr store. */
export class Photostream implements Pick<Store, 'list' | 'get'> {
  readonly #access: Access;
  readonly #originals: Originals;
  readonly #onPhoto: ((photo: Photo) => void) | undefined;

  constructor(access: Access, onPhoto?: (photo: Photo) => void) {
    this.#access = access;
    this.#originals = new Originals(access);
    this.#onPhoto = onPhoto;
  }

  readonly get: Store['get'] = (id, range, signal) => this.#originals.download(id, range, signal);

  readonly list: Store['list'] = (options = {}) => {
    for (const { locator, url, width, height } of options.known ?? [])
      if (url) this.#originals.recalled.set(locator, { url, width, height });
    return resumablePages(
      firstPosition(options.since === undefined ? undefined : RECENT_PER_PAGE),
      (position) => this.#page(position, options),
    );
  };

  forget(id: string): void {
    this.#originals.forget(id);
  }

  async #page(position: Position, { since, signal }: ListOptions) {
    const sinceSecond = since === undefined ? 0 : Math.max(0, Math.floor(since / 1000));
    const { photos, time, ...extent } = await this.#fetch(position, sinceSecond, signal);
    if (position.page === 1) await this.#requireOriginals(photos, signal);
    for (const photo of photos) {
      if (photo.original) this.#originals.known.set(photo.id, photo.original);
      this.#onPhoto?.(photo);
    }
    const page: ListPage = {
      images: photos.filter(({ id }) => !position.seen.has(id)).map(imageOf),
      time: time ?? Math.max((this.#access.guessTime ?? Date.now)(), photos[0]?.time ?? 0),
    };
    const next = nextPosition(position, photos, extent);
    const isFarEnough = photos.some(
      (photo) => photo.time < sinceSecond * 1000 && position.seen.has(photo.id),
    );
    return { page, next: isFarEnough ? undefined : next };
  }

  async #fetch({ page, perPage }: Position, sinceSecond: number, signal?: AbortSignal) {
    const { api, userId, isOwner, guessTime } = this.#access;
    const parameters = {
      user_id: userId,
      extras: 'url_o,date_upload',
      // Uploads are of the type "other", and Flickr does not document which types it lists unasked.
      content_types: '0,1,2,3',
      // Nor which safety levels, and its moderation may raise a photo's at any time. Visitors get only safe ones.
      ...(isOwner && { safe_search: '3' }),
      page: String(page),
      per_page: String(perPage),
      // The visitor's method has no such filter. With a clock that is ahead, it would hide all that is new.
      ...(isOwner && !guessTime && sinceSecond > 0 && { min_upload_date: String(sinceSecond) }),
    };
    const answer = await api(isOwner ? 'people.getPhotos' : 'people.getPublicPhotos', parameters, signal);
    if (answer.code !== undefined) await requireProAccount(api, userId, signal);
    const listing = payload(answer, 'photos');
    const pages = numberOf(listing.pages);
    if (pages === undefined || !Array.isArray(listing.photo))
      throw transientFailure('a listing that cannot be read');
    const photos = listing.photo.filter(isObject).map((entry) => photoOf(this.#access, entry));
    return {
      photos: photos.sort(newestFirst),
      pages,
      total: numberOf(listing.total) ?? 0,
      time: answer.time,
    };
  }

  /** Flickr withholds originals silently. Unnoticed, that would look like a wrong password or like damage. */
  async #requireOriginals(photos: Photo[], signal?: AbortSignal): Promise<void> {
    if (photos.length === 0 || photos.some(({ original }) => original)) return;
    const { api, userId, isOwner } = this.#access;
    await requireProAccount(api, userId, signal);
    if (!isOwner) throw downloadsRestricted(userId);
  }
}
