import { fstatSync } from 'node:fs';
import { addAbortSignal } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  inspectSource,
  measureSource,
  put,
  putStream,
  refuseEmptySource,
  type Source,
  type Tally,
} from '@ffs/client';
import { nodeFiles, ownFoldersOf, readPicture } from '@ffs/client/node';
import { FfsError } from '@ffs/core';
import type { Command } from 'commander';
import {
  type CommonOptions,
  limitUploadOption,
  repeatable,
  storeCommand,
  volumePath,
} from '../frame/command.ts';
import type { Output } from '../frame/output.ts';
import { commit, type Session, withVolume } from '../frame/session.ts';
import { formatCount, formatDuration, formatSize } from '../frame/units.ts';
import {
  dateOption,
  messageOption,
  requireDatable,
  type VersionOptions,
} from '../history/version-options.ts';
import { readPatterns } from '../transfer/patterns.ts';
import { PrintedTally } from '../transfer/tally.ts';

const SIGNAL_DELAY_MS = 100;

interface PutOptions extends CommonOptions, VersionOptions {
  exclude?: string[];
  excludeFrom?: string[];
  delete?: boolean;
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
      'It adds and replaces, and keeps times, modes and links. A file that has not changed is ' +
      'skipped. After an interruption, the same command sends only what is missing.',
    examples: [
      'ffs put vault ~/Documents /documents',
      'ffs put vault report.pdf /documents',
      "ffs put vault ~/code /code --exclude node_modules --exclude '*.o' --delete --quiet --gc",
      'pg_dump shop | ffs put vault - /backups/shop.sql',
    ],
  })
    .argument('<local>', 'a file or folder, or - for standard input')
    .argument('<path>', 'where it goes in the volume; missing folders are made')
    .option('--exclude <pattern>', 'leave out what matches, as in .gitignore (repeatable)', repeatable)
    .option('--exclude-from <file>', 'read such patterns from a file (repeatable)', repeatable)
    .option('--delete', 'also remove what the local folder no longer has')
    .option('-c, --checksum', 'compare contents, not size and time')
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
  const source = local === '-' ? undefined : await inspect(local, options);
  if (options.delete) {
    if (source?.stat.kind !== 'directory')
      throw new FfsError('usage', '--delete needs a folder as the source.');
    await refuseEmptySource(source);
  }
  await withVolume(address, options, { readOnly: options.dryRun }, async (session) => {
    const { volume, out } = session;
    requireDatable(volume, options);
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
    const endProgress = showProgress(out, tally, source);
    try {
      await copy(session, source, target, tally, { ...options, commit: save });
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

async function inspect(local: string, options: PutOptions): Promise<Source> {
  if (local === '') throw new FfsError('usage', 'The source is empty. Give a file, a folder or -.');
  return inspectSource(nodeFiles, local, {
    exclude: await readPatterns(options.exclude, options.excludeFrom),
  });
}

async function copy(
  session: Session,
  source: Source | undefined,
  target: string,
  tally: Tally,
  options: PutOptions & { commit(): Promise<void> },
): Promise<void> {
  const { volume } = session;
  if (!source) {
    const { ownAttributes } = nodeFiles;
    return putStream(volume, standardInput(tally.signal), target, tally, { ...options, ownAttributes });
  }
  await put(volume, source, target, tally, {
    ...options,
    readPicture: options.thumbnails ? readPicture : undefined,
    ownFolders: source.stat.kind === 'directory' ? await ownFoldersOf(session.whole) : [],
  });
}

async function* standardInput(signal: AbortSignal): AsyncGenerator<Uint8Array> {
  // Node would read it as an empty file.
  if (fstatSync(0).isDirectory())
    throw new FfsError('usage', 'Standard input is a folder. Give its path in place of -.');
  yield* addAbortSignal(signal, process.stdin);
  // Ctrl-C ends the program that feeds the pipe too, and the end of input may be seen before the signal.
  await sleep(SIGNAL_DELAY_MS);
  signal.throwIfAborted();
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
