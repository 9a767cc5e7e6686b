import { posix } from 'node:path';
import { statOrFail } from '@ffs/client';
import { joinPath, refusal } from '@ffs/core';
import type { Command } from 'commander';
import { type CommonOptions, storeCommand, volumePath } from '../frame/command.ts';
import { Output } from '../frame/output.ts';
import { withVolume } from '../frame/session.ts';

export function register(program: Command): void {
  storeCommand(program, 'mv', {
    summary: 'move or rename a file or folder',
    details:
      'Sent to an existing folder, it lands inside. It replaces a file of that name. No data is copied.',
    examples: ['ffs mv vault /draft.txt /final.txt', 'ffs mv vault /final.txt /documents'],
  })
    .argument('<from>', 'what to move', volumePath)
    .argument('<to>', 'its new path, or a folder')
    .action(async (address: string, from: string, target: string, options: CommonOptions) => {
      const path = volumePath(target);
      const to = await withVolume(address, options, { message: `mv ${from} ${path}` }, async ({ volume }) => {
        const { kind } = await statOrFail(volume, from);
        const intoFolder = path !== from && (await volume.stat(path))?.kind === 'directory';
        const isInside = intoFolder || (kind !== 'directory' && target.endsWith('/'));
        const destination = isInside ? joinPath(path, posix.basename(from)) : path;
        const folder = posix.dirname(destination);
        if ((await volume.stat(folder))?.kind !== 'directory') {
          throw refusal('ENOTDIR', folder, 'no such folder. Make it first with "ffs mkdir".');
        }
        await volume.rename(from, destination);
        return destination;
      });
      new Output(options).summary({ from, to }, []);
    });
}
