import { isUtf8 } from 'node:buffer';
import { type Dirent, lstatSync, readdirSync, readlinkSync, type Stats } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { joinPath, refusal } from '@ffs/core';
import type { Excludes } from './exclude.ts';

const REPLACEMENT = '\ufffd';

/** One local folder, less what is excluded. Names are in the volume's order. */
interface SourceFolder {
  folders: string[];
  others: string[];
  /** Names that are not UTF-8, with their bytes spelled out. */
  unnamable: string[];
}

/** `relative` is the folder's path below the source: empty, or with a final slash. */
export function readSourceFolder(path: string, relative: string, excludes: Excludes): SourceFolder {
  const folder: SourceFolder = { folders: [], others: [], unnamable: [] };
  const add = (name: string, entry: Dirent<string | Buffer>, list?: string[]) => {
    if (excludes(relative + name + (entry.isDirectory() ? '/' : ''))) return;
    (list ?? (entry.isDirectory() ? folder.folders : folder.others)).push(name);
  };
  const entries = readdirSync(path, { withFileTypes: true });
  if (entries.some(({ name }) => name.includes(REPLACEMENT))) {
    // Only the bytes tell a name that holds this character from one that could not be decoded.
    for (const entry of readdirSync(path, { withFileTypes: true, encoding: 'buffer' })) {
      if (isUtf8(entry.name)) add(entry.name.toString(), entry);
      else add(spellOut(entry.name), entry, folder.unnamable);
    }
  } else for (const entry of entries) add(entry.name, entry);
  folder.folders.sort();
  folder.others.sort();
  return folder;
}

function spellOut(name: Buffer): string {
  return name
    .toString('latin1')
    .replace(/[^ -~]/g, (byte) => `\\x${Buffer.from(byte, 'latin1').toString('hex')}`);
}

export function readLinkTarget(path: string): string {
  const target = readlinkSync(path, 'buffer');
  if (isUtf8(target)) return target.toString();
  throw refusal('EILSEQ', path, `the link's target is not valid UTF-8, so it is left out`);
}

export function describeSpecial(stat: Stats): string {
  if (stat.isFIFO()) return 'a named pipe';
  return stat.isSocket() ? 'a socket' : 'a device';
}

/** The bytes below a folder, for the progress bar. What cannot be read is left for the copy to report. */
export async function measureSource(
  path: string,
  relative: string,
  excludes: Excludes,
  signal: AbortSignal,
): Promise<number> {
  let total = 0;
  try {
    const { folders, others } = readSourceFolder(path, relative, excludes);
    for (const [index, name] of others.entries()) {
      if (index % 500 === 0) await setImmediate(undefined, { signal });
      const stat = lstatSync(joinPath(path, name));
      if (stat.isFile()) total += stat.size;
    }
    for (const name of folders)
      total += await measureSource(joinPath(path, name), `${relative}${name}/`, excludes, signal);
  } catch {
    // An estimate may fall short.
  }
  return total;
}
