import type { Command } from 'commander';

export interface CommandModule {
  register(program: Command): void;
}

/** Every command, under its heading in the help. Only the one that is asked for gets loaded. */
export const COMMANDS: Record<string, Record<string, () => Promise<CommandModule>>> = {
  Files: {
    mkdir: () => import('./mkdir.ts'),
  },
  'Mount and browser': {},
  'History and sharing': {},
  'Keys and upkeep': {},
  Stores: {},
  'This machine': {},
};
