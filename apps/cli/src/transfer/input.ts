import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import { addAbortSignal, type Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { FfsError, nameToBytes } from '@ffs/core';
import { onWindows } from '@ffs/core/disk';
import { statOfStream } from '../frame/streams.ts';

const SIGNAL_DELAY_MS = 100;

/** Ctrl-C ends the program that feeds the pipe too, and the end of input may be seen before the signal. */
async function requireNotInterrupted(signal: AbortSignal): Promise<void> {
  await sleep(SIGNAL_DELAY_MS);
  signal.throwIfAborted();
}

/** `process.stdin` would read a folder or a disk's device as an empty file. */
function standardInput(): Readable {
  // Windows allows neither, and may not say what the stream is.
  if (onWindows) return process.stdin;
  const stat = statOfStream(0);
  if (stat.isDirectory())
    throw new FfsError('usage', 'Standard input is a folder. Give its path in place of -.');
  const isStored = stat.isFile() || stat.isBlockDevice();
  return isStored ? createReadStream('', { fd: 0, autoClose: false }) : process.stdin;
}

/** A local file, or standard input for `-`. */
export async function* inputOf(
  local: string,
  signal = new AbortController().signal,
): AsyncGenerator<Uint8Array> {
  yield* addAbortSignal(
    signal,
    local === '-' ? standardInput() : createReadStream(Buffer.from(nameToBytes(local))),
  );
  await requireNotInterrupted(signal);
}

/** What a shell command prints. It throws at the end, unless the command has exited with 0. */
export async function* outputOf(command: string, signal: AbortSignal): AsyncGenerator<Uint8Array> {
  const child = spawn(command, { shell: true, stdio: ['inherit', 'pipe', 'inherit'] });
  const exited = once(child, 'exit');
  exited.catch(() => {});
  const stop = () => child.kill();
  signal.addEventListener('abort', stop);
  try {
    yield* addAbortSignal(signal, child.stdout);
    const [status, killedBy] = await exited;
    await requireNotInterrupted(signal);
    const ending = killedBy ? `was ended by ${killedBy}` : `exited with ${status}`;
    if (status !== 0) throw new Error(`The command ${ending}, so its output is not stored.`);
  } finally {
    signal.removeEventListener('abort', stop);
    stop();
  }
}
