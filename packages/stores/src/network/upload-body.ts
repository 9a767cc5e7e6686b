import { Readable } from 'node:stream';
import type { IdleTimeout } from '../timing/idle-timeout.ts';
import type { Pace } from '../timing/throttle.ts';

/** Small enough that a slow upload still restarts its idle timeout in time. */
const PIECE_BYTES = 256 << 10;

export function* inPieces(bytes: Uint8Array): Iterable<Uint8Array> {
  for (let offset = 0; offset < bytes.length; offset += PIECE_BYTES) {
    yield bytes.subarray(offset, offset + PIECE_BYTES);
  }
}

/** A request body that keeps to the upload limit, and restarts the idle timeout as it is sent. */
export function uploadBody(parts: Uint8Array[], pace: Pace | undefined, timeout: IdleTimeout): Readable {
  async function* pieces() {
    for (const part of parts) {
      for await (const piece of pace?.(part, timeout.signal) ?? inPieces(part)) {
        timeout.touch();
        yield piece;
      }
    }
  }
  // It only fails when cancelled, and the request, which has the same signal, reports that.
  return Readable.from(pieces(), { highWaterMark: 1 }).on('error', () => {});
}
