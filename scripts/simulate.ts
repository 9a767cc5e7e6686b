import { parseArgs } from 'node:util';
import { ALL_EVENTS, EVENTS, type Event } from '../packages/client/test/simulation/events.ts';
import { runSeeds } from './simulation/run-seeds.ts';

const USAGE = `Usage: scripts/simulate [--first SEED] [--seeds COUNT] [--jobs COUNT] [--only EVENTS] [--without EVENTS]
                        [--always EVENTS] [--verbose] [--trace]

EVENTS are some of these, with commas between them:
${Object.entries(EVENTS)
  .map(([name, meaning]) => `  ${name.padEnd(12)}${meaning}`)
  .join('\n')}`;

function refuse(): never {
  console.error(USAGE);
  process.exit(2);
}

function parse() {
  const [text, flag] = [{ type: 'string' }, { type: 'boolean' }] as const;
  const options = {
    first: text,
    seeds: text,
    jobs: text,
    only: text,
    without: text,
    always: text,
    verbose: flag,
    trace: flag,
  };
  try {
    return parseArgs({ options }).values;
  } catch {
    return refuse();
  }
}

const numberOf = (text: string | undefined) =>
  text === undefined ? undefined : /^[1-9]\d*$/.test(text) ? Number(text) : refuse();
const eventsOf = (text: string | undefined) =>
  text
    ?.split(',')
    .filter(Boolean)
    .map((name): Event => ALL_EVENTS.find((event) => event === name) ?? refuse());

const values = parse();
const isVerbose = values.verbose || values.trace;
const first = numberOf(values.first) ?? 1;
const count = numberOf(values.seeds) ?? (isVerbose ? 1 : 10_000);
const without = eventsOf(values.without) ?? [];
const events = (eventsOf(values.only) ?? ALL_EVENTS).filter((event) => !without.includes(event));
const always = eventsOf(values.always);

const run = {
  first,
  count,
  events,
  always,
  isVerbose,
  tracesStores: values.trace,
  jobs: numberOf(values.jobs),
};

const began = performance.now();
const totals: Record<string, number> = {};
const failures = new Map<string, { seed: number; lines: number }[]>();
for await (const { seed, failure, lines, counts } of runSeeds(run)) {
  for (const [what, times] of Object.entries(counts)) totals[what] = (totals[what] ?? 0) + times;
  if (failure === undefined) continue;
  console.log(`seed ${seed}: ${failure}`);
  const [kind] = failure.split(': ');
  failures.set(kind, [...(failures.get(kind) ?? []), { seed, lines }]);
}

const happened = Object.keys(totals)
  .sort()
  .map((what) => `${what} ${totals[what]}`);
console.log(`In the stories that passed: ${happened.join(', ')}`);
for (const [kind, stories] of failures) {
  const shortest = stories.toSorted((a, b) => a.lines - b.lines).slice(0, 3);
  console.log(`${stories.length} × ${kind} (shortest: ${shortest.map(({ seed }) => seed).join(', ')})`);
}
const failed = [...failures.values()].flat().length;
console.log(
  `${count - failed} passed, ${failed} failed, in ${Math.round((performance.now() - began) / 1000)} s`,
);
process.exitCode = failed > 0 ? 1 : 0;
