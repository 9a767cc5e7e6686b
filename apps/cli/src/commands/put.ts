import { measureSource, put, putStream, putTar, type Source, type Tally } from '@ffs/client';
import { nodeFiles, ownFoldersOf, readPicture } from '@ffs/client/node';
import type { Command } from 'commander';
import {
  type CommonOptions,
  limitUploadOption,
  repeatable,
  storeCommand,
  volumePath,
} from '../frame/command.ts';
import type { Output } from '../frame/output.ts';
import { unquote } from '../frame/quote.ts';
import { commit, type Session, withVolume } from '../frame/session.ts';
import { formatCount, formatDuration, formatSize, parseSize } from '../frame/units.ts';
import {
  dateOption,
  messageOption,
  requireDatable,
  type VersionOptions,
} from '../history/version-options.ts';
import { type Input, inputFrom, type SourceOptions } from '../transfer/source.ts';
import { PrintedTally } from '../transfer/tally.ts';

interface PutOptions extends CommonOptions, SourceOptions, VersionOptions {
  dryRun?: boolean;
  checksum?: boolean;
  verbose?: boolean;
  gc?: boolean;
  thumbnails: boolean;
}

export function register(program: Command): void {
  storeCommand(program, 'put', {
    summary: 'copy a file, or the contents of a folder, into the volume',
    details:
      'It adds and replaces, and keeps times, modes, links and extended attributes. A file that has not changed is ' +
      'skipped. After an interruption, the same command sends only what is missing.',
    examples: [
      'ffs put vault ~/Documents /documents',
      'ffs put vault report.pdf /documents',
      "ffs put vault ~/code /code --exclude node_modules --exclude '*.o' --delete --quiet --gc",
      "ffs put vault - /backups/shop.sql --from-command 'pg_dump shop'",
      'zcat old.tar.gz | ffs put vault - /old --tar',
    ],
  })
    .argument('<local>', 'a file or folder, or - for standard input')
    .argument('<path>', 'where it goes in the volume; missing folders are made')
    .option('--exclude <pattern>', 'leave out what matches, as in .gitignore (repeatable)', repeatable)
    .option('--exclude-from <file>', 'read such patterns from a file (repeatable)', repeatable)
    .option('--exclude-caches', 'leave out the contents of folders that hold a CACHEDIR.TAG')
    .option('--exclude-larger-than <size>', 'leave out larger files', parseSize)
    .option('-x, --one-file-system', 'do not enter folders on which another filesystem is mounted')
    .option(
      '--files-from <file>',
      'store only the paths below <local> that this file lists (repeatable)',
      repeatable,
    )
    .option('--from-command <command>', 'with -, store what this shell command prints, if it exits with 0')
    .option('--tar', 'unpack the input into the folder <path>')
    .option('--delete', 'also remove what the local folder no longer has')
    .option('-c, --checksum', 'compare with the stored contents themselves')
    .option('-n, --dry-run', 'list what would change, and change nothing')
    .option('-v, --verbose', 'list what changes')
    .option('--no-thumbnails', 'make no thumbnails of pictures, and read no capture times')
    .option('--gc', 'afterwards, free unused space if that pays')
    .addOption(messageOption())
    .addOption(dateOption())
    .addOption(limitUploadOption())
    .action(putCommand);
}

async function putCommand(
  address: string,
  local: string,
  target: string,
  options: PutOptions,
): Promise<void> {
  volumePath(target);
  const input = await inputFrom(local, options);
  await withVolume(address, options, { readOnly: options.dryRun }, async (session) => {
    const { volume, out } = session;
    requireDatable(volume, options);
    if (!options.tar && input.source?.stat.kind !== 'directory' && (options.exclude || options.excludeFrom))
      out.warn('The patterns leave nothing out, since the source is not a folder or a tar.');
    const started = Date.now();
    const tally = new PrintedTally(out, options);
    tally.signal.addEventListener('abort', () =>
      out.note(
        'Interrupted. Saving what was read, so that the same command can go on. Once more stops at once.',
      ),
    );
    const plain = `put ${volumePath(target)}`;
    // What an interrupted put has read is not the version that the user has described.
    const save = () =>
      tally.signal.aborted ? commit(session, plain) : commit(session, options.message ?? plain, options.date);
    const endProgress = showProgress(out, tally, input.source);
    try {
      await copy(session, input, unquote(target), tally, { ...options, commit: save });
    } catch (error) {
      if (!tally.signal.aborted) throw error;
    } finally {
      endProgress();
    }
    if (options.dryRun) return out.summary(tally, [`Would store ${tally.describe()}.`]);

    if (tally.signal.aborted) await save();
    const { uploadedBytes } = volume.activity();
    const lines = [
      `Stored ${tally.describe()}. Uploaded ${formatSize(uploadedBytes)} in ${formatDuration(Date.now() - started)}.`,
    ];
    const collected =
      options.gc && !tally.signal.aborted
        ? await volume.upkeep?.collect({ ...out.task(tally.signal), onlyIfItPays: true })
        : undefined;
    if (collected)
      lines.push(
        `Freed ${formatSize(collected.freedBytes)} in ${formatCount(collected.imagesDeleted, 'image')}.`,
      );
    out.summary({ ...tally.toJSON(), uploadedBytes, collected }, lines);
  });
}

async function copy(
  session: Session,
  input: Input,
  target: string,
  tally: Tally,
  options: PutOptions & { commit(): Promise<void> },
): Promise<void> {
  const { volume } = session;
  const { source } = input;
  const common = { ...options, readPicture: options.thumbnails ? readPicture : undefined };
  if (!source) {
    const all = { ...common, exclude: input.exclude, ownAttributes: nodeFiles.ownAttributes };
    return (options.tar ? putTar : putStream)(volume, input.stream(tally.signal), target, tally, all);
  }
  await put(volume, source, target, tally, {
    ...common,
    ownFolders: source.stat.kind === 'directory' ? await ownFoldersOf(session.whole) : [],
  });
}

/** Returns the function that ends it. The source is measured meanwhile, so that the copy need not wait. */
function showProgress(out: Output, tally: Tally, source: Source | undefined): () => void {
  const measuring = new AbortController();
  let total: number | undefined;
  if (source && out.showsProgress) {
    void measureSource(source, measuring.signal).then((bytes) => {
      total = bytes;
    });
  }
  out.progress(() => ({ label: 'Storing', done: tally.bytes + tally.skippedBytes, total, bytes: true }));
  return () => measuring.abort();
}
