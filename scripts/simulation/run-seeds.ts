import { fork } from 'node:child_process';
import { EventEmitter, on } from 'node:events';
import { rm } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { dirname } from 'node:path';
import type { Options } from '../../packages/client/test/simulation/world.ts';
import { bundleWorker, type Substitution } from './bundle.ts';

export interface Task extends Omit<Options, 'log'> {
  seed: number;
  /** Prints the story. */
  isVerbose?: boolean;
}

export interface Outcome {
  seed: number;
  /** The first line of the oracle's objection. */
  failure?: string;
  /** The length of the story's log. */
  lines: number;
  counts: Record<string, number>;
}

interface Run extends Omit<Task, 'seed'> {
  first: number;
  count: number;
  /** How many processes share the seeds. One for each core by default. */
  jobs?: number;
  substitutions?: Substitution[];
}

/** Stories make much short-lived garbage, and many errors whose stacks nobody reads. */
const QUICK = [
  '--min-semi-space-size=32',
  '--max-semi-space-size=32',
  '--single-threaded-gc',
  '--stack-trace-limit=0',
];

/** Gives each seed's outcome as it arrives. Leaving the loop early ends the processes. */
export async function* runSeeds({
  first,
  count,
  jobs = availableParallelism(),
  substitutions = [],
  ...options
}: Run) {
  const program = await bundleWorker(substitutions);
  const execArgv = options.isVerbose ? ['--enable-source-maps'] : QUICK;
  const outcomes = new EventEmitter();
  let next = first;
  const workers = Array.from({ length: options.isVerbose ? 1 : Math.min(jobs, count) }, () => {
    const worker = fork(program, { execArgv });
    let seed: number | undefined;
    worker.on('message', (outcome: Outcome | 'ready') => {
      if (outcome !== 'ready') outcomes.emit('outcome', outcome);
      seed = next < first + count ? next++ : undefined;
      if (seed !== undefined && !worker.killed) worker.send({ ...options, seed } satisfies Task);
    });
    worker.on(
      'exit',
      () => worker.killed || outcomes.emit('error', new Error(`A process died at seed ${seed}.`)),
    );
    return worker;
  });
  try {
    let left = count;
    for await (const [outcome] of on(outcomes, 'outcome')) {
      yield outcome as Outcome;
      if (--left === 0) return;
    }
  } finally {
    for (const worker of workers) worker.kill();
    await rm(dirname(program), { recursive: true });
  }
}
