import type { Command } from 'commander';
import { type CommonOptions, limitUploadOption, storeCommand } from '../frame/command.ts';
import { confirmOnTerminal, yesOption } from '../frame/consent.ts';
import { withVolume } from '../frame/session.ts';
import { repairAndReport } from '../history/repair.ts';

export function register(program: Command): void {
  storeCommand(program, 'repair', {
    summary: 'rebuild damaged images and restore redundancy',
    details:
      'It reads every byte. It names the files that are beyond repair, puts their newest readable ' +
      'versions beside them, and exits with 5. It gives nothing up without --accept-loss.',
    examples: ['ffs repair vault', 'ffs repair vault --accept-loss'],
  })
    .option('--accept-loss', 'remove what is beyond repair, so that the volume is sound again')
    .addOption(limitUploadOption())
    .addOption(yesOption())
    .action((address: string, options: CommonOptions & { acceptLoss?: boolean; yes?: boolean }) =>
      withVolume(address, options, { salvage: true }, async (session) => {
        if (options.acceptLoss) {
          await confirmOnTerminal(
            'Images that come back later will no longer help. Give up what cannot be read now?',
            options,
          );
        }
        await repairAndReport(session, { acceptLoss: options.acceptLoss });
      }),
    );
}
