import { FfsError } from '@ffs/core';
import type { Command } from 'commander';
import type { CommonOptions } from '../frame/command.ts';
import { generatePassphrase, readNewPassword } from '../frame/new-password.ts';
import type { PasswordSource } from '../frame/password.ts';
import type { Session } from '../frame/session.ts';

export interface NewPasswordOptions extends CommonOptions {
  newPasswordFile?: string;
  generatePassword?: boolean;
  force?: boolean;
}

export function addNewPasswordOptions(command: Command): Command {
  return command
    .option(
      '--new-password-file <file>',
      'read the new password from a file, not from FFS_NEW_PASSWORD or a prompt',
    )
    .option('--generate-password', 'make up a passphrase and print it')
    .option('--force', 'take a guessable password although the store is public');
}

export function newPasswordSource({ newPasswordFile }: NewPasswordOptions): PasswordSource {
  return { file: newPasswordFile, flag: '--new-password-file', variable: 'FFS_NEW_PASSWORD' };
}

/** The password to set. A generated one is shown at once, since the command may not reach its end. */
export async function chooseNewPassword({ store, out }: Session, options: NewPasswordOptions) {
  if (!options.generatePassword) {
    return {
      password: await readNewPassword(newPasswordSource(options), { store, force: options.force, out }),
    };
  }
  if (options.newPasswordFile !== undefined) {
    throw new FfsError('usage', 'Give --generate-password or --new-password-file, not both.');
  }
  const generated = await generatePassphrase();
  out.secret(['Write down the passphrase that is about to be set:', '', `    ${generated}`, '']);
  return { password: generated, generated };
}
