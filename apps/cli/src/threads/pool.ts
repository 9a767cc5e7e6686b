import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import type { Platform } from '@ffs/core';
import type { Task, TaskResult } from '@ffs/core/tasks';

/** The main thread cannot feed more. */
const MOST_THREADS = 4;
/** Starting the threads costs about as much as this much work. */
const WORTH_THREADS_BYTES = 4 * 2 ** 20;
/** A message costs more than a small task, so tasks go in batches. */
const BATCH_TASKS = 16;
const BATCH_BYTES = 256 * 1024;
const MEMORY_BYTES = 3 * BATCH_BYTES;
/** A small heap is collected often, and with it the large buffers that each task leaves behind. */
const YOUNG_HEAP_MIB = 4;
const { copy } = Buffer.prototype;

/** The arrays of its tasks lie one after another in `memory`. */
export interface BatchMessage {
  memory: SharedArrayBuffer;
  tasks: (Omit<Task, 'arrays'> & { lengths: number[] })[];
}

interface Batch extends BatchMessage {
  view: Uint8Array;
  bytes: number;
  settle: ((result: TaskResult | undefined) => void)[];
}

interface Thread {
  worker: Worker;
  /** In the order of their answers. */
  batches: Batch[];
}

/** Runs tasks on other threads. Whatever it gives no result for, the caller does itself. */
export class ThreadPool {
  readonly #script: URL;
  readonly #size: number;
  readonly #threads = new Set<Thread>();
  readonly #spareMemory: SharedArrayBuffer[] = [];
  #bytesUntilStart = WORTH_THREADS_BYTES;
  #gathering: Batch | undefined;

  constructor(script: URL, size: number) {
    this.#script = script;
    this.#size = size;
  }

  run({ arrays, ...task }: Task): Promise<TaskResult | undefined> | undefined {
    const bytes = arrays.reduce((sum, { length }) => sum + length, 0);
    if (this.#bytesUntilStart > 0) {
      this.#bytesUntilStart -= bytes;
      for (let i = 0; this.#bytesUntilStart <= 0 && i < this.#size; i++) this.#start();
    }
    if (this.#threads.size === 0 || bytes > MEMORY_BYTES - BATCH_BYTES) return undefined;
    const batch = this.#gathering ?? this.#newBatch();
    // `set` would copy into shared memory a byte at a time.
    for (const array of arrays) batch.bytes += copy.call(array, batch.view, batch.bytes);
    batch.tasks.push({ ...task, lengths: arrays.map(({ length }) => length) });
    const result = new Promise<TaskResult | undefined>((resolve) => batch.settle.push(resolve));
    if (batch.bytes >= BATCH_BYTES || batch.tasks.length >= BATCH_TASKS) this.#send(batch);
    return result;
  }

  #newBatch(): Batch {
    const memory = this.#spareMemory.pop() ?? new SharedArrayBuffer(MEMORY_BYTES);
    const batch = { memory, view: new Uint8Array(memory), tasks: [], bytes: 0, settle: [] };
    this.#gathering = batch;
    setImmediate(() => this.#gathering === batch && this.#send(batch));
    return batch;
  }

  #send(batch: Batch): void {
    this.#gathering = undefined;
    const threads = [...this.#threads].sort((a, b) => a.batches.length - b.batches.length);
    // A caller that waits for each task before it gives the next is quicker by itself.
    const isAlone = batch.tasks.length === 1 && threads.every(({ batches }) => batches.length === 0);
    if (threads.length === 0 || isAlone) this.#finish(batch, []);
    else {
      const [{ worker, batches }] = threads;
      batches.push(batch);
      worker.ref();
      worker.postMessage({ memory: batch.memory, tasks: batch.tasks } satisfies BatchMessage);
    }
  }

  #finish({ memory, settle }: Batch, results: (TaskResult | undefined)[]): void {
    this.#spareMemory.push(memory);
    for (const [i, resolve] of settle.entries()) resolve(results[i]);
  }

  #start(): void {
    let worker: Worker;
    try {
      worker = new Worker(this.#script, {
        env: {},
        resourceLimits: { maxYoungGenerationSizeMb: YOUNG_HEAP_MIB },
      });
    } catch {
      return;
    }
    const thread: Thread = { worker, batches: [] };
    this.#threads.add(thread);
    worker.on('message', (results: (TaskResult | undefined)[]) => {
      const batch = thread.batches.shift();
      if (thread.batches.length === 0) worker.unref();
      if (batch) this.#finish(batch, results);
    });
    // An exit follows.
    worker.on('error', () => {});
    worker.on('exit', () => {
      this.#threads.delete(thread);
      for (const batch of thread.batches.splice(0)) this.#finish(batch, []);
    });
    worker.unref();
  }
}

/** `base` with the machine's other cores. The build puts the threads' script beside every other. */
export function withThreads(base: Platform): Platform {
  const size = Math.min(availableParallelism(), MOST_THREADS);
  const pool = new ThreadPool(new URL('./thread.js', import.meta.url), size);
  return size > 1 ? { ...base, onThread: (task) => pool.run(task) } : base;
}
