import { setTimeout as sleep } from 'node:timers/promises';

export { KIB, MIB, seededBytes, sha256, writeSeededFile, writeTree } from './data.ts';
export { CLI, Machine, PASSWORD, REPOSITORY, type Result, type Running, Sandbox } from './sandbox.ts';
export { describeTree, imagesIn, storedBytes } from './trees.ts';
export { boundByModes, inShell, onTerminal } from './wrappers.ts';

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
