import { FfsError, hasCode, type NextStep } from '@ffs/core';

/** A `problem` keeps a volume from working, a `warning` deserves a change, and a `note` only matters for some uses. */
export type Status = 'ok' | 'note' | 'warning' | 'problem';

export interface Verdict {
  status: Status;
  message: string;
  next?: NextStep;
  /** What the store threw. */
  error?: FfsError;
}

export interface Finding extends Verdict {
  check: string;
}

/** Runs one check and reports its verdict, if it has one. Resolves with whether later checks can build on it. */
export type Check = (name: string, run: () => Promise<Verdict | undefined>) => Promise<boolean>;

export const ok = (message: string): Verdict => ({ status: 'ok', message });
export const note = (message: string): Verdict => ({ status: 'note', message });
export const warning = (message: string, next?: NextStep): Verdict => ({ status: 'warning', message, next });
export const problem = (message: string): Verdict => ({ status: 'problem', message });

export function failure(error: unknown): Verdict {
  if (!(error instanceof FfsError) || hasCode(error, 'cancelled')) throw error;
  return { ...problem(error.message), next: error.next, error };
}

export function checking(report: (finding: Finding) => void): Check {
  return async (check, run) => {
    const verdict = await run().catch(failure);
    if (verdict) report({ check, ...verdict });
    return verdict?.status !== 'problem';
  };
}
