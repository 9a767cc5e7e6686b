import { realpathSync, type Stats, statSync } from 'node:fs';
import fs from 'node:fs/promises';
import { isAbsolute, posix, resolve } from 'node:path';
import { addAbortSignal } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { FfsError, joinPath, refusal, type Volume } from '@ffs/core';
import type { Command } from 'commander';
import {
  type CommonOptions,
  limitUploadOption,
  repeatable,
  storeCommand,
  volumePath,
} from '../frame/command.ts';
import { interruptSignal } from '../frame/exit.ts';
import { quote } from '../frame/quote.ts';
import { commit, type Session, withVolume } from '../frame/session.ts';
import { formatCount, formatDuration, formatSize } from '../frame/units.ts';
import { ownAttributes } from '../transfer/attributes.ts';
import { type Excludes, loadExcludes } from '../transfer/exclude.ts';
import { describeSpecial, measureSource, readSourceFolder } from '../transfer/source-tree.ts';
import { makeParents } from '../transfer/stored-tree.ts';
import { Tally } from '../transfer/tally.ts';
import { Upload } from '../transfer/upload.ts';

const SIGNAL_DELAY_MS = 100;

interface PutOptions extends CommonOptions {
  exclude?: string[];
  excludeFrom?: string[];
  delete?: boolean;
  dryRun?: boolean;
  checksum?: boolean;
  verbose?: boolean;
  gc?: boolean;
  thumbnails: boolean;
}

interface Source {
  /** With links resolved. */
  path: string;
  /** What it is called in a folder of the volume. */
  name: string;
  stat: Stats;
  excludes: Excludes;
}

export function register(program: Command): void {
  storeCommand(program, 'put', {
    summary: 'copy a file, or the contents of a folder, into the volume',
    details:
      'It adds and replaces, and keeps times, modes and links. A file of the same size and time is ' +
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
    .option('--no-thumbnails', 'make no thumbnails of pictures')
    .option('--gc', 'afterwards, free unused space if that pays')
    .addOption(limitUploadOption())
    .action(put);
}

async function put(address: string, local: string, target: string, options: PutOptions): Promise<void> {
  volumePath(target);
  const source = local === '-' ? undefined : await inspect(local, options);
  if (options.delete && !source?.stat.isDirectory())
    throw new FfsError('usage', '--delete needs a folder as the source.');
  await withVolume(address, options, { readOnly: options.dryRun }, async (session) => {
    const { volume, out } = session;
    const started = Date.now();
    const tally = new Tally(out, interruptSignal(), Boolean(options.dryRun || options.verbose));
    tally.signal.addEventListener('abort', () =>
      out.note(
        'Interrupted. Saving what was read, so that the same command can go on. Once more stops at once.',
      ),
    );
    const endProgress = showProgress(tally, source);
    try {
      await copy(session, source, target, tally, options);
    } catch (error) {
      if (!tally.signal.aborted) throw error;
    } finally {
      endProgress();
    }
    if (options.dryRun) return out.summary(tally, [`Would store ${tally.describe()}.`]);

    await commit(session, `put ${volumePath(target)}`);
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

/** Everything that can be refused before a password is asked for. */
async function inspect(local: string, options: PutOptions): Promise<Source> {
  if (local === '') throw new FfsError('usage', 'The source is empty. Give a file, a folder or -.');
  const stat = statSync(local);
  if (!stat.isFile() && !stat.isDirectory()) {
    throw new FfsError(
      'usage',
      `${quote(local)} is ${describeSpecial(stat)}. To store what comes out of it, give - and redirect it.`,
    );
  }
  const path = realpathSync(local);
  const excludes = await loadExcludes(local, options.exclude ?? [], options.excludeFrom ?? []);
  if (options.delete && stat.isDirectory()) {
    const { folders, others } = readSourceFolder(path, '', excludes);
    if (folders.length + others.length === 0) {
      throw new FfsError(
        'usage',
        `${quote(local)} has nothing to store, so --delete is refused. Is its disk mounted? To empty a folder, use "ffs rm -r".`,
      );
    }
  }
  return { path, name: posix.basename(resolve(local)), stat, excludes };
}

async function copy(
  session: Session,
  source: Source | undefined,
  target: string,
  tally: Tally,
  options: PutOptions,
): Promise<void> {
  const { volume } = session;
  const path = await destinationOf(volume, source, target);
  const stored = await volume.stat(path);
  if (!stored && !options.dryRun) await makeParents(volume, path);
  if (!source) {
    const content = counted(addAbortSignal(tally.signal, process.stdin), tally);
    if (!options.dryRun)
      await volume.writeFile(path, content, { ...ownAttributes(0o666), signal: tally.signal });
    return tally.record(stored ? 'replaced' : 'added', path);
  }
  const ownFolders = source.stat.isDirectory() ? await ownFoldersOf(session) : [];
  const upload = new Upload(volume, tally, { ...options, excludes: source.excludes, ownFolders });
  const pair = { local: source.path, path, stored };
  await (source.stat.isDirectory() ? upload.folder(pair) : upload.file(pair));
}

async function ownFoldersOf({ store, pending }: Session): Promise<Stats[]> {
  const members = (store.traits.members ?? [store.address]).filter((address) => isAbsolute(address));
  const paths = [...members, ...(await pending()).mounts.map(({ mountPoint }) => mountPoint)];
  const found = await Promise.all(paths.map((path) => fs.stat(path).catch(() => undefined)));
  return found.filter((folder) => folder !== undefined);
}

async function destinationOf(volume: Volume, source: Source | undefined, target: string): Promise<string> {
  const path = volumePath(target);
  const kind = (await volume.stat(path))?.kind;
  const isFolder = source?.stat.isDirectory();
  if (kind && kind !== 'directory' && (isFolder || target.endsWith('/'))) {
    throw refusal('ENOTDIR', path, 'not a folder. Remove it, or choose another path.');
  }
  if (isFolder || (kind !== 'directory' && !target.endsWith('/'))) return path;
  if (source) return joinPath(path, source.name);
  throw new FfsError('usage', `Standard input needs a file name, such as ${quote(joinPath(path, 'input'))}.`);
}

async function* counted(pieces: AsyncIterable<Uint8Array>, tally: Tally): AsyncGenerator<Uint8Array> {
  for await (const piece of pieces) {
    tally.bytes += piece.length;
    yield piece;
  }
  // Ctrl-C ends the program that feeds the pipe too, and the end of input may be seen before the signal.
  await sleep(SIGNAL_DELAY_MS);
  tally.signal.throwIfAborted();
}

/** Returns the function that ends it. A folder is measured meanwhile, so that the copy need not wait. */
function showProgress(tally: Tally, source: Source | undefined): () => void {
  const measuring = new AbortController();
  let total = source?.stat.isFile() ? source.stat.size : undefined;
  if (source?.stat.isDirectory() && tally.out.showsProgress) {
    void measureSource(source.path, '', source.excludes, measuring.signal).then((bytes) => {
      total = bytes;
    });
  }
  tally.out.progress(() => ({
    label: 'Storing',
    done: tally.bytes + tally.skippedBytes,
    total,
    bytes: true,
  }));
  return () => measuring.abort();
}
