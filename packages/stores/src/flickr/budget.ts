import { pause } from '../timing/pause.ts';

const HOUR_MS = 3_600_000;
/** Together 3,400, against the 3,600 an hour that Flickr allows a key. */
const FREE_CALLS = 2400;
const PACED_CALLS = 1000;
const NOTICE_EVERY_MS = 300_000;

/** Resolves when one more call may be made. */
export type Budget = (signal?: AbortSignal) => Promise<void>;

/** Lets calls through at once until most of the hour's are spent, then spaces them out, so work never stops. */
export function callBudget(onWait?: (message: string) => void): Budget {
  const times: number[] = [];
  let nextPacedAt = 0;
  let nextNoticeAt = 0;
  return async (signal) => {
    const now = performance.now();
    while (times.length > 0 && times[0] <= now - HOUR_MS) times.shift();
    if (times.length < FREE_CALLS) {
      times.push(now);
      return;
    }
    const at = Math.max(now, nextPacedAt);
    nextPacedAt = at + HOUR_MS / PACED_CALLS;
    times.push(at);
    if (now >= nextNoticeAt) {
      nextNoticeAt = now + NOTICE_EVERY_MS;
      onWait?.("Slowing down to stay within Flickr's limit of 3,600 calls an hour.");
    }
    await pause(at - now, signal);
  };
}
