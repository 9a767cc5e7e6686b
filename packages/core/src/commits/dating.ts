import { type Extensible, float, record, text, tuple } from '../encoding/codec.ts';
import { GRACE_MS, MINUTE } from '../time.ts';

// A state's `time` never goes back, so it orders history, but one clock that runs ahead carries it off.
// Its date is what its own writer's clock showed.

/** Clocks that differ by less than this count as agreeing. */
export const CLOCK_SLACK_MS = 10 * MINUTE;

export interface Span {
  from: number;
  to: number;
}

export interface Dating extends Extensible {
  /** The `time` of the state that this is about. A program that knows no dates carries it along unchanged. */
  time: number;
  date: number;
  /** Whose clock it was, as `clockIdOf` names it. */
  clock: string;
  /** The latest long gap between the dates of two different clocks. Either time has passed, or one is wrong. */
  gap?: Span;
  /** The latest step at which a clock was overruled by one that it had contradicted. Either may be the right one. */
  dispute?: Span;
}

const spanCodec = tuple<Span>({ from: float, to: float });

export const datingCodec = record<Dating>({
  time: [1, float],
  date: [2, float],
  clock: [3, text],
  gap: [4, spanCodec, 'optional'],
  dispute: [5, spanCodec, 'optional'],
});

/** The date is absent where the time says the same. */
export interface Stamp {
  time: number;
  date?: number;
}

interface Dated {
  time: number;
  dating?: Dating;
}

export function dateOf({ time, dating }: Dated): number {
  return dating?.time === time ? dating.date : time;
}

/** The time and date for what follows a state. */
export function stampAfter(state: Dated, now: number): Stamp {
  const after = (last: number) => Math.max(Math.floor(now), last + 1);
  const [time, last] = [after(state.time), dateOf(state)];
  const date = last - now > CLOCK_SLACK_MS ? Math.floor(now) : after(last);
  return date === time ? { time } : { time, date };
}

function gapAt(state: Dated, now: number, clock: string): Dating['gap'] {
  const { dating } = state;
  const last = dateOf(state);
  const isAnother = state.time > 0 && clock !== (dating?.clock ?? '');
  if (isAnother && now - last > GRACE_MS) return { from: last, to: now };
  return dating?.gap && now < dating.gap.to + GRACE_MS ? dating.gap : undefined;
}

/** A state whose date lies far behind its time was made after one with a later date, so no time passed between. */
function disputeAt(state: Dated, now: number): Span | undefined {
  const [from, to] = [dateOf(state), state.time];
  return to - from > GRACE_MS && now > to - CLOCK_SLACK_MS ? { from, to } : state.dating?.dispute;
}

/** The fields of the state that follows this one. */
export function datedAfter(state: Dated, now: number, clock: string): Dated {
  const { time, date = time } = stampAfter(state, now);
  const gap = gapAt(state, now, clock);
  const dispute = disputeAt(state, now);
  const isPlain = date === time && !clock && !gap && !dispute;
  return { time, dating: isPlain ? undefined : { time, date, clock, gap, dispute } };
}

const latest = (a: Span | undefined, b: Span | undefined) => (a && (!b || a.to > b.to) ? a : b);

/** That of the later state. A gap that only the other has met stays in dispute, as does one between the two. */
export function mergedDating(a: Dated, b: Dated): Dating | undefined {
  const [later, earlier] = a.time >= b.time ? [a, b] : [b, a];
  const [{ dating }, from, to] = [later, dateOf(earlier), dateOf(later)];
  const isBehind = Math.min(earlier.time, to) - from > GRACE_MS && dating?.clock !== earlier.dating?.clock;
  const gap = earlier.dating?.gap ?? (isBehind ? { from, to } : undefined);
  return (
    dating && { ...dating, gap: dating.gap ?? gap, dispute: latest(disputeAt(earlier, to), dating.dispute) }
  );
}

/** `now`, less a gap that only this clock vouches for. That counts once a week has gone by without dispute. */
export function undisputedNow(state: Dated, now: number, clock: string): number {
  const gap = gapAt(state, now, clock);
  return gap && now > gap.to - CLOCK_SLACK_MS ? gap.from + now - gap.to : now;
}
