import { Random } from '@ffs/core/testing';
import { ALL_EVENTS, type Event } from './events.ts';
import { Scheduler } from './time.ts';

export interface EventChoice {
  /** The events that a story may hold. Each seed draws about a third of them. All by default. */
  events?: readonly Event[];
  /** Events that every story holds. */
  always?: readonly Event[];
}

/** What a seed decides: the story's events, its time, and every draw. */
export class Conditions {
  readonly random: Random;
  readonly scheduler: Scheduler;
  readonly events: Event[];
  /** False while the hosts and the lines behave. */
  isFaulty = false;

  constructor(seed: number, { events = ALL_EVENTS, always = [] }: EventChoice) {
    this.random = new Random(seed);
    const drawn = ALL_EVENTS.filter(() => this.random.chance(0.35));
    this.events = ALL_EVENTS.filter(
      (one) => always.includes(one) || (drawn.includes(one) && events.includes(one)),
    );
    this.scheduler = new Scheduler(this.random);
  }

  get now(): number {
    return this.scheduler.now;
  }

  has(event: Event): boolean {
    return this.events.includes(event);
  }

  fault(probability: number): boolean {
    return this.isFaulty && this.random.chance(probability);
  }
}
