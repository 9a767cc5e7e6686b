import { FfsError } from '@ffs/core';
import { findOwnFiles, listJournals, listMounts } from '@ffs/machine';
import type { Command } from 'commander';
import { type CommonOptions, defineCommand } from '../frame/command.ts';
import { confirmOnTerminal, yesOption } from '../frame/consent.ts';
import { Output } from '../frame/output.ts';
import { quote } from '../frame/quote.ts';
import { formatSize } from '../frame/units.ts';

interface WipeOptions extends CommonOptions {
  yes?: boolean;
  dryRun?: boolean;
  discardPending?: boolean;
}

export function register(program: Command): void {
  defineCommand(program, 'wipe-local', {
    summary: 'remove all that FFS keeps on this machine',
    details:
      'That is sign-ins, saved names, settings, the marks that reveal a rollback, and caches. No store is touched.',
    examples: ['ffs wipe-local --dry-run', 'ffs wipe-local --yes'],
  })
    .option('-n, --dry-run', 'list what would go, and remove nothing')
    .addOption(yesOption())
    .option('--discard-pending', 'go on even if an interrupted mount left writes that no store has')
    .action(wipe);
}

async function wipe(options: WipeOptions): Promise<void> {
  const out = new Output(options);
  const { paths, sharedFolders, remove } = await findOwnFiles();
  for (const folder of sharedFolders) out.warn(`${quote(folder)} stays, with what FFS did not put there.`);
  if (paths.length === 0) return out.summary({ removed: [] }, ['FFS keeps nothing on this machine.']);
  await refuseIfInUse(options);
  const lines = (verb: string) => paths.map((path) => `${verb} ${quote(path)}`);
  if (options.dryRun) return out.report({ removed: paths }, lines('Would remove'));
  // Nothing here is the only copy of a file, so with no terminal it is safe to go on.
  await confirmOnTerminal("Remove FFS's sign-ins, saved names, marks and caches from this machine?", options);
  await remove();
  out.summary({ removed: paths }, lines('Removed'));
}

async function refuseIfInUse({ discardPending }: WipeOptions): Promise<void> {
  const [mounts, journals] = await Promise.all([listMounts(), listJournals()]);
  if (mounts.length > 0 || journals.some(({ live }) => live)) {
    const where = mounts.map(({ mountPoint }) => ` on ${quote(mountPoint)}`).join(' and');
    throw new FfsError('EBUSY', `A volume is mounted${where}. End that first with "ffs unmount".`);
  }
  if (journals.length === 0 || discardPending) return;
  const size = formatSize(journals.reduce((sum, { bytes }) => sum + bytes, 0));
  throw new FfsError(
    'usage',
    `An interrupted mount left ${size} that no store has yet. Publish it with "ffs sync STORE", or lose it with --discard-pending.`,
  );
}
