import type { Command } from 'commander';
import { type CommonOptions, defineCommand } from '../frame/command.ts';
import { Output } from '../frame/output.ts';
import { quote } from '../frame/quote.ts';
import { askMountOf } from '../mount/remote.ts';

export function register(program: Command): void {
  defineCommand(program, 'unpin', {
    summary: 'stop keeping a path of a mount on this machine',
    details: 'It takes away the pins at and below the path. The files stay in the volume.',
    examples: ['ffs unpin ~/vault/documents'],
  })
    .argument('<path...>', 'a file or folder in a mount')
    .action(async (paths: string[], options: CommonOptions) => {
      const out = new Output(options);
      const unpinned: string[] = [];
      for (const path of paths)
        unpinned.push(
          ...((await askMountOf<string[]>(path, 'unpin').catch((error) => out.fail(error))) ?? []),
        );
      if (unpinned.length === 0) return;
      out.summary(
        { unpinned },
        unpinned.map((path) => `Unpinned ${quote(path)}.`),
      );
    });
}
