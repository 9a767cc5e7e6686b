import type { Platform } from './api/platform.ts';
import { toHex } from './bytes.ts';
import { compareText } from './collections.ts';
import { atMost, hex, tuple } from './encoding/codec.ts';

export const WRITER_BYTES = 8;

/** Who added a thing, and at which of its clocks. */
export interface Dot {
  writer: string;
  clock: number;
}

export const clockCodec = atMost(2 ** 48 - 1, 'clock');
export const dotCodec = tuple<Dot>({ writer: hex(WRITER_BYTES), clock: clockCodec });

export function randomId(platform: Platform, length: number): string {
  return toHex(platform.randomBytes(length));
}

/** A total order that agrees with causality. */
export function compareDots(a: Dot, b: Dot): number {
  return a.clock - b.clock || compareText(a.writer, b.writer);
}

export function sameDot(a: Dot | undefined, b: Dot | undefined): boolean {
  return a?.clock === b?.clock && a?.writer === b?.writer;
}

export function laterDot<T extends Dot | undefined>(a: T, b: Dot | undefined): T | Dot {
  return b && (!a || compareDots(b, a) > 0) ? b : a;
}

export function dotKey(dot: Dot): string {
  return `${dot.writer}:${dot.clock}`;
}

/** The clocks that one state has seen. */
export interface Witness {
  has(dot: Dot): Promise<boolean>;
}

/**
 * The one merge rule: a thing stays if both sides have it, or if the side that lacks it has not seen it
 * added. Where both have it, the first side's copy is kept.
 */
export async function survivors<T>(
  sides: [{ items: T[]; seen: Witness }, { items: T[]; seen: Witness }],
  keyOf: (item: T) => string,
  dotOf: (item: T) => Dot,
): Promise<T[]> {
  const [a, b] = sides;
  const inA = new Set(a.items.map(keyOf));
  const inB = new Set(b.items.map(keyOf));
  const kept: T[] = [];
  for (const item of a.items) if (inB.has(keyOf(item)) || !(await b.seen.has(dotOf(item)))) kept.push(item);
  for (const item of b.items) if (!inA.has(keyOf(item)) && !(await a.seen.has(dotOf(item)))) kept.push(item);
  return kept;
}
