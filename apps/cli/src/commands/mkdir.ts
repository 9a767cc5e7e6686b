import type { Command } from 'commander';
import { type CommonOptions, storeCommand, volumePaths } from '../frame/command.ts';
import { withVolume } from '../frame/session.ts';
import { ownAttributes } from '../transfer/attributes.ts';

export function register(program: Command): void {
  storeCommand(program, 'mkdir', {
    summary: 'make a folder',
    examples: ['ffs mkdir vault /photos', 'ffs mkdir -p vault /photos/2024/june'],
  })
    .argument('<path...>', 'the folders to make', volumePaths)
    .option('-p, --parents', 'make missing parents too, and accept a folder that exists')
    .action((address: string, paths: string[], options: CommonOptions & { parents?: boolean }) =>
      withVolume(address, options, { message: `mkdir ${paths[0]}` }, async ({ volume }) => {
        for (const path of paths)
          await volume.mkdir(path, { ...ownAttributes(0o777), parents: options.parents });
      }),
    );
}
