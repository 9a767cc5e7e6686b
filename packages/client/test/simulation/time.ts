import assert from 'node:assert/strict';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Random } from '@ffs/core/testing';
import { install } from '@sinonjs/fake-timers';

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const START = Date.UTC(2030, 0, 1);

/** Keeps the true time, and runs processes one store call at a time in a seeded order. */
export class Scheduler {
  readonly #random: Random;
  readonly #paused: (() => void)[] = [];
  /** A pool measures and gives up on its members by the runtime's timers. */
  readonly #timers = install({
    now: START,
    toFake: ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval', 'performance'],
  });

  constructor(random: Random) {
    this.#random = random;
  }

  get now(): number {
    return this.#timers.now;
  }

  pass(ms: number): void {
    this.#timers.jump(Math.ceil(ms));
  }

  /** Lets other processes take a step. */
  pause(): Promise<void> {
    return new Promise((resume) => this.#paused.push(resume));
  }

  /** Call it once. It gives the runtime its own timers back. */
  async run<T>(task: Promise<T>): Promise<T> {
    let isDone = false;
    const end = () => (isDone = true);
    task.then(end, end);
    try {
      for (let idle = 0, steps = 0; ; ) {
        await nextTurn();
        if (isDone) break;
        const resume =
          this.#paused.length > 0 && this.#paused.splice(this.#random.below(this.#paused.length), 1)[0];
        idle = resume ? 0 : idle + 1;
        assert(idle < 200_000, 'Every process waits for another.');
        if (!resume) continue;
        assert(++steps < 200_000, 'A process never ends.');
        resume();
      }
    } finally {
      this.#timers.uninstall();
    }
    return task;
  }
}
