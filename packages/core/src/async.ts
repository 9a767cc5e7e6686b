/** Runs tasks one at a time, in the order given. */
export class Mutex {
  #tail: Promise<unknown> = Promise.resolve();
  #tasks = 0;
  readonly #done = () => this.#tasks--;

  get isIdle(): boolean {
    return this.#tasks === 0;
  }

  run<T>(task: () => Promise<T>): Promise<T> {
    this.#tasks++;
    const result = this.#tail.then(task);
    this.#tail = result.then(this.#done, this.#done);
    return result;
  }
}

/** Lets tasks wait for the next change of something. */
export class Signal {
  #waiting: (() => void)[] = [];

  wait(): Promise<void> {
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  notify(): void {
    for (const resolve of this.#waiting.splice(0)) resolve();
  }
}

export function ignore(): undefined {
  return undefined;
}

export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Starts no more tasks after a failure, and waits for those under way before it throws. */
export async function inParallel<T>(
  items: Iterable<T>,
  limit: number,
  task: (item: T) => Promise<unknown>,
): Promise<void> {
  const queue = [...items];
  const failures: unknown[] = [];
  let next = 0;
  const work = async () => {
    while (next < queue.length && failures.length === 0) {
      await task(queue[next++]).catch((error) => failures.push(error));
    }
  };
  await Promise.all(Array.from({ length: Math.min(limit, queue.length) }, work));
  if (failures.length > 0) throw failures[0];
}

export async function toArray<T>(items: AsyncIterable<T>): Promise<T[]> {
  const all: T[] = [];
  for await (const item of items) all.push(item);
  return all;
}
