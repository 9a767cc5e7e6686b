import { stat } from 'node:fs/promises';
import { FfsError, hasCode } from '@ffs/core';
import { ask } from './prompt.ts';
import { quote } from './quote.ts';
import { readTextFile } from './text-file.ts';

const MAX_FILE_BYTES = 64 * 1024;

const PASSWORD_VARIABLE = /^FFS_(\w+_)?PASSWORD$/;

/** What this process knows of its passwords. A background mount gets it over a pipe. */
export const passwordState = {
  variables: {} as Record<string, string | undefined>,
  /** What looks unintended in the passwords that were read, in whole sentences. */
  doubts: [] as string[],
};

/** From here on no child process inherits one, whatever starts it. */
export function takePasswordsFromEnvironment(): void {
  for (const name of Object.keys(process.env).filter((name) => PASSWORD_VARIABLE.test(name))) {
    passwordState.variables[name] = process.env[name];
    delete process.env[name];
  }
}

export function passwordVariable(name: string): string | undefined {
  return (passwordState.variables[name] ?? process.env[name]) || undefined;
}

/** Where one password may come from, in this order, before the terminal is asked. */
export interface PasswordSource {
  file: string | undefined;
  /** The option that gives `file`, for messages. */
  flag: string;
  variable: string;
}

/** The password that opens a volume. */
export function mainPassword(options: { passwordFile?: string }): PasswordSource {
  return { file: options.passwordFile, flag: '--password-file', variable: 'FFS_PASSWORD' };
}

/** A pipe can be read only once. */
const piped = new Map<string, string>();

/** The password from the file or the environment, if either has one. */
export async function givenPassword({ file, flag, variable }: PasswordSource): Promise<string | undefined> {
  if (file === undefined) return noteDoubts(passwordVariable(variable), variable);
  const text = piped.get(flag) ?? (await readTextFile(file, 'password file', MAX_FILE_BYTES));
  // After statSync on a pipe, Node stops following the links to packages that it has yet to load.
  if (!(await stat(file).catch(() => undefined))?.isFile()) piped.set(flag, text);
  const password = text.replace(/(\r\n|\n|\r)$/, '');
  if (password === '') throw new FfsError('usage', `The password file ${quote(file)} is empty.`);
  return noteDoubts(password, `The password file ${quote(file)}`);
}

export async function askPassword({ flag, variable }: PasswordSource, question: string): Promise<string> {
  const otherwise = `Give the password with ${flag} or ${variable}.`;
  return noteDoubts(await ask(question, { hidden: true, otherwise }), 'What was typed');
}

export async function readPassword(source: PasswordSource, question = 'Password:'): Promise<string> {
  const password = (await givenPassword(source)) ?? (await askPassword(source, question));
  if (password === '') throw new FfsError('usage', 'No password was given.');
  return password;
}

const ODDITIES: [RegExp, string][] = [
  [/^\s*[\r\n]|[\r\n]\s*$/, 'a blank line or an extra line ending'],
  [/[\r\n]/, 'more than one line'],
  [/^\s|\s$/, 'a space at one end'],
  [/[^\S ]/, 'a tab or a special space, such as a no-break one'],
  [/[\p{Cc}\p{Cf}]/u, 'an invisible character'],
];

function noteDoubts<T extends string | undefined>(password: T, origin: string): T {
  const oddity = ODDITIES.find(([pattern]) => pattern.test(password ?? ''))?.[1];
  if (oddity) passwordState.doubts.push(`${origin} has ${oddity}, which counts as part of the password.`);
  return password;
}

/** Adds to the error for a wrong password what is likely to be wrong with it. */
export function withLikelyCause(error: unknown): unknown {
  const doubts = [...new Set(passwordState.doubts)];
  if (!hasCode(error, 'no-volume') || doubts.length === 0) return error;
  return new FfsError(error.code, [error.message, ...doubts].join(' '), { next: error.next, cause: error });
}
