import { get, getTar } from '@ffs/client';
import { nodeFiles, ownFoldersOf } from '@ffs/client/node';
import { FfsError } from '@ffs/core';
import type { Command } from 'commander';
import { atOption, type CommonOptions, repeatable, storeCommand, volumePath } from '../frame/command.ts';
import { withVolume } from '../frame/session.ts';
import { standardError, standardOutput } from '../frame/streams.ts';
import { formatDuration } from '../frame/units.ts';
import { statOrPointToHistory } from '../history/removed.ts';
import { readPatterns } from '../transfer/patterns.ts';
import { warnOfPowerShell } from '../transfer/powershell.ts';
import { PrintedTally } from '../transfer/tally.ts';

interface GetOptions extends CommonOptions {
  overwrite?: boolean;
  delete?: boolean;
  include?: string[];
  exclude?: string[];
  tar?: boolean;
  dryRun?: boolean;
  checksum?: boolean;
  verbose?: boolean;
  keepOwners?: boolean;
}

export function register(program: Command): void {
  storeCommand(program, 'get', {
    summary: 'copy a file, or the contents of a folder, out of the volume',
    details:
      'It keeps times, modes, links and extended attributes, and a file takes its name only once it is whole. ' +
      'After an interruption, the same command fetches only what is missing.',
    examples: [
      'ffs get vault /documents ./documents',
      'ffs get vault /documents/report.pdf .',
      'ffs get vault /code ~/code --at 2d --overwrite --delete',
      "ffs get vault /photos out --include '*.jpg' --exclude drafts/",
      'ffs get vault /documents - --tar | gzip > documents.tar.gz',
    ],
  })
    .argument('<path>', 'a file or folder in the volume', volumePath)
    .argument('<local>', 'where it goes; missing folders are made. With --tar, -')
    .option('--overwrite', 'replace local files that differ')
    .option('--delete', 'also remove what the stored folder lacks')
    .option('--include <pattern>', 'fetch only what matches, as in .gitignore (repeatable)', repeatable)
    .option('--exclude <pattern>', 'leave out what matches (repeatable)', repeatable)
    .option('--tar', 'write a tar to standard output')
    .option('-c, --checksum', 'compare with the stored contents themselves')
    .option('-n, --dry-run', 'list what would change, and change nothing')
    .option('-v, --verbose', 'list what changes')
    .option('--keep-owners', 'give files their stored owner and group (needs root)')
    .addOption(atOption())
    .action(getCommand);
}

function checkTarget(target: string, options: GetOptions): void {
  const refuse = (message: string) => {
    throw new FfsError('usage', message);
  };
  if (!options.tar) {
    if (target === '' || target === '-')
      refuse('Give a local file or folder. To write to standard output, use "ffs cat" or --tar.');
  } else if (target !== '-' || process.stdout.isTTY)
    refuse('--tar writes to standard output. Give - and redirect it.');
  else if (options.overwrite || options.delete || options.dryRun || options.verbose || options.checksum)
    refuse('--tar cannot go with --overwrite, --delete, --dry-run, --verbose or --checksum.');
}

async function writeOut(pieces: AsyncIterable<Uint8Array>): Promise<void> {
  for await (const piece of pieces) {
    standardOutput.write(piece);
    await standardOutput.drained();
    // The reader's own status may be lost, as in `> >(gzip)`.
    if (standardOutput.isClosed) throw new Error('The tar is not whole, since its output was closed early.');
  }
}

async function getCommand(address: string, path: string, target: string, options: GetOptions): Promise<void> {
  checkTarget(target, options);
  const [include, exclude] = [await readPatterns(options.include), await readPatterns(options.exclude)];
  await withVolume(address, options, { readOnly: true }, async (session) => {
    const { volume, files, out } = session;
    if (options.tar) warnOfPowerShell(out);
    if (options.delete) session.whole.requireNewestState('nothing is deleted');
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
      const all = { ...options, include, exclude, trusted: volume.format !== 'share' };
      const ownFolders = options.delete ? await ownFoldersOf(session.whole) : [];
      if (options.tar)
        await writeOut(getTar(files, path, tally, { ...all, flawOfName: nodeFiles.flawOfName }));
      else await get(files, path, nodeFiles, target, tally, { ...all, ownFolders });
    } catch (error) {
      if (!tally.signal.aborted) throw error;
      out.note(
        options.tar
          ? 'Interrupted. The tar is not whole.'
          : 'Interrupted. The same command goes on from here.',
      );
    }
    if (options.tar) {
      // Standard output is taken.
      if (out.json) standardError.write(`${JSON.stringify(tally)}\n`);
      return;
    }
    const elapsed = formatDuration(Date.now() - started);
    out.summary(tally, [
      options.dryRun ? `Would fetch ${tally.describe()}.` : `Fetched ${tally.describe()} in ${elapsed}.`,
    ]);
  });
}
