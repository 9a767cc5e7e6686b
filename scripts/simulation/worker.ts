import type { Outcome, Task } from './run-seeds.ts';

const { simulate } = await import('../../packages/client/test/simulation/simulate.ts');

process.on('message', async ({ seed, ...options }: Task) => {
  const outcome: Outcome = { seed, lines: 0, counts: {} };
  try {
    outcome.counts = await simulate(seed, { ...options, log: () => outcome.lines++ });
  } catch (error) {
    [outcome.failure] = (error instanceof Error ? error.message : String(error)).split('\n');
  }
  process.send?.(outcome);
});
process.send?.('ready');
