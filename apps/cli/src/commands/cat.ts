import { describeSpecial } from '@ffs/client';
import { refusal } from '@ffs/core';
import type { Command } from 'commander';
import { atOption, type CommonOptions, storeCommand, volumePaths } from '../frame/command.ts';
import { quote } from '../frame/quote.ts';
import { withVolume } from '../frame/session.ts';
import { standardOutput } from '../frame/streams.ts';
import { parseSize } from '../frame/units.ts';
import { statOrPointToHistory } from '../history/removed.ts';
import { warnOfPowerShell } from '../transfer/powershell.ts';

export function register(program: Command): void {
  storeCommand(program, 'cat', {
    summary: 'write files to standard output',
    examples: [
      'ffs cat vault /notes.txt',
      'ffs cat vault /backups/home.tar | tar x',
      'ffs cat vault /disk.img --offset 1G --length 512',
    ],
  })
    .argument('<path...>', 'files in the volume', volumePaths)
    .option('--offset <size>', 'start this far into each file', parseSize)
    .option('--length <size>', 'write at most this much of each', parseSize)
    .addOption(atOption())
    .action(
      (address: string, paths: string[], options: CommonOptions & { offset?: number; length?: number }) =>
        withVolume(address, options, { readOnly: true }, async (session) => {
          warnOfPowerShell(session.out);
          const start = options.offset ?? 0;
          const end = options.length === undefined ? undefined : start + options.length;
          for (const path of paths) {
            const { target, special } = await statOrPointToHistory(session, path);
            if (target !== undefined) {
              throw refusal('EINVAL', path, `a symbolic link to ${quote(target)}. Name the file itself.`);
            }
            if (special) throw refusal('EINVAL', path, `${describeSpecial(special)}, which has no contents`);
            for await (const piece of session.files.read(path, { start, end })) {
              if (!standardOutput.write(piece)) return;
              await standardOutput.drained();
            }
          }
        }),
    );
}
