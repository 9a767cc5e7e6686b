import { spawnSync } from 'node:child_process';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import build from '../../e2e/web/support/build.ts';
import { type Plan, runSuite } from './harness/run.ts';
import type { Suite } from './harness/suite.ts';
import { figuresTable, targetsTable } from './harness/tables.ts';
import { SUITES } from './suites/index.ts';

const describe = ({ name, title, sizes }: Suite) =>
  `  ${name.padEnd(14)} ${title}\n${' '.repeat(17)}${Object.entries(sizes)
    .map((pair) => pair.join('='))
    .join(' ')}`.trimEnd();

const HELP = `Usage: scripts/bench [--quick] [--runs N] [--set SIZE=N]... [SUITE...]

  --quick        small sizes and one run
  --runs N       how often to measure (default: 5)
  --set SIZE=N   change one of the sizes listed below
  --results DIR  where the raw results go (default: ~/.cache/ffs-bench)

Suites (all by default):
${SUITES.map(describe).join('\n')}`;

function refuse(message: string): never {
  console.error(`${message} See scripts/bench --help.`);
  process.exit(2);
}

function readArguments() {
  const [flag, text] = [{ type: 'boolean', default: false }, { type: 'string' }] as const;
  const set = { type: 'string', multiple: true } as const;
  try {
    const options = { quick: flag, help: flag, runs: text, results: text, set };
    return parseArgs({ options, allowPositionals: true });
  } catch (error) {
    refuse(`${(error as Error).message.split('. ')[0]}.`);
  }
}

function readSize(setting: string, suites: Suite[]): [string, number] {
  const [, name, value] = /^(\w+)=(\d+(?:\.\d+)?)$/.exec(setting) ?? refuse('--set takes SIZE=NUMBER.');
  if (!suites.some(({ sizes }) => name in sizes)) refuse(`None of these suites has the size ${name}.`);
  return [name, Number(value)];
}

async function measure(suites: Suite[], plan: Plan): Promise<void> {
  if (process.platform !== 'linux') refuse('The benchmarks run on Linux only.');
  const isMissing = (program: string) =>
    spawnSync('sh', ['-c', 'command -v "$1"', 'sh', program]).status !== 0;
  const missing = [...new Set(suites.flatMap(({ needs }) => needs))].filter(isMissing);
  if (missing.length > 0)
    refuse(`Install ${missing.join(', ')} (docs/performance.md says how), or name other suites.`);
  build();
  for (const suite of suites) {
    console.error(`${suite.name}...`);
    try {
      const result = await runSuite(suite, plan);
      const tables = [suite.method(result.sizes), figuresTable(result), targetsTable(suite, result)];
      console.log(`\n## ${suite.title}\n\n${tables.filter(Boolean).join('\n\n')}\n`);
    } catch (error) {
      console.error(`${suite.name} failed:`, error);
      process.exitCode = 1;
    }
  }
}

const { values, positionals } = readArguments();
const results = values.results ?? join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'ffs-bench');
if (values.help) console.log(HELP);
else {
  const named = positionals.map(
    (name) =>
      SUITES.find((suite) => suite.name === name) ?? refuse(`There is no suite ${JSON.stringify(name)}.`),
  );
  const suites = named.length > 0 ? named : SUITES;
  const runs = Number(values.runs ?? (values.quick ? 1 : 5));
  if (!Number.isInteger(runs) || runs < 1 || runs > 1000)
    refuse('--runs takes a whole number from 1 to 1000.');
  const overrides = Object.fromEntries((values.set ?? []).map((setting) => readSize(setting, suites)));
  await measure(suites, { quick: values.quick, runs, overrides, results });
}
