import { fstatSync, openSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import { isatty, ReadStream } from 'node:tty';
import { FfsError } from '@ffs/core';
import { onWindows } from '@ffs/core/disk';
import { Output } from './output.ts';
import { printable } from './quote.ts';

/** With no terminal FFS never asks anything. */
export function canAsk(): boolean {
  return isatty(2) && (isatty(0) || openTerminal()?.destroy() !== undefined);
}

/** The terminal itself, for when standard input carries data, as in `tar c . | ffs put STORE - /a.tar`. */
function openTerminal(): ReadStream | undefined {
  try {
    if (fstatSync(0).isCharacterDevice()) return undefined;
    return new ReadStream(onWindows ? openSync('//./CONIN$', 'r+') : openSync('/dev/tty', 'r'));
  } catch {
    return undefined;
  }
}

/** Reads a line from the terminal. Without one it is a usage error that ends with `otherwise`. */
export function ask(question: string, options: { hidden?: boolean; otherwise: string }): Promise<string> {
  if (!canAsk()) throw new FfsError('usage', `There is no terminal to ask on. ${options.otherwise}`);
  new Output({}).endProgress();
  const prompt = `${printable(question)} `;
  const output = options.hidden
    ? new Writable({ write: (_chunk, _encoding, done) => done() })
    : process.stderr;
  const terminal = isatty(0) ? undefined : openTerminal();
  // This turns echo off, which must happen before the prompt invites typing.
  const reader = createInterface({
    input: terminal ?? process.stdin,
    output,
    terminal: true,
    historySize: 0,
  });
  if (options.hidden) process.stderr.write(prompt);
  return new Promise((resolve, reject) => {
    let answer: string | undefined;
    reader.question(prompt, (line) => {
      answer = line;
      reader.close();
    });
    reader.on('close', () => {
      terminal?.destroy();
      if (options.hidden || answer === undefined) process.stderr.write('\n');
      if (answer === undefined) reject(new FfsError('cancelled', 'Cancelled.'));
      else resolve(answer);
    });
  });
}

/** A yes-or-no question whose default is no. */
export async function askYesNo(question: string, otherwise: string): Promise<boolean> {
  return /^y(es)?$/i.test((await ask(`${question} [y/N]`, { otherwise })).trim());
}
