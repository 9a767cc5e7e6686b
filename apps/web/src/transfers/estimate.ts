const WINDOW_MS = 20_000;
const SHORTEST_MS = 3000;

/** Estimates the time left from the recent pace alone, so that a slow start or a pause does not linger in it. */
export class Estimate {
  #samples: { time: number; done: number }[] = [];

  secondsLeft(done: number, total: number, time = performance.now()): number | undefined {
    if (done !== this.#samples.at(-1)?.done) this.#samples.push({ time, done });
    this.#samples = this.#samples.filter((sample) => sample.done > 0 && time - sample.time <= WINDOW_MS);
    const [first] = this.#samples;
    if (!first || time - first.time < SHORTEST_MS || done <= first.done) return undefined;
    return ((total - done) * (time - first.time)) / (done - first.done) / 1000;
  }
}
