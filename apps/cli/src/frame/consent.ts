import { Option } from 'commander';
import { canAsk, confirm } from './prompt.ts';

export function yesOption(): Option {
  return new Option('-y, --yes', 'do not ask');
}

/** For a step that the command line has spelt out: a person gets a second chance, and a script goes on. */
export async function confirmOnTerminal(question: string, options: { yes?: boolean }): Promise<void> {
  if (canAsk()) await confirm(question, options);
}
