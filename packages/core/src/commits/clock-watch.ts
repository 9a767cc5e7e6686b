import { DAY, LEAP_MS } from '../time.ts';
import { clockIdOf } from './clock-id.ts';
import { CLOCK_SLACK_MS, datedAfter, dateOf } from './dating.ts';
import type { Environment } from './environment.ts';
import type { State } from './state.ts';

const shown = (time: number) => `${new Date(time).toISOString().slice(0, 16)}Z`;

/** Dates one writer's commits, and warns once if its clock disagrees with another. */
export class ClockWatch {
  #hasWarned = false;
  readonly #environment: Environment;
  #clock: string | undefined;

  constructor(environment: Environment) {
    this.#environment = environment;
  }

  #warn(what: string, time: number, conclusion = 'One of the two clocks is wrong.'): void {
    const { catalog, warn } = this.#environment;
    const message = `${what} is dated ${shown(time)}, and the time here is ${shown(catalog.now())}. ${conclusion}`;
    if (!this.#hasWarned) warn(message, 'set-clock');
    this.#hasWarned = true;
  }

  #checkState(state: State): void {
    if (dateOf(state) - this.#environment.catalog.now() > CLOCK_SLACK_MS)
      this.#warn('The latest change to this volume', dateOf(state));
  }

  /** A folder on another machine dates its files by that machine's clock. */
  checkUpload(id: string): void {
    const { catalog } = this.#environment;
    const time = catalog.uploadsOf(id)[0]?.time;
    if (time && Math.abs(time - catalog.now()) > DAY) this.#warn('An image that was just stored', time);
  }

  /** The time and dating of the state that follows this one. */
  async next(state: State): Promise<Pick<State, 'time' | 'dating'>> {
    this.#clock ??= await clockIdOf(this.#environment);
    this.#checkState(state);
    const now = this.#environment.catalog.now();
    const next = datedAfter(state, now, this.#clock);
    if (next.dating?.gap?.to === now && now - dateOf(state) > LEAP_MS)
      this.#warn(
        'The latest change to this volume',
        dateOf(state),
        'If it is not that old, a clock is wrong.',
      );
    return next;
  }
}
