import { type ByteRange, type Fetched, FfsError } from '@ffs/core';
import { missingImage } from '../contract/failures.ts';
import { NO_BYTES } from '../http/download.ts';
import { isObject } from '../network/json.ts';
import { downloadsRestricted, requireProAccount } from './account.ts';
import {
  type Api,
  type Get,
  numberOf,
  payload,
  type Reply,
  statusError,
  textOf,
  transientFailure,
  UNREADABLE,
} from './api.ts';
import type { Endpoints } from './endpoints.ts';

/** How one party, the owner or a visitor, reaches one account. */
export interface Access {
  userId: string;
  isOwner: boolean;
  api: Api;
  get: Get;
  endpoints: Endpoints;
  /** Where replies do not tell Flickr's time: the best guess at it. */
  guessTime?: () => number;
}

export interface Original {
  url: string;
  width?: number;
  height?: number;
}

const NOT_FOUND = 1;
const DENIED = 2;
const GONE_STATUSES = [UNREADABLE, 403, 404, 410];
const PNG_WIDTH_OFFSET = 16;
const PNG_START = 0x89;
const HTML_START = '<'.charCodeAt(0);

export function originalOf(
  access: Access,
  url: unknown,
  width: unknown,
  height: unknown,
): Original | undefined {
  const text = textOf(url);
  if (!text) return undefined;
  if (!URL.canParse(text) || !access.endpoints.holdsImages(new URL(text))) {
    throw new FfsError(
      'unreachable',
      'Flickr named an image on a server that is not its own. Check the address.',
    );
  }
  return { url: text, width: numberOf(width), height: numberOf(height) };
}

/** In place of a photo that is gone, the CDN may answer 200 with a picture that says so. */
function isOtherPicture({ url, width, height }: Original, { status, bytes }: Reply): boolean {
  if (status !== 200 || !url.endsWith('.png')) return false;
  if (bytes.length < PNG_WIDTH_OFFSET + 8) return true;
  const size = new DataView(bytes.buffer, bytes.byteOffset + PNG_WIDTH_OFFSET);
  return size.getUint32(0) !== width || size.getUint32(4) !== height;
}

/** Downloads photos by id. A photo's URL can change, so it is only remembered, and never part of a locator. */
export class Originals {
  readonly known = new Map<string, Original>();
  /** From an earlier process. The CDN may serve a photo long after it was deleted, so these prove nothing. */
  readonly recalled = new Map<string, Original>();
  readonly #lookups = new Map<string, Promise<Original>>();
  readonly #access: Access;

  constructor(access: Access) {
    this.#access = access;
  }

  async download(id: string, range?: ByteRange, signal?: AbortSignal): Promise<Fetched> {
    if (range && range.end <= range.start) return NO_BYTES;
    if (range?.end === 1 && this.recalled.has(id) && !this.known.has(id)) {
      // Every PNG starts alike, and a CDN that ignores the range would send all of it.
      if ((await this.#lookUp(id)).url.endsWith('.png'))
        return { bytes: Uint8Array.of(PNG_START), whole: false };
    }
    const original = this.known.get(id) ?? this.recalled.get(id) ?? (await this.#lookUp(id));
    let reply = await this.#access.get(original.url, { range, signal });
    if (GONE_STATUSES.includes(reply.status) || isOtherPicture(original, reply)) {
      // Only the API can tell a deleted photo from a moved one, a closed account or a transient fault.
      const { url } = await this.#lookUp(id);
      if (url !== original.url) reply = await this.#access.get(url, { range, signal });
      else if (reply.status === 200 && reply.bytes[0] === HTML_START)
        throw transientFailure('a page, not an image');
    }
    const { status, bytes } = reply;
    if (status === 200 || status === 206) return { bytes, whole: status === 200, disposable: true };
    if (status === 416) return NO_BYTES;
    throw statusError(status, "Flickr's image server");
  }

  forget(id: string): void {
    this.known.delete(id);
    this.recalled.delete(id);
  }

  #lookUp(id: string): Promise<Original> {
    const lookup = this.#lookups.get(id) ?? this.#askApi(id).finally(() => this.#lookups.delete(id));
    this.#lookups.set(id, lookup);
    return lookup;
  }

  async #askApi(id: string): Promise<Original> {
    const { api, userId } = this.#access;
    const answer = await api('photos.getSizes', { photo_id: id });
    const refused = answer.code === NOT_FOUND || answer.code === DENIED;
    const sizes = refused ? [] : [payload(answer, 'sizes').size].flat().filter(isObject);
    const size = sizes.find(({ label }) => label === 'Original');
    const original = originalOf(this.#access, size?.source, size?.width, size?.height);
    if (original) {
      this.known.set(id, original);
      return original;
    }
    this.forget(id);
    await requireProAccount(api, userId);
    throw answer.code === NOT_FOUND ? missingImage(`flickr:${userId}`, id) : downloadsRestricted(userId);
  }
}
