import { randomBytes } from 'node:crypto';

/** A writer that is still alive touches its file far more often than this. */
const STALE_AFTER_MS = 24 * 3_600_000;

/** A name for a file until all of it has been written. */
export function temporaryName(): string {
  return `.ffs-${randomBytes(8).toString('hex')}.tmp`;
}

export function isTemporary(name: string): boolean {
  return /^\.ffs-[0-9a-f]{16}\.tmp$/.test(name);
}

/** Whether the writer of a temporary file that was last changed at `time` must have died. */
export function isStale(time: number): boolean {
  return Date.now() - time > STALE_AFTER_MS;
}
