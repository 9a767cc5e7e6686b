import type { Store, StoredImage } from '@ffs/core';
import { pause } from '../timing/pause.ts';

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 30_000;
const NOTICEABLE_PAUSE_MS = 4_000;
/** The time of an upload's reply and the one in the listing may be from two clocks. */
const MARGIN_MS = 600_000;

export interface ListingWait {
  /** How long after the upload a listing may lack it. */
  lagMs: number;
  signal?: AbortSignal;
  /** Called once, when the wait becomes noticeable. */
  onWait?: () => void;
}

/** The entry of a new upload in the listing. Undefined if it does not show in time. */
export async function whenListed(
  store: Pick<Store, 'list'>,
  { locator, time }: StoredImage,
  { lagMs, signal, onWait }: ListingWait,
): Promise<StoredImage | undefined> {
  const began = performance.now();
  for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS)) {
    let waitedMs = performance.now() - began;
    let hostTime: number | undefined;
    for await (const page of store.list({ since: time - MARGIN_MS, signal })) {
      const listed = page.images.find((image) => image.locator === locator);
      if (listed) return listed;
      hostTime ??= page.time;
    }
    waitedMs = Math.max(waitedMs, (hostTime ?? time) - time);
    if (waitedMs >= lagMs) return undefined;
    if (pauseMs === NOTICEABLE_PAUSE_MS) onWait?.();
    await pause(Math.min(pauseMs, lagMs - waitedMs), signal);
  }
}
