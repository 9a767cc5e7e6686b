import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { REPOSITORY } from '../../../e2e/support/index.ts';
import { loadResult, type Result } from '../harness/results.ts';
import type { Suite } from '../harness/suite.ts';
import { chartOf } from './chart.ts';
import { figuresTable, type Measured, targetsTable } from './tables.ts';

const DOCS = join(REPOSITORY, 'docs');
const CHARTS = 'charts';

function provenance({ command, commit, note, runs, samples }: Result): string {
  const counts = Object.values(samples).flatMap((cells) => Object.values(cells).map(({ length }) => length));
  const fewest = Math.min(...counts);
  const unfinished = fewest < runs && `Some figures rest on only ${fewest} of the ${runs} runs.`;
  return [`From \`${command}\` at commit ${commit}.`, unfinished, note].filter(Boolean).join(' ');
}

function section({ suite, result }: Measured): string {
  const heading = `### ${suite.title}`;
  if (!result) return `${heading}\n\nNot measured. \`scripts/bench ${suite.name}\` does it.`;
  const chart = suite.chart && `![A chart of the table below](${CHARTS}/${suite.name}.svg)`;
  return [heading, suite.method(result.sizes), chart, figuresTable(result), provenance(result)]
    .filter(Boolean)
    .join('\n\n');
}

function machine(results: Result[]): string {
  const distinct = (values: string[]) => [...new Set(values)];
  const hardware = distinct(results.map((result) => result.hardware)).join('; ');
  return `Measured on ${hardware}, with ${distinct(results.flatMap(({ versions }) => versions)).join(', ')}.`;
}

/** Rewrites the marked parts of docs/performance.md, and the charts. False if there is nothing to report. */
export function writeReport(suites: Suite[], folder: string): boolean {
  const measured = suites.map((suite) => ({ suite, result: loadResult(folder, suite.name) }));
  const results = measured.flatMap(({ result }) => result ?? []);
  if (results.length === 0) return false;

  rmSync(join(DOCS, CHARTS), { recursive: true, force: true });
  mkdirSync(join(DOCS, CHARTS));
  for (const { suite, result } of measured) {
    if (!suite.chart || !result) continue;
    writeFileSync(join(DOCS, CHARTS, `${suite.name}.svg`), chartOf(suite.title, result, suite.chart));
  }
  const parts: Record<string, string> = {
    targets: `${machine(results)}\n\n${targetsTable(measured)}`,
    results: measured.map(section).join('\n\n'),
  };
  const path = join(DOCS, 'performance.md');
  const page = readFileSync(path, 'utf8').replace(
    /(<!-- generated: (\w+) -->)[\s\S]*?(<!-- end -->)/g,
    (_, start, name, end) => `${start}\n\n${parts[name]}\n\n${end}`,
  );
  writeFileSync(path, page);
  return true;
}
