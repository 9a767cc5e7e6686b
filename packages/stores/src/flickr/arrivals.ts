import { FfsError, type ListPage, throwIfCancelled } from '@ffs/core';
import { pause } from '../timing/pause.ts';
import type { Line } from './line.ts';
import type { Photo } from './photostream.ts';
import { FLICKR_TRAITS } from './public-store.ts';
import { UnreadReply } from './upload.ts';

const SECOND = 1000;
const LONGEST_LAG_MS = FLICKR_TRAITS.listingLagMs;
/** How long an upload whose reply was hidden may stay unlisted before it is sent again, until more is known. */
const FIRST_PATIENCE_MS = 60 * SECOND;
const REMEMBERED_MS = 2 * LONGEST_LAG_MS;
const SHORTEST_PAUSE_MS = SECOND / 2;
const LONGEST_PAUSE_MS = FLICKR_TRAITS.pollIntervalMs;
const NOTICEABLE_MS = 8 * SECOND;

interface Upload {
  /** No listing shows it at an earlier time than this, by Flickr's clock. */
  earliest: number;
  /** When it was first sent, by this device's clock. */
  began: number;
  /** How many of its tries Flickr may have taken. */
  tries: number;
  /** When its last try ended, and until when that may take to show, on the monotonic clock. */
  endedAt: number;
  dueAt: number;
  firstEndedAt?: number;
  photo?: Photo;
}

/** Counts a browser's upload as stored only once a signed listing shows it, whatever the reply was. */
export class Arrivals {
  readonly #list: (since: number) => AsyncIterable<ListPage>;
  readonly #onWait: Line['onWait'];
  /** By title. They outlast a `put` that fails or is broken off, so that the next makes no needless duplicate. */
  readonly #uploads = new Map<string, Upload>();
  /** An older photo with the same title may be damaged or deleted, and proves nothing. */
  readonly #seen = new Set<string>();
  #newestTime: number | undefined;
  #look: { began: number; done: Promise<void> } | undefined;
  /** The most that the last upload can have taken to show. Any of its tries may be the one that did. */
  #lastLagMs = 0;
  #clockLeadMs = 0;

  constructor(list: (since: number) => AsyncIterable<ListPage>, { onWait }: Line) {
    this.#list = list;
    this.#onWait = onWait;
  }

  /** This device's clock, put right by the times that Flickr gave its uploads. */
  readonly hostTime = (): number => Date.now() + this.#clockLeadMs;

  /** Takes each photo of each listing. */
  note(photo: Photo): void {
    if (this.#seen.has(photo.id)) return;
    this.#seen.add(photo.id);
    this.#newestTime = Math.max(this.#newestTime ?? 0, photo.time);
    const upload = this.#uploads.get(photo.title);
    if (!upload || upload.photo) return;
    upload.photo = photo;
    const [least, most] = [photo.time - Date.now(), photo.time + SECOND - upload.began];
    if (this.#clockLeadMs < least || this.#clockLeadMs > most) this.#clockLeadMs = least;
  }

  forget(id: string): void {
    for (const [title, { photo }] of this.#uploads) if (photo?.id === id) this.#uploads.delete(title);
  }

  async upload(title: string, send: () => Promise<unknown>, signal?: AbortSignal): Promise<Photo> {
    throwIfCancelled(signal);
    for (const [other, { endedAt }] of this.#uploads)
      if (performance.now() - endedAt > REMEMBERED_MS) this.#uploads.delete(other);
    if (this.#newestTime === undefined) await this.#lookSince(performance.now());
    const earliest = this.#newestTime ?? 0;
    const upload = this.#uploads.get(title) ?? {
      earliest,
      began: Date.now(),
      tries: 0,
      endedAt: 0,
      dueAt: 0,
    };
    if (this.#uploads.has(title)) await this.#lookSince(performance.now());
    if (!upload.photo && performance.now() >= upload.dueAt) await this.#send(title, upload, send);
    // A try of this image that was broken off may still be winding down.
    let lookedAt = Math.min(upload.endedAt, performance.now());
    while (!upload.photo) {
      const waitedMs = performance.now() - upload.endedAt;
      if (lookedAt > upload.dueAt) {
        const message =
          'Flickr does not list an upload, so it is not stored. If this goes on, check the account and its limits.';
        throw new FfsError('unreachable', message, { retryable: true });
      }
      if (waitedMs > NOTICEABLE_MS) this.#onWait?.('Flickr has not listed the newest uploads yet.');
      const pauseMs = Math.min(
        Math.max(waitedMs / 2, this.#lastLagMs / 4, SHORTEST_PAUSE_MS),
        LONGEST_PAUSE_MS,
      );
      // A listing that another upload has asked for meanwhile will do.
      lookedAt = await this.#lookSince(lookedAt);
      if (!upload.photo) await pause(pauseMs, signal);
    }
    this.#uploads.delete(title);
    this.#lastLagMs = Math.max(0, performance.now() - (upload.firstEndedAt ?? Infinity));
    return upload.photo;
  }

  async #send(title: string, upload: Upload, send: () => Promise<unknown>): Promise<void> {
    this.#uploads.set(title, upload);
    let patienceMs = Math.max(FIRST_PATIENCE_MS * 2 ** upload.tries, 3 * this.#lastLagMs);
    upload.endedAt = Infinity;
    try {
      await send();
      patienceMs = LONGEST_LAG_MS;
    } catch (error) {
      if (!(error instanceof UnreadReply)) throw error;
    } finally {
      upload.endedAt = performance.now();
    }
    upload.tries++;
    upload.firstEndedAt ??= upload.endedAt;
    upload.dueAt = upload.endedAt + Math.min(patienceMs, LONGEST_LAG_MS);
  }

  /** Waits for a listing that began after `time`, and gives when. All uploads share these listings. */
  async #lookSince(time: number): Promise<number> {
    if (!this.#look || this.#look.began <= time) {
      this.#look = { began: Math.max(performance.now(), time + 1), done: this.#listRecent() };
    }
    const { began, done } = this.#look;
    await done;
    return began;
  }

  async #listRecent(): Promise<void> {
    const waiting = [...this.#uploads.values()].filter(({ photo }) => !photo);
    for await (const _ of this.#list(Math.min(Date.now(), ...waiting.map(({ earliest }) => earliest))))
      if (waiting.every(({ photo }) => photo)) break;
    this.#newestTime ??= 0;
  }
}
