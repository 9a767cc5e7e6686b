import type { Machine } from './machine.ts';

/** A machine that does nothing for some rounds. It stops between two actions, or in the middle of one. */
export class Sleeper {
  readonly machine: Machine;
  isAsleep = false;
  readonly #freezes: boolean;
  #work: Promise<unknown> = Promise.resolve();
  #resume = () => {};
  /** The contents that it may have seen, and may refer to without having their bytes. */
  #known: number[] = [];
  #hasOverslept = false;

  private constructor(machine: Machine, freezes: boolean) {
    this.machine = machine;
    this.#freezes = freezes;
  }

  /** Undefined if the story has no sleepers. */
  static among(machines: Machine[], writers: Machine[]): Sleeper | undefined {
    const { world } = machines[0];
    const freezes = world.has('freeze') && (!world.has('sleep') || world.random.chance(0.5));
    if (freezes) return new Sleeper(world.random.pick(machines), true);
    return world.has('sleep') ? new Sleeper(world.random.pick(writers), false) : undefined;
  }

  /** Resolves once it is asleep, or its work has ended too soon for it to be stopped. */
  async dozeOff(work: Promise<unknown>): Promise<void> {
    const { machine } = this;
    const { world } = machine;
    this.#work = work;
    const woken = new Promise<void>((resolve) => (this.#resume = resolve));
    let callsLeft = this.#freezes ? world.random.below(25) : Infinity;
    const stopped = new Promise<void>((stop) => {
      machine.line.beforeCall = () => {
        if (callsLeft-- > 0) return undefined;
        this.isAsleep = true;
        stop();
        return woken;
      };
    });
    await Promise.race([work, stopped]);
    callsLeft = 0;
    this.isAsleep ||= !this.#freezes;
    if (!this.isAsleep) machine.line.beforeCall = undefined;
    else machine.log(this.#freezes ? 'is stopped' : 'falls asleep');
    this.#known = [...world.ledger.contents.keys()];
  }

  /** Call when the grace period is about to pass. */
  oversleep(): void {
    this.#hasOverslept = true;
  }

  async wake(): Promise<void> {
    const { machine } = this;
    const { world } = machine;
    const { ledger } = world;
    machine.log('wakes');
    if (this.#hasOverslept) {
      world.count(this.#freezes ? 'stopped past the grace period' : 'slept past the grace period');
      // Its changes may keep what others have removed, and whose blocks are gone.
      for (const { size, removedAt } of ledger.writes)
        if (removedAt !== undefined && this.#known.includes(size)) ledger.endangered.add(size);
      // What it had uploaded and never synced may have been collected too.
      for (const { size, acknowledgedAt } of machine.process?.unstored ?? [])
        if (acknowledgedAt === undefined) ledger.endangered.add(size);
    }
    this.isAsleep = false;
    machine.line.beforeCall = undefined;
    this.#resume();
    await this.#work;
  }
}
