import { setTimeout as sleep } from 'node:timers/promises';
import type { Running } from './sandbox.ts';

/** Polls until `probe` gives something truthy, and returns that. */
export async function waitFor<T>(
  what: string,
  probe: () => T | Promise<T>,
  timeoutMs = 120_000,
): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await sleep(20)) {
    const value = await probe();
    if (value) return value;
  }
  throw new Error(`Gave up waiting for ${what}.`);
}

/** For a command on a terminal. The function that it gives waits for a new question, and then types. */
export function typist({ child, output }: Running) {
  let seen = 0;
  return async (question: string, keys: string | (() => Promise<string>)): Promise<void> => {
    const isAsked = () => output().includes(question, seen);
    await waitFor(question, () => isAsked() || child.exitCode !== null);
    if (!isAsked()) throw new Error(`The command ended without asking "${question}":\n${output()}`);
    seen = output().length;
    child.stdin.write(typeof keys === 'string' ? keys : await keys());
  };
}
