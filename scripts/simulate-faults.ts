import { simulate } from '../packages/client/test/simulation/simulate.ts';
import { MUTANTS, type Mutant } from './simulation/mutants.ts';
import { runSeeds } from './simulation/run-seeds.ts';

const MOST_SEEDS = Number(process.env.SEEDS ?? 1000);

/** A seed counts only if the product itself passes it. */
async function firstCatch({ events, objection, substitutions }: Mutant): Promise<string | undefined> {
  const choice = { events: [], always: events };
  for (let first = 1; first <= MOST_SEEDS; ) {
    let caught: { seed: number; failure: string } | undefined;
    for await (const { seed, failure } of runSeeds({
      ...choice,
      first,
      count: MOST_SEEDS + 1 - first,
      jobs: 1,
      substitutions,
    })) {
      if (!failure || !objection.test(failure)) continue;
      caught = { seed, failure };
      break;
    }
    if (!caught) break;
    if (await simulate(caught.seed, choice).catch(() => false))
      return `seed ${caught.seed}: ${caught.failure}`;
    first = caught.seed + 1;
  }
  return undefined;
}

const asked = process.argv.slice(2);
if (asked.some((name) => !Object.hasOwn(MUTANTS, name))) {
  console.error(
    'Usage: [SEEDS=1000] scripts/simulate-faults [FAULT...]\n\nWith no FAULT, it tries all of these:',
  );
  for (const [name, { fault }] of Object.entries(MUTANTS)) console.error(`  ${name.padEnd(20)}${fault}`);
  process.exit(2);
}

for (const name of asked.length > 0 ? asked : Object.keys(MUTANTS)) {
  const caught = await firstCatch(MUTANTS[name]);
  console.log(
    `${name.padEnd(20)}${caught ? `found by ${caught.slice(0, 120)}` : `NOT FOUND in ${MOST_SEEDS} seeds`}`,
  );
  if (!caught) process.exitCode = 1;
}
