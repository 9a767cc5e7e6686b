import { World } from '../../../e2e/web/support/world.ts';
import { figure } from './numbers.ts';
import { conditions, type Result, saveResult } from './results.ts';
import type { Sizes, Suite } from './suite.ts';

export interface Plan {
  quick: boolean;
  runs: number;
  /** Sizes that take the place of a suite's own. */
  overrides: Sizes;
  results: string;
}

/** Saves after each sample, so that a suite that is interrupted keeps what it has. */
export async function runSuite(suite: Suite, { quick, runs, overrides, results }: Plan): Promise<Result> {
  const own = Object.entries(overrides).filter(([name]) => name in suite.sizes);
  const sizes = Object.assign({}, suite.sizes, quick ? suite.quick : {}, Object.fromEntries(own));
  const flags = [
    ...(quick ? ['--quick'] : []),
    `--runs ${runs}`,
    ...own.map((pair) => `--set ${pair.join('=')}`),
  ];
  const command = ['scripts/bench', ...flags, suite.name].join(' ');
  const result: Result = {
    suite: suite.name,
    command,
    ...conditions(suite.needs),
    sizes,
    runs,
    samples: {},
  };

  function record(row: string, column: string, value: number): void {
    if (!Number.isFinite(value)) throw new Error(`"${row}" of ${column} came out as ${value}.`);
    result.samples[row] ??= {};
    result.samples[row][column] = [...(result.samples[row][column] ?? []), value];
    console.error(`  ${column}: ${row}: ${figure(value)}`);
    saveResult(results, result);
  }
  const turns = <T>(items: readonly T[]) =>
    Array.from({ length: runs }, (_, run) => (run % 2 ? items.toReversed() : items)).flat();

  const world = new World();
  const interrupt = () => void world.close().finally(() => process.exit(130));
  process.once('SIGINT', interrupt).once('SIGTERM', interrupt);
  try {
    await suite.run({ world, sizes, record, turns });
    return result;
  } finally {
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
    await world.close();
  }
}
