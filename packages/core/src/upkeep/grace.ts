import { clockIdOf } from '../commits/clock-id.ts';
import { float, text, tuple } from '../encoding/codec.ts';
import type { StateReader } from '../engine/engine.ts';
import { LEAP_MS } from '../time.ts';

/** The time that one clock showed. */
export interface Reading {
  clock: string;
  time: number;
}

export const readingCodec = tuple<Reading>({ clock: text, time: float });

const MOST_READINGS = 64;

/** Measures the grace period so that no one wrong clock can shorten it. */
export class Grace {
  readonly #ms: number;
  readonly #clock: string;
  readonly #now: number;
  /** A mark is never dated before an image that was already stored. */
  readonly #earliestStart: number;

  private constructor({ catalog, environment }: StateReader, ms: number, clock: string) {
    this.#ms = ms;
    this.#clock = clock;
    this.#now = catalog.listedAt;
    this.#earliestStart = catalog
      .own(environment.keyring)
      .map(({ image }) => image.time)
      .filter((time) => time < this.#now + LEAP_MS)
      .reduce((latest, time) => Math.max(latest, time), this.#now);
  }

  static async of(engine: StateReader, ms: number, { dryRun = false } = {}): Promise<Grace> {
    return new Grace(engine, ms, await clockIdOf(engine.environment, { create: !dryRun }));
  }

  /** This clock's reading, unless the clock seems to have been set since. */
  #startIn(readings: Reading[]): number | undefined {
    const own = readings.find(({ clock }) => clock === this.#clock);
    const age = own && this.#now - own.time;
    return age !== undefined && age > -LEAP_MS && age < this.#ms + LEAP_MS ? own?.time : undefined;
  }

  /** Two periods in a row between three clocks: if one clock is wrong, at least one period is real. */
  #isVouchedFor(readings: Reading[]): boolean {
    const others = readings.filter(({ clock }) => clock !== this.#clock);
    const isPeriod = (ms: number) => ms > this.#ms && ms < this.#ms + LEAP_MS;
    return others.some(
      ({ time }, i) =>
        isPeriod(this.#now - time) && others.slice(0, i).some((earlier) => isPeriod(time - earlier.time)),
    );
  }

  endOf(readings: Reading[]): number {
    return (this.#startIn(readings) ?? this.#earliestStart) + this.#ms;
  }

  isOver(readings: Reading[]): boolean {
    return this.#ms === 0 || this.#now > this.endOf(readings) || this.#isVouchedFor(readings);
  }

  startsNow(readings: Reading[]): boolean {
    return this.#startIn(readings) === undefined && !this.isOver(readings);
  }

  /** The readings with one from this clock. */
  withOwn(readings: Reading[], now: number): Reading[] {
    if (this.#startIn(readings) !== undefined) return readings;
    const others = readings.filter(({ clock }) => clock !== this.#clock).slice(0, MOST_READINGS - 1);
    return [...others, { clock: this.#clock, time: Math.max(now, this.#earliestStart) }];
  }
}
