import { posix } from 'node:path';
import { type Files, joinPath, type Stat } from '@ffs/core';
import type { Command } from 'commander';
import { atOption, type CommonOptions, storeCommand, volumePath } from '../frame/command.ts';
import type { Output } from '../frame/output.ts';
import { quote } from '../frame/quote.ts';
import { withVolume } from '../frame/session.ts';
import { formatSize, formatTime } from '../frame/units.ts';
import { statOrFail, walk } from '../transfer/stored-tree.ts';

interface LsOptions extends CommonOptions {
  long?: boolean;
  recursive?: boolean;
}

const LINES_PER_WRITE = 200;

export function register(program: Command): void {
  storeCommand(program, 'ls', {
    summary: 'list a folder',
    details: 'Names with control characters are quoted. --json gives them exactly.',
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
      withVolume(address, options, { readOnly: true }, ({ files, out }) => list(files, path, options, out)),
    );
}

/** Prints as it goes, so that a folder of any size takes little memory. */
async function list(files: Files, path: string, options: LsOptions, out: Output): Promise<void> {
  const top = await statOrFail(files, path);
  const lines = out.json ? ['['] : [];
  let count = 0;
  try {
    for await (const entry of entriesOf(files, path, top, options, out)) {
      if (out.json && count++ > 0) lines[lines.length - 1] += ',';
      if (lines.length >= LINES_PER_WRITE) {
        out.line(lines.splice(0).join('\n'));
        await out.drained();
      }
      lines.push(out.json ? `  ${toJson(entry.path, entry.stat)}` : toLine(entry.path, entry.stat, options));
    }
    if (out.json) lines.push(']');
  } finally {
    if (lines.length > 0) out.line(lines.join('\n'));
  }
}

async function* entriesOf(files: Files, path: string, top: Stat, options: LsOptions, out: Output) {
  if (top.kind !== 'directory') yield { path, stat: top };
  else if (options.recursive) yield* walk(files, path, (error) => out.fail(error));
  else for await (const stat of files.list(path)) yield { path: joinPath(path, stat.name), stat };
}

function toJson(
  path: string,
  { kind, size, mode, uid, gid, mtime, links, target, hasThumbnail }: Stat,
): string {
  const name = posix.basename(path);
  return JSON.stringify({
    name,
    path,
    kind,
    size,
    mode,
    uid,
    gid,
    mtime: new Date(mtime),
    links,
    target,
    hasThumbnail,
  });
}

function toLine(path: string, stat: Stat, { long, recursive }: LsOptions): string {
  const name = quote(recursive ? path : posix.basename(path));
  if (!long) return stat.kind === 'directory' && process.stdout.isTTY ? `${name}/` : name;
  const target = stat.target === undefined ? '' : ` -> ${quote(stat.target)}`;
  return `${modeString(stat)}  ${formatSize(stat.size).padStart(9)}  ${formatTime(stat.mtime)}  ${name}${target}`;
}

function modeString({ kind, mode }: Stat): string {
  const letters = [...'rwxrwxrwx'].map((letter, index) => (mode & (0o400 >> index) ? letter : '-'));
  for (const [index, letter] of [...'sst'].entries()) {
    const place = index * 3 + 2;
    if (mode & (0o4000 >> index)) letters[place] = letters[place] === 'x' ? letter : letter.toUpperCase();
  }
  return { file: '-', directory: 'd', symlink: 'l' }[kind] + letters.join('');
}
