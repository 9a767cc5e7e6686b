import { get } from '@ffs/client';
import { nodeFiles } from '@ffs/client/node';
import { FfsError } from '@ffs/core';
import type { Command } from 'commander';
import { atOption, type CommonOptions, storeCommand, volumePath } from '../frame/command.ts';
import { withVolume } from '../frame/session.ts';
import { formatDuration } from '../frame/units.ts';
import { statOrPointToHistory } from '../history/removed.ts';
import { PrintedTally } from '../transfer/tally.ts';

interface GetOptions extends CommonOptions {
  overwrite?: boolean;
  dryRun?: boolean;
  checksum?: boolean;
  verbose?: boolean;
  keepOwners?: boolean;
}

export function register(program: Command): void {
  storeCommand(program, 'get', {
    summary: 'copy a file, or the contents of a folder, out of the volume',
    details:
      'It keeps times, modes and links, and a file takes its name only once it is whole. ' +
      'After an interruption, the same command fetches only what is missing.',
    examples: [
      'ffs get vault /documents ./documents',
      'ffs get vault /documents/report.pdf .',
      'ffs get vault /code ~/code --at 2d --overwrite',
    ],
  })
    .argument('<path>', 'a file or folder in the volume', volumePath)
    .argument('<local>', 'where it goes; missing folders are made')
    .option('--overwrite', 'replace local files that differ')
    .option('-c, --checksum', 'compare contents even where size and time agree')
    .option('-n, --dry-run', 'list what would change, and change nothing')
    .option('-v, --verbose', 'list what changes')
    .option('--keep-owners', 'give files their stored owner and group (needs root)')
    .addOption(atOption())
    .action(getCommand);
}

async function getCommand(address: string, path: string, target: string, options: GetOptions): Promise<void> {
  if (target === '' || target === '-') {
    throw new FfsError('usage', 'Give a local file or folder. To write to standard output, use "ffs cat".');
  }
  await withVolume(address, options, { readOnly: true }, async (session) => {
    const { volume, files, out } = session;
    const stored = await statOrPointToHistory(session, path);
    const started = Date.now();
    const tally = new PrintedTally(out, options);
    out.progress(() => ({
      label: 'Fetching',
      done: tally.bytes + tally.skippedBytes,
      total: stored.size,
      bytes: true,
    }));
    try {
      await get(files, path, nodeFiles, target, tally, { ...options, trusted: volume.format !== 'share' });
    } catch (error) {
      if (!tally.signal.aborted) throw error;
      out.note('Interrupted. The same command goes on from here.');
    }
    const elapsed = formatDuration(Date.now() - started);
    out.summary(tally, [
      options.dryRun ? `Would fetch ${tally.describe()}.` : `Fetched ${tally.describe()} in ${elapsed}.`,
    ]);
  });
}
