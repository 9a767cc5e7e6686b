import { existsSync } from 'node:fs';
import { refuseLoneMember } from '@ffs/client/node';
import { savedNames } from '@ffs/machine';
import { copyStore, parseAddress, planFirstCopy } from '@ffs/stores';
import type { Command } from 'commander';
import { type CommonOptions, defineCommand, limitUploadOption } from '../frame/command.ts';
import { interruptSignal } from '../frame/exit.ts';
import { Output } from '../frame/output.ts';
import { quote } from '../frame/quote.ts';
import { withStore } from '../frame/store.ts';
import { checkingMembers, checkingWithPassword, describeCopy, warnOfGaps } from '../transfer/copy-report.ts';

interface CopyOptions extends CommonOptions {
  prune?: boolean;
  checksum?: boolean;
  dryRun?: boolean;
}

export function register(program: Command): void {
  defineCommand(program, 'copy', {
    summary: 'copy or update a whole store, without the password',
    details:
      'It copies the images of every volume, and no other files. A second run copies only what is new.',
    examples: ['ffs copy flickr: /mnt/backup/vault', 'ffs copy vault s3://bucket/vault --prune'],
  })
    .argument('<from>', 'a store')
    .argument('<to>', 'another store; its folder or bucket is made if need be')
    .option(
      '--prune',
      "delete FFS's images that are in TO but not in FROM; a given password checks that none is lost",
    )
    .option('-c, --checksum', 'read the images that TO has already, and replace those that are corrupt')
    .option('-n, --dry-run', 'say what would be done')
    .addOption(limitUploadOption())
    .action(copy);
}

async function copy(from: string, to: string, options: CopyOptions): Promise<void> {
  const { prune, checksum, dryRun } = options;
  const out = new Output(options);
  const report = await withStore(from, options, {}, async (source) => {
    await refuseLoneMember(source.address);
    const { warnIfPart, ...guards } = await checkingWithPassword(source, options, out);
    const task = {
      prune,
      checksum,
      dryRun,
      ...(await checkingMembers(source, prune, out)),
      ...guards,
      ...out.task(interruptSignal()),
    };
    return dryRun && (await isNewFolder(to))
      ? planFirstCopy(source, task)
      : withStore(to, options, { create: !dryRun }, async (target) => {
          const report = await copyStore(source, target, task);
          // A former member is copied into its pool to bring in what only it has.
          if (!target.traits.members) await warnIfPart();
          return report;
        });
  });
  out.endProgress();
  out.summary(report, [dryRun ? `Dry run. ${describeCopy(report)}` : describeCopy(report)]);
  warnOfGaps(report, out);
  if (report.predatesUpgrade && !dryRun) {
    out.warn(
      'These images are from before the upgrade to format 2. Changes that only they hold stay out of sight, and ' +
        `passwords and shares that were removed since work again, until you run: ffs gc ${quote(to.replace(/#.*/s, ''))}`,
    );
  }
}

async function isNewFolder(argument: string): Promise<boolean> {
  return (
    !(await savedNames()).has(argument) && parseAddress(argument).kind === 'folder' && !existsSync(argument)
  );
}
