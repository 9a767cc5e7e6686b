import type { World } from '../../../e2e/web/support/world.ts';

export type Sizes = Record<string, number>;

/** What a suite works with while it runs. */
export interface Bench<S extends Sizes = Sizes> {
  world: World;
  sizes: S;
  /** Adds one sample to a cell of the suite's table. A row's name ends in its unit. */
  record(row: string, column: string, value: number): void;
  /** Every item once for each run. The order turns round between runs, so that drift favours none. */
  turns<T>(items: readonly T[]): T[];
}

/** The median of a cell. It is NaN if that was not measured. */
export type Lookup = (row: string, column: string) => number;

export interface Target {
  what: string;
  unit: string;
  bound: 'at least' | 'at most' | 'under';
  limit: number;
  value(median: Lookup): number;
}

export interface Suite<S extends Sizes = Sizes> {
  name: string;
  title: string;
  /** Programs that must be on the PATH. */
  needs: string[];
  /** The sizes for which the targets are set, and those of `--quick`. */
  sizes: S;
  quick: Partial<S>;
  /** How the figures came about, in Markdown. */
  method(sizes: S): string;
  run(bench: Bench<S>): Promise<void>;
  targets: Target[];
}

export const defineSuite = <S extends Sizes>(suite: Suite<S>): Suite => suite;

const target =
  (bound: Target['bound']) =>
  (what: string, limit: number, unit: string, value: Target['value']): Target => ({
    what,
    unit,
    bound,
    limit,
    value,
  });

export const atLeast = target('at least');
export const atMost = target('at most');
export const under = target('under');

export const cell = (row: string, column: string) => (median: Lookup) => median(row, column);

export const ratio = (row: string, column: string, to: string) => (median: Lookup) =>
  median(row, column) / median(row, to);
