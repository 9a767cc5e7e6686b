import { FfsError } from '@ffs/core';
import type { Command } from 'commander';
import { Output } from './output.ts';

/** A run would pass for a backup, and lack what the first value stood for. */
const REFUSED: Record<string, string> = {
  '--from-command': 'Give each command a put of its own.',
};

/** Tells of an option that takes one value and gets two. The last counts, since a script may override its own default. */
export function watchRepeatedOptions(command: Command): void {
  for (const option of command.options.filter(({ required }) => required)) {
    const given = new Set<string>();
    command.on(`option:${option.name()}`, (text: string) => {
      const isRepeatable = Array.isArray(command.getOptionValue(option.attributeName()));
      if (isRepeatable || given.has(text) || given.add(text).size !== 2) return;
      const flag = `--${option.name()}`;
      if (REFUSED[flag]) throw new FfsError('usage', `${flag} takes one value. ${REFUSED[flag]}`);
      new Output({}).warn(`${flag} takes one value, so only the last one counts.`);
    });
  }
  command.commands.forEach(watchRepeatedOptions);
}
