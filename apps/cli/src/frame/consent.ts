import { FfsError } from '@ffs/core';
import { Option } from 'commander';
import { askYesNo, canAsk } from './prompt.ts';

export function yesOption(): Option {
  return new Option('-y, --yes', 'do not ask');
}

/** Returns if `--yes` was given or the user agrees, and throws otherwise. */
export async function confirm(question: string, options: { yes?: boolean }): Promise<void> {
  if (options.yes || (await askYesNo(question, `To answer "${question}" with yes, add --yes.`))) return;
  throw new FfsError('cancelled', 'Cancelled. Nothing was changed.');
}

/** For a step that the command line has spelt out: a person gets a second chance, and a script goes on. */
export async function confirmOnTerminal(question: string, options: { yes?: boolean }): Promise<void> {
  if (canAsk()) await confirm(question, options);
}
