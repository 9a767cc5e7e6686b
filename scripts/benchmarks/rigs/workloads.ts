import { randomBytes } from 'node:crypto';
import { closeSync, fsyncSync, openSync, readSync, writeSync } from 'node:fs';
import { KIB, MIB } from '../../../e2e/support/index.ts';
import { figure, stopwatch } from '../harness/numbers.ts';

// These block the thread, to add as little as possible to each system call.

export const PAGE = 4 * KIB;
const outgoing = randomBytes(MIB);
const incoming = Buffer.alloc(MIB);

export interface Done {
  count: number;
  seconds: number;
}

export const capSentence = (cap: number, step = 'A step') =>
  cap > 0 ? ` ${step} stops after ${figure(cap)} s, and its rate is that of the work done by then.` : '';

/** Stops early after `cap` seconds, unless that is 0. */
export function repeat(times: number, cap: number, step: (index: number) => void): Done {
  const elapsed = stopwatch();
  let count = 0;
  while (count < times && !(cap > 0 && elapsed() > cap)) step(count++);
  return { count, seconds: elapsed() };
}

/** Random bytes with `index` in each page, so that no two pieces are equal and a read can be checked. */
export function writePiece(file: number, index: number, length: number): void {
  for (let at = 0; at < length; at += PAGE) outgoing.writeUInt32LE(index, at);
  if (writeSync(file, outgoing, 0, length) !== length) throw new Error(`Piece ${index} was written in part.`);
}

export function readPiece(file: number, index: number, length: number): void {
  const isRight =
    readSync(file, incoming, 0, length, null) === length && incoming.readUInt32LE(length - PAGE) === index;
  if (!isRight) throw new Error(`Piece ${index} came back wrong.`);
}

export function withFile<T>(path: string, flags: string, use: (file: number) => T): T {
  const file = openSync(path, flags);
  try {
    return use(file);
  } finally {
    closeSync(file);
  }
}

/** Counts MiB. */
export function writeLargeFile(path: string, mib: number, cap = 0): Done {
  const elapsed = stopwatch();
  const { count } = withFile(path, 'w', (file) => {
    const done = repeat(mib, cap, (index) => writePiece(file, index, MIB));
    fsyncSync(file);
    return done;
  });
  return { count, seconds: elapsed() };
}

export function readLargeFile(path: string, mib: number, cap = 0): Done {
  const elapsed = stopwatch();
  const { count } = withFile(path, 'r', (file) => repeat(mib, cap, (index) => readPiece(file, index, MIB)));
  return { count, seconds: elapsed() };
}
