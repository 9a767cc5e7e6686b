import type { Command } from 'commander';

export interface Word {
  word: string;
  description: string;
}

export interface Flag extends Word {
  short: string | undefined;
  takesValue: boolean;
  choices: string[];
}

/** What may follow one command on a command line. */
export interface Context {
  /** `ffs`, `ffs name`, `ffs name add`. */
  path: string;
  /** Its subcommands, or the fixed choices for its argument. */
  words: Word[];
  flags: Flag[];
  takesStore: boolean;
}

export function describeCommands(command: Command, parents: string[] = []): Context[] {
  const help = command.createHelp();
  const names = [...parents, command.name()];
  const choices = command.registeredArguments.flatMap(({ argChoices = [], description }) =>
    argChoices.map((word) => ({ word, description })),
  );
  const options = [...help.visibleOptions(command), ...help.visibleGlobalOptions(command)];
  const context = {
    path: names.join(' '),
    words: [
      ...command.commands.map((child) => ({ word: child.name(), description: child.summary() })),
      ...choices,
    ],
    flags: options.flatMap(({ long, short, description, required, argChoices = [] }) =>
      long ? [{ word: long, short, description, takesValue: required, choices: argChoices }] : [],
    ),
    takesStore: command.registeredArguments.some((argument) => argument.name() === 'store'),
  };
  return [context, ...command.commands.flatMap((child) => describeCommands(child, names))];
}
