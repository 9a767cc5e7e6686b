import { Argument, type Command } from 'commander';
import { SHELLS } from '../completion/scripts.ts';
import { describeCommands } from '../completion/tree.ts';
import { defineCommand } from '../frame/command.ts';
import { standardOutput } from '../frame/streams.ts';

export function register(program: Command, loadAllCommands: () => Promise<Command>): void {
  defineCommand(program, 'completion', {
    summary: 'print a completion script for a shell',
    examples: [
      'source <(ffs completion bash)      # in ~/.bashrc',
      'source <(ffs completion zsh)       # in ~/.zshrc, after compinit',
      'ffs completion fish > ~/.config/fish/completions/ffs.fish',
    ],
  })
    .addArgument(new Argument('<shell>', 'the shell').choices(Object.keys(SHELLS)))
    .action(async (shell: keyof typeof SHELLS) => {
      standardOutput.write(SHELLS[shell](describeCommands(await loadAllCommands())));
    });
}
