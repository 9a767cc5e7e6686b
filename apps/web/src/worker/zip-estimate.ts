/** Below this size, a member's time goes into fetching and listing it, not into its bytes. */
export const SMALL_FILE_BYTES = 256 << 10;
/** A rate that was measured for less time than this is not trusted. */
const SAMPLE_MS = 1000;

/** The time that an archive still needs. Small members go at so many a second, and large ones at so many bytes. */
export class ZipEstimate {
  private readonly members = { left: 0, done: 0, ms: 0 };
  private readonly bytes = { left: 0, done: 0, ms: 0 };
  private last: number | undefined;

  constructor(sizes: number[]) {
    for (const size of sizes) {
      if (size > SMALL_FILE_BYTES) this.bytes.left += size;
      else this.members.left++;
    }
  }

  /** Notes that a small member, or some bytes of a large one, were written by `now`. */
  advance(kind: 'members' | 'bytes', count: number, now: number): void {
    const work = this[kind];
    work.left -= count;
    // The wait for the very first bytes says nothing about the rate.
    if (this.last !== undefined)
      Object.assign(work, { done: work.done + count, ms: work.ms + now - this.last });
    this.last = now;
  }

  /** Null while much is left of a kind whose rate is not known yet. */
  get secondsLeft(): number | null {
    const { members, bytes } = this;
    const isKnown = ({ left, ms }: typeof bytes) => left === 0 || ms >= SAMPLE_MS;
    const msLeft = ({ left, done, ms }: typeof bytes) => (done > 0 ? (left * ms) / done : 0);
    // The few folders and small files beside a large one make no difference.
    const fewMembers = members.left * SMALL_FILE_BYTES < bytes.left / 10;
    return isKnown(bytes) && (isKnown(members) || fewMembers)
      ? (msLeft(members) + msLeft(bytes)) / 1000
      : null;
  }
}
