import { checkNewPassword, generatePassphrase } from '@ffs/client';
import { FfsError, hasCode, type Store } from '@ffs/core';
import { describeError } from './exit.ts';
import type { Output } from './output.ts';
import { askPassword, givenPassword, type PasswordSource } from './password.ts';

export { generatePassphrase };

const ATTEMPTS = 3;

interface Setting {
  store: Store;
  /** Take a password that cannot be typed, or a guessable one on a public store. */
  force?: boolean;
  out: Output;
}

/** A password to set. On a terminal it is asked for twice, and a generated passphrase is on offer. */
export async function readNewPassword(source: PasswordSource, setting: Setting): Promise<string> {
  const given = await givenPassword(source);
  if (given !== undefined) {
    const objection = await objectionTo(given, setting);
    if (objection) throw new FfsError('usage', objection);
    return given;
  }
  let generated: string | undefined;
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const typed =
      generated ?? (await askPassword(source, 'New password (Enter for a generated passphrase):'));
    if (typed === '') generated = await generatePassphrase();
    const password = generated ?? typed;
    const question = generated
      ? `Your passphrase is:\n\n    ${generated}\n\nWrite it down, then type it:`
      : 'The same again:';
    let objection = generated ? undefined : await objectionTo(password, setting);
    if (!objection && (await askPassword(source, question)) !== password) objection = 'The two differ.';
    if (!objection) return password;
    setting.out.warn(objection);
  }
  throw new FfsError('usage', 'No password was chosen. Nothing was changed.');
}

async function objectionTo(password: string, { store, force, out }: Setting): Promise<string | undefined> {
  try {
    await checkNewPassword(password, {
      isPublic: store.traits.public,
      force,
      onWarning: (text) => out.warn(text),
    });
  } catch (error) {
    if (hasCode(error, 'usage')) return describeError(error);
    throw error;
  }
}

export function recoveryKeyLines(key: string): string[] {
  return [
    'Recovery key:',
    '',
    `    ${key}`,
    '',
    'It opens the volume in place of any password. Print it or write it down, and',
    'keep it away from this machine. Without a password or this key, nobody can get',
    'the files back.',
  ];
}
