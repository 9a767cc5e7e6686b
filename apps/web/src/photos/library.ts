import type { MediaItem, MediaMonth } from '@ffs/core';
import type { VolumeApi } from '../session/session.ts';
import type { Entry } from '../worker/types.ts';
import { monthOf } from './dates.ts';

const MONTHS_KEPT = 4;

/** The photos of one state of the volume, numbered from the newest. A month is fetched when it is asked for. */
export class Library {
  readonly count: number;
  readonly #kept = new Map<string, Promise<MediaItem[]>>();

  constructor(
    private readonly api: VolumeApi,
    readonly months: MediaMonth[],
  ) {
    this.count = months.reduce((sum, { count }) => sum + count, 0);
  }

  month(month: string): Promise<MediaItem[]> {
    const items = this.#kept.get(month) ?? this.api.photosIn(month);
    items.catch(() => this.#kept.delete(month));
    this.#kept.delete(month);
    this.#kept.set(month, items);
    for (const old of [...this.#kept.keys()].slice(0, -MONTHS_KEPT)) this.#kept.delete(old);
    return items;
  }

  /** The paths of the photos from one number to another, both included. */
  async paths(from: number, to = from): Promise<string[]> {
    const paths: string[] = [];
    let first = 0;
    for (const { month, count } of this.months) {
      const items = from < first + count && to >= first ? await this.month(month) : [];
      for (const { path } of items.slice(Math.max(0, from - first), to - first + 1)) paths.push(path);
      first += count;
    }
    return paths;
  }

  async indexOf({ path, media }: Entry): Promise<number | undefined> {
    if (!media) return undefined;
    const month = monthOf(media);
    const index = (await this.month(month)).findIndex((item) => item.path === path);
    const newer = this.months.filter((other) => other.month > month);
    return index < 0 ? undefined : newer.reduce((sum, { count }) => sum + count, index);
  }
}

const monthNames = new Intl.DateTimeFormat(undefined, { year: 'numeric', month: 'long', timeZone: 'UTC' });

export const formatMonth = (month: string) => monthNames.format(Date.parse(month));
