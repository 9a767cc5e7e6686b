import { posix } from 'node:path';
import { type Entry, walk } from '@ffs/client';
import { type Files, joinPath, type Stat } from '@ffs/core';
import type { Command } from 'commander';
import { atOption, type CommonOptions, storeCommand, volumePath } from '../frame/command.ts';
import type { Output } from '../frame/output.ts';
import { quote } from '../frame/quote.ts';
import { type Session, withVolume } from '../frame/session.ts';
import { formatSize, formatTime } from '../frame/units.ts';
import { statOrPointToHistory } from '../history/removed.ts';

interface LsOptions extends CommonOptions {
  long?: boolean;
  recursive?: boolean;
}

export function register(program: Command): void {
  storeCommand(program, 'ls', {
    summary: 'list a folder',
    details:
      'Names with control characters, or that are not UTF-8, are quoted. A path may be typed in that form.',
    examples: [
      'ffs ls vault',
      'ffs ls -l vault /documents',
      'ffs ls -R --json vault /photos --at 2024-06-30',
    ],
  })
    .argument('[path]', 'a folder or file in the volume', volumePath, '/')
    .option('-l, --long', 'show modes, sizes and times')
    .option('-R, --recursive', 'list everything below, with whole paths')
    .addOption(atOption())
    .action((address: string, path: string, options: LsOptions) =>
      withVolume(address, options, { readOnly: true }, (session) => list(session, path, options)),
    );
}

async function list(session: Session, path: string, options: LsOptions): Promise<void> {
  const { files, out } = session;
  const entries = entriesOf(files, path, await statOrPointToHistory(session, path), options, out);
  await out.list(entries, toJson, (entry) => toLine(entry, options));
}

async function* entriesOf(files: Files, path: string, top: Stat, options: LsOptions, out: Output) {
  if (top.kind !== 'directory') yield { path, stat: top };
  else if (options.recursive) yield* walk(files, path, (error) => out.fail(error));
  else for await (const stat of files.list(path)) yield { path: joinPath(path, stat.name), stat };
}

function toJson({ path, stat }: Entry) {
  const { kind, size, mode, uid, gid, links, target, special, hasThumbnail } = stat;
  const [name, mtime] = [posix.basename(path), new Date(stat.mtime)];
  const media = stat.media && { ...stat.media, taken: new Date(stat.media.taken) };
  return { name, path, kind, size, mode, uid, gid, mtime, links, target, special, hasThumbnail, ...media };
}

function toLine({ path, stat }: Entry, { long, recursive }: LsOptions): string {
  const name = quote(recursive ? path : posix.basename(path));
  if (!long) return stat.kind === 'directory' && process.stdout.isTTY ? `${name}/` : name;
  const target = stat.target === undefined ? '' : ` -> ${quote(stat.target)}`;
  const { special } = stat;
  const size = special?.type.endsWith('device')
    ? `${special.major}, ${special.minor}`
    : formatSize(stat.size);
  return `${modeString(stat)}  ${size.padStart(9)}  ${formatTime(stat.mtime)}  ${name}${target}`;
}

function modeString({ kind, special, mode }: Stat): string {
  const letters = [...'rwxrwxrwx'].map((letter, index) => (mode & (0o400 >> index) ? letter : '-'));
  for (const [index, letter] of [...'sst'].entries()) {
    const place = index * 3 + 2;
    if (mode & (0o4000 >> index)) letters[place] = letters[place] === 'x' ? letter : letter.toUpperCase();
  }
  return (special?.type[0] ?? { file: '-', directory: 'd', symlink: 'l' }[kind]) + letters.join('');
}
