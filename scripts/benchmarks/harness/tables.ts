import { figure, median } from './numbers.ts';
import type { Result } from './results.ts';
import type { Suite, Target } from './suite.ts';

function table(head: string[], align: string[], rows: string[][]): string {
  return [head, align, ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

function columnsOf({ samples }: Result): string[] {
  return [...new Set(Object.values(samples).flatMap(Object.keys))];
}

function summary(samples: number[] | undefined): string {
  if (!samples) return '';
  const [least, most] = [Math.min(...samples), Math.max(...samples)].map(figure);
  return least === most ? least : `${figure(median(samples))} (${least}–${most})`;
}

export function figuresTable(result: Result): string {
  const columns = columnsOf(result);
  const rows = Object.entries(result.samples).map(([row, cells]) => [
    row,
    ...columns.map((column) => summary(cells[column])),
  ]);
  return table(['', ...columns], ['---', ...columns.map(() => '--:')], rows);
}

function verdict({ bound, limit }: Target, value: number): string {
  if (Number.isNaN(value)) return 'not measured';
  const met = { 'at least': value >= limit, 'at most': value <= limit, under: value < limit }[bound];
  return met ? 'met' : 'MISSED';
}

function targetRows(suite: Suite, result: Result): string[][] {
  const lookUp = (row: string, column: string) => median(result.samples[row]?.[column] ?? []);
  const isReduced = Object.entries(suite.sizes).some(([name, size]) => result.sizes[name] !== size);
  return suite.targets.map((target) => {
    const value = target.value(lookUp);
    const withUnit = (number: number) =>
      `${figure(number)}${/^\w/.test(target.unit) ? ' ' : ''}${target.unit}`;
    return [
      target.what,
      `${target.bound} ${withUnit(target.limit)}`,
      Number.isNaN(value) ? '' : withUnit(value),
      verdict(target, value) + (isReduced ? ', at other sizes' : ''),
    ];
  });
}

/** Empty if the suite has no targets. */
export function targetsTable(suite: Suite, result: Result): string {
  const rows = targetRows(suite, result);
  if (rows.length === 0) return '';
  return table(['', 'Target', 'Measured', 'Result'], ['---', '---', '--:', '---'], rows);
}
