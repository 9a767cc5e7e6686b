import { pause } from './pause.ts';

/** Hands out an upload's bytes no faster than the limit allows. */
export type Pace = (bytes: Uint8Array, signal?: AbortSignal) => AsyncIterable<Uint8Array>;

const PIECES_PER_SECOND = 20;
/** Timers fire late, so up to this much lost time is made up, which keeps the average at the limit. */
const CATCH_UP_MS = 50;

/** One limit for all the uploads that go through the result. */
export function uploadPace(bytesPerSecond: number): Pace {
  const pieceBytes = Math.min(Math.ceil(bytesPerSecond / PIECES_PER_SECOND), 1 << 20);
  let busyUntil = 0;
  return async function* (bytes, signal) {
    for (let offset = 0; offset < bytes.length; offset += pieceBytes) {
      const piece = bytes.subarray(offset, offset + pieceBytes);
      const now = performance.now();
      const start = now - busyUntil > CATCH_UP_MS ? now : busyUntil;
      busyUntil = start + (piece.length / bytesPerSecond) * 1000;
      await pause(Math.max(0, busyUntil - now), signal);
      yield piece;
    }
  };
}
