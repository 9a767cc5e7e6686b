import { Argument, type Command } from 'commander';
import { SHELLS } from '../completion/scripts.ts';
import { describeCommands } from '../completion/tree.ts';
import { defineCommand } from '../frame/command.ts';
import { loadProgram } from '../frame/program.ts';

export function register(program: Command): void {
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
      process.stdout.write(SHELLS[shell](describeCommands(await loadProgram())));
    });
}
