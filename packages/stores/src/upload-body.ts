import { Readable } from 'node:stream';
import type { Watch } from './silence.ts';
import type { Pace } from './throttle.ts';

/** Small enough that an upload on a slow line is seen to move. */
const PIECE_BYTES = 256 << 10;

export function* inPieces(bytes: Uint8Array): Iterable<Uint8Array> {
  for (let offset = 0; offset < bytes.length; offset += PIECE_BYTES) {
    yield bytes.subarray(offset, offset + PIECE_BYTES);
  }
}

/** A request body that keeps to the upload limit, and whose progress counts as a sign of life. */
export function uploadBody(parts: Uint8Array[], pace: Pace | undefined, watch: Watch): Readable {
  async function* pieces() {
    for (const part of parts) {
      for await (const piece of pace?.(part, watch.signal) ?? inPieces(part)) {
        watch.touch();
        yield piece;
      }
    }
  }
  // It only fails when cancelled, and the request, which has the same signal, reports that.
  return Readable.from(pieces(), { highWaterMark: 1 }).on('error', () => {});
}
