import { constants } from 'node:os';
import { type ErrorCode, FfsError } from '@ffs/core';
import { withAdvice } from './advice.ts';
import { quote } from './quote.ts';

export const EXIT = { failed: 1, usage: 2, noVolume: 3, store: 4, damage: 5 } as const;

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

const STATUS_OF_CODE: Partial<Record<ErrorCode, number>> = {
  usage: EXIT.usage,
  'no-volume': EXIT.noVolume,
  unreachable: EXIT.store,
  restricted: EXIT.store,
  full: EXIT.store,
  'image-missing': EXIT.damage,
  damaged: EXIT.damage,
  'rolled-back': EXIT.damage,
};

export function exitStatusOf(error: unknown): number {
  return (error instanceof FfsError && STATUS_OF_CODE[error.code]) || EXIT.failed;
}

/** Sets the status that the process will end with, unless a higher one is already set. */
export function raiseExitStatus(status: number): void {
  process.exitCode = Math.max(Number(process.exitCode ?? 0), status);
}

/** An error as one message for people. A system error loses its code and the name of the call. */
export function describeError(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  if (error instanceof FfsError) {
    const { path, message, next } = error;
    return withAdvice(path ? message.replace(path, () => quote(path)) : message, next);
  }
  const { syscall, path } = error as NodeJS.ErrnoException;
  if (!syscall) return error.message;
  return path ? `${quote(path)}: ${systemReason(error)}` : systemReason(error);
}

/** `permission denied`, from Node's `EACCES: permission denied, open '/a'`. */
export function systemReason(error: Error): string {
  return /^E[A-Z0-9]+: ([^,]+)/.exec(error.message)?.[1] ?? error.message;
}

/** Aborts at the first SIGINT, SIGTERM or SIGHUP, so that work can be saved. A second one ends the process. */
export function interruptSignal(): AbortSignal {
  const controller = new AbortController();
  for (const name of STOP_SIGNALS) {
    process.on(name, () => {
      raiseExitStatus(128 + constants.signals[name]);
      if (controller.signal.aborted) process.exit();
      controller.abort();
    });
  }
  return controller.signal;
}

/** For commands that run until they are stopped. From this call on, these signals do not end the process. */
export function nextSignal(): Promise<void> {
  return new Promise((resolve) => {
    for (const name of STOP_SIGNALS) process.on(name, () => resolve());
  });
}
