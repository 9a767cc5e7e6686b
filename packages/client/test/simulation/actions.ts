import type { Event } from './events.ts';
import type { Machine, Process } from './machine.ts';

interface Action {
  weight: number;
  /** Only stories with this event have it. */
  event?: Event;
  run(machine: Machine, process: Process): Promise<unknown>;
}

export type Actions = Record<string, Action>;

/** Runs one of the actions that the story has. */
export async function actAtRandom(machine: Machine, actions: Actions): Promise<void> {
  const { world } = machine;
  const names = Object.entries(actions).flatMap(([name, { weight, event }]) =>
    Array<string>(!event || world.has(event) ? weight : 0).fill(name),
  );
  const name = world.random.pick(names);
  await machine.attempt(async (process) => {
    machine.log(name);
    await actions[name].run(machine, process);
    world.count(name);
  });
}
