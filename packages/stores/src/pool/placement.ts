import type { Member } from './member.ts';

/** Members that would finish an upload within this of the best count as equally fast. */
const TOLERANCE = { factor: 1.15, ms: 25 };
/** Groups are written within moments, so only the latest need remembering. */
const REMEMBERED_GROUPS = 4096;

/** How fast a member is taken to be. One that has finished nothing yet is given the benefit of the doubt. */
export function uploadRate(member: Member, bytes: number, members: Member[]): number {
  const { meter, work } = member.uploadLoad(bytes);
  if (meter.measured) return meter.rate;
  const known = members.map((other) => other.uploadLoad(bytes).meter).filter((other) => other.measured);
  const best = known.length > 0 ? Math.max(...known.map((other) => other.rate)) : work / 1000;
  return Math.min(meter.rate, best);
}

/** The milliseconds until a member would have stored one more image. */
export function expectedMs(member: Member, bytes: number, members: Member[]): number {
  const { meter, work } = member.uploadLoad(bytes);
  return (meter.active + work) / uploadRate(member, bytes, members);
}

/** Of the members that would be done about soonest, the emptiest. */
export function bestMember(candidates: Member[], bytes: number, members: Member[]): Member {
  const times = candidates.map((member) => expectedMs(member, bytes, members));
  const limit = Math.min(...times) * TOLERANCE.factor + TOLERANCE.ms;
  return candidates
    .filter((_member, index) => times[index] <= limit)
    .sort((a, b) => a.room.fill - b.room.fill || a.room.usedBytes - b.room.usedBytes)[0];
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

  /** Counts an upload from its start. The result takes it back. */
  place(group: string, member: Member): () => void {
    const holders = this.#holders.get(group) ?? [];
    holders.push(member);
    this.#holders.set(group, holders);
    const [oldest] = this.#holders.keys();
    if (this.#holders.size > REMEMBERED_GROUPS) this.#holders.delete(oldest);
    return () => void holders.splice(holders.indexOf(member), 1);
  }
}
