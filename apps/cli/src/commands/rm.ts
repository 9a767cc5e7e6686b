import { statOrFail } from '@ffs/client';
import { FfsError, refusal } from '@ffs/core';
import type { Command } from 'commander';
import { type CommonOptions, storeCommand, volumePaths } from '../frame/command.ts';
import { Output } from '../frame/output.ts';
import { withVolume } from '../frame/session.ts';

interface RmOptions extends CommonOptions {
  recursive?: boolean;
  force?: boolean;
}

export function register(program: Command): void {
  storeCommand(program, 'rm', {
    summary: 'remove files or folders',
    details:
      'It removes all of them or none. Versions and snapshots still hold them; "ffs forget" purges those too.',
    examples: ['ffs rm vault /old.txt', 'ffs rm -r vault /photos/2019'],
  })
    .argument('<path...>', 'what to remove', volumePaths)
    .option('-r, --recursive', 'remove a folder with all that it holds')
    .option('-f, --force', 'accept a path that does not exist')
    .action(async (address: string, paths: string[], options: RmOptions) => {
      if (paths.includes('/')) throw new FfsError('usage', 'The root cannot be removed. Name what is in it.');
      const removed: string[] = [];
      await withVolume(address, options, { message: `rm ${paths[0]}` }, async ({ volume }) => {
        for (const path of paths) {
          const stat = await (options.force ? volume.stat(path) : statOrFail(volume, path));
          if (stat?.kind === 'directory' && !options.recursive) {
            throw refusal('EISDIR', path, 'is a folder. Add -r to remove it with all that it holds.');
          }
          if (stat) removed.push(path);
        }
        // Children go first, in case their parent is named too.
        for (const path of [...new Set(removed)].sort().reverse())
          await volume.remove(path, { recursive: true });
      });
      new Output(options).summary({ removed }, []);
    });
}
