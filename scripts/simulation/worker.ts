import { simulate } from '../../packages/client/test/simulation/simulate.ts';
import type { Outcome, Task } from './run-seeds.ts';

process.on('message', async ({ seed, isVerbose, ...options }: Task) => {
  const outcome: Outcome = { seed, lines: 0, counts: {} };
  try {
    outcome.counts = await simulate(seed, {
      ...options,
      log: isVerbose ? console.log : () => outcome.lines++,
    });
  } catch (error) {
    if (isVerbose) console.log(error);
    [outcome.failure] = (error instanceof Error ? error.message : String(error)).split('\n');
  }
  process.send?.(outcome);
});
process.send?.('ready');
