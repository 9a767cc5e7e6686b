import type { Member } from './member.ts';

/** Members that would finish an upload within this of the best count as equally fast. */
const TOLERANCE = { factor: 1.15, ms: 25 };
/** What an upload is taken to cost before any has ended. */
const FIRST_GUESS_MS = 1000;
const OVERTAKING_SPEEDUP = 2;
/** Groups are written within moments, so only the latest need remembering. */
const REMEMBERED_GROUPS = 4096;

/**
 * The milliseconds until a member would have stored one more image. Its own running uploads count as
 * finished, capped at the best proven rate. Otherwise the member that was given most would look fastest.
 */
function expectedMs(member: Member, bytes: number, members: Member[]): number {
  const { meter, work } = member.uploadLoad(bytes);
  const measured = members.map((other) => other.uploadLoad(bytes).meter).filter((other) => other.measured);
  const best = Math.max(...measured.map((other) => other.rateAssuming(0)));
  return (
    (meter.active + work) /
    (measured.length > 0 ? Math.min(best, meter.rateAssuming(1)) : work / FIRST_GUESS_MS)
  );
}

/** Whether `other` is much faster than `slow`, and could repeat an upload in less than `elapsedMs`. */
export function couldOvertake(other: Member, slow: Member, bytes: number, elapsedMs: number): boolean {
  const { meter, work } = other.uploadLoad(bytes);
  return (
    meter.measured &&
    meter.rate > slow.uploadLoad(bytes).meter.rate * OVERTAKING_SPEEDUP &&
    (meter.active + work) / meter.rate < elapsedMs
  );
}

/** The emptiest of the members that would finish first, within the tolerance. */
export function bestMember(candidates: Member[], bytes: number, members: Member[]): Member {
  const times = candidates.map((member) => expectedMs(member, bytes, members));
  const limit = Math.min(...times) * TOLERANCE.factor + TOLERANCE.ms;
  return candidates
    .filter((_member, index) => times[index] <= limit)
    .sort((a, b) => a.room.fill - b.room.fill || a.room.weight - b.room.weight)[0];
}

/** Where the images of each group went. */
export class Groups {
  readonly #holders = new Map<string, Member[]>();

  /** The candidates that hold the fewest images of the group. */
  leastUsed(group: string, candidates: Member[]): Member[] {
    const holders = this.#holders.get(group) ?? [];
    const counts = candidates.map((member) => holders.filter((holder) => holder === member).length);
    const fewest = Math.min(...counts);
    return candidates.filter((_member, index) => counts[index] === fewest);
  }

  /** Counts an upload as soon as it starts. Call the result if it fails. */
  place(group: string, member: Member): () => void {
    const holders = this.#holders.get(group) ?? [];
    holders.push(member);
    this.#holders.set(group, holders);
    const [oldest] = this.#holders.keys();
    if (this.#holders.size > REMEMBERED_GROUPS) this.#holders.delete(oldest);
    return () => void holders.splice(holders.indexOf(member), 1);
  }
}
