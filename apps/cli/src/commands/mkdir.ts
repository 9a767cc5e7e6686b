import { makeParents } from '@ffs/client';
import { nodeFiles } from '@ffs/client/node';
import type { Command } from 'commander';
import { type CommonOptions, storeCommand, volumePaths } from '../frame/command.ts';
import { Output } from '../frame/output.ts';
import { withVolume } from '../frame/session.ts';

export function register(program: Command): void {
  storeCommand(program, 'mkdir', {
    summary: 'make folders, and their missing parents',
    examples: ['ffs mkdir vault /photos/2024', 'ffs mkdir -p vault /inbox /outbox'],
  })
    .argument('<path...>', 'the folders to make', volumePaths)
    .option('-p, --parents', 'accept a folder that exists, as mkdir -p does')
    .action(async (address: string, paths: string[], options: CommonOptions & { parents?: boolean }) => {
      await withVolume(address, options, { message: `mkdir ${paths[0]}` }, async ({ volume }) => {
        for (const path of paths) {
          await makeParents(volume, path, nodeFiles.ownAttributes(0o777));
          await volume.mkdir(path, { ...nodeFiles.ownAttributes(0o777), parents: options.parents });
        }
      });
      new Output(options).summary({ made: paths }, []);
    });
}
