import { type CopyReport, copyStore } from '@ffs/stores';
import type { Command } from 'commander';
import { type CommonOptions, defineCommand, limitUploadOption } from '../frame/command.ts';
import { EXIT, interruptSignal, raiseExitStatus } from '../frame/exit.ts';
import { Output } from '../frame/output.ts';
import { quote } from '../frame/quote.ts';
import { withStore } from '../frame/store.ts';
import { formatCount, formatSize } from '../frame/units.ts';

interface CopyOptions extends CommonOptions {
  prune?: boolean;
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
    .option('--prune', "delete FFS's images that are in TO but not in FROM, whichever volume they belong to")
    .option('-n, --dry-run', 'say what would be done')
    .addOption(limitUploadOption())
    .action(copy);
}

function copy(from: string, to: string, options: CopyOptions): Promise<void> {
  const { prune, dryRun } = options;
  const out = new Output(options);
  return withStore(from, options, {}, (source) =>
    withStore(to, options, { create: !dryRun }, async (target) => {
      const report = await copyStore(source, target, { prune, dryRun, ...out.task(interruptSignal()) });
      out.endProgress();
      out.summary(report, [dryRun ? `Dry run. ${describeCopy(report)}` : describeCopy(report)]);
      warnOfGaps(report, out);
    }),
  );
}

export function describeCopy({ copied, bytes, unchanged, pruned }: CopyReport): string {
  return `${formatCount(copied, 'image')} copied (${formatSize(bytes)}), ${unchanged} already there, ${pruned} deleted.`;
}

export function warnOfGaps({ unreadable, absentMembers }: CopyReport, out: Output): void {
  for (const name of unreadable) {
    out.warn(`${quote(name)} is missing or cut short, and was not copied. Run "ffs repair" on the source.`);
    raiseExitStatus(EXIT.damage);
  }
  for (const member of absentMembers) {
    out.warn(`The images in ${quote(member)} were not copied, since it does not answer.`);
    raiseExitStatus(EXIT.store);
  }
}
