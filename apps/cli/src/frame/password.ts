import { FfsError } from '@ffs/core';
import { ask } from './prompt.ts';
import { quote } from './quote.ts';
import { readTextFile } from './text-file.ts';

const MAX_FILE_BYTES = 64 * 1024;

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

/** The password from the file or the environment, if either has one. */
export async function givenPassword({ file, variable }: PasswordSource): Promise<string | undefined> {
  if (file === undefined) return process.env[variable] || undefined;
  const text = await readTextFile(file, 'password file', MAX_FILE_BYTES);
  const password = text.replace(/(\r\n|\n|\r)$/, '');
  if (password === '') throw new FfsError('usage', `The password file ${quote(file)} is empty.`);
  return password;
}

export function askPassword({ flag, variable }: PasswordSource, question: string): Promise<string> {
  return ask(question, { hidden: true, otherwise: `Give the password with ${flag} or ${variable}.` });
}

export async function readPassword(source: PasswordSource, question = 'Password:'): Promise<string> {
  const password = (await givenPassword(source)) ?? (await askPassword(source, question));
  if (password === '') throw new FfsError('usage', 'No password was given.');
  return password;
}
