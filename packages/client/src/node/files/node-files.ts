import fs from 'node:fs';
import { homedir } from 'node:os';
import { dirname, resolve } from 'node:path';
import { FfsError, isWellFormed, joinPath, nameFromBytes, refusal } from '@ffs/core';
import { makeFolder, onWindows, windowsNameFlaw } from '@ffs/core/disk';
import { hasErrno, mountTable } from '@ffs/machine';
import { describeSpecial, TYPE_BITS } from '../../transfer/file-types.ts';
import { type LocalAttributes, type LocalFiles, UNFINISHED_MODE } from '../../transfer/local-files.ts';
import { keyOf } from '../../transfer/similar-names.ts';
import { applyAttributes, readExtendedAttributes } from './attributes.ts';
import { makeSymlink, renameOver } from './names.ts';
import { OpenFile } from './open-file.ts';
import { makeAfresh, PartialFile, partialPathOf } from './partial-file.ts';
import { exact, slashed } from './paths.ts';
import { deviceNumberOf, localStatOf } from './stat.ts';
import { systemCalls } from './system-calls.ts';

const REPLACEMENT = '\ufffd';
const { O_NOFOLLOW, O_NONBLOCK, O_RDONLY } = fs.constants;

/** Makes something under a passing name, and moves it over whatever has the real one. */
function replace(path: string, make: (partial: string) => void, finish?: (partial: string) => void): void {
  const partial = partialPathOf(path);
  makeAfresh(partial, () => make(partial));
  try {
    finish?.(partial);
    renameOver(partial, path);
  } finally {
    // A rename between two names of one file succeeds and leaves both.
    fs.rmSync(exact(partial), { force: true });
  }
}

function applyAt(path: string, attributes: LocalAttributes): void {
  const confirm = applyAttributes(path, attributes);
  confirm(fs.lstatSync(exact(path)));
}

/** Without the table, a folder that is bound from the same disk would pass for an ordinary one. */
export async function mountPoints(): Promise<string[]> {
  const table = await mountTable().catch(({ code }) => {
    const message = `The table of mounts cannot be read (${code}), so files in a mounted folder could be deleted. Make /proc/self/mounts readable, as by mounting /proc.`;
    throw new FfsError('ENOTSUP', message);
  });
  return table.map(({ path }) => path);
}

/** Windows lists a folder of OneDrive's as a link. */
function isFolder(parent: string, entry: fs.Dirent): boolean {
  if (!onWindows || !entry.isSymbolicLink()) return entry.isDirectory();
  return !!fs.lstatSync(joinPath(parent, entry.name), { throwIfNoEntry: false })?.isDirectory();
}

/** This machine's disks. Small calls are synchronous, which costs a fraction of a trip to the thread pool. */
export const nodeFiles: LocalFiles = {
  spell: slashed,
  flawOfName: onWindows ? windowsNameFlaw : undefined,

  async stat(path, options) {
    const statOf = options?.follow ? fs.statSync : fs.lstatSync;
    const stat = statOf(exact(path), { throwIfNoEntry: false });
    const found = stat && localStatOf(stat, () => statOf(exact(path), { bigint: true }));
    // Some network drives give all files the number 0, and the store must be told from other folders.
    if (found?.kind === 'directory' && found.inode === '0')
      found.id += `:${keyOf((await nodeFiles.resolve(path)).real)}`;
    return found;
  },

  async list(folder) {
    if (isWellFormed(folder)) {
      try {
        const entries = fs.readdirSync(exact(folder) as string, { withFileTypes: true });
        // Only the bytes tell a name that holds this character from one that could not be decoded.
        if (!entries.some(({ name }) => name.includes(REPLACEMENT)))
          return entries.map((entry) => ({ name: entry.name, isFolder: isFolder(folder, entry) }));
      } catch (error) {
        // Where a listing gives no types, Node looks up each name as it has decoded it.
        if (!hasErrno(error, 'ENOENT')) throw error;
      }
    }
    return fs
      .readdirSync(Buffer.from(exact(folder)), { withFileTypes: true, encoding: 'buffer' })
      .map((entry) => ({ name: nameFromBytes(entry.name), isFolder: entry.isDirectory() }));
  },

  readLink: async (path) => slashed(nameFromBytes(fs.readlinkSync(exact(path), 'buffer'))),
  open: async (path) => new OpenFile(path),
  extendedAttributes: async (path) => readExtendedAttributes(path),
  seesExtendedAttributes: () => onWindows || systemCalls() !== undefined,
  resolve: async (path) => ({
    absolute: slashed(resolve(onWindows ? exact(path).toString() : path)),
    real: slashed(nameFromBytes(fs.realpathSync.native(exact(path), 'buffer'))),
  }),
  ownAttributes: (mode) => ({
    mode: mode & ~(onWindows ? 0o022 : process.umask()),
    uid: process.getuid?.(),
    gid: process.getgid?.(),
  }),
  home: () => slashed(homedir()),
  mountPoints,

  write: (path, file) => new PartialFile(path, file).complete(),

  async symlink(path, target, attributes) {
    const make = (partial: string) => makeSymlink(target, partial, path);
    replace(path, make, (partial) => applyAt(partial, attributes));
  },

  async makeSpecial(path, special, attributes) {
    const system = systemCalls();
    const what = describeSpecial(special);
    if (!system) throw refusal('ENOTSUP', path, `${what} cannot be made on this system`);
    const make = (partial: string) => {
      try {
        if (special.type === 'pipe') system.makePipe(partial, 0o600);
        else system.makeNode(partial, TYPE_BITS[special.type] | 0o600, deviceNumberOf(special));
      } catch (error) {
        if (!hasErrno(error, 'EPERM')) throw error;
        throw refusal('EPERM', path, `${what} cannot be made here. That may need root, or another disk`);
      }
    };
    replace(path, make, (partial) => applyAt(partial, attributes));
  },

  async link(existing, path) {
    // macOS would link what a symbolic link leads to.
    if (process.platform === 'darwin' && fs.lstatSync(exact(existing)).isSymbolicLink()) return false;
    try {
      replace(path, (partial) => fs.linkSync(exact(existing), exact(partial)));
      return true;
    } catch {
      return false;
    }
  },

  makeFolder: async (path) => fs.mkdirSync(exact(path), UNFINISHED_MODE),

  async makeParents(path) {
    const parent = dirname(path);
    if (isWellFormed(parent)) await makeFolder(parent);
    else fs.mkdirSync(exact(parent), { recursive: true });
  },

  remove: async (path) => fs.unlinkSync(exact(path)),
  removeFolder: async (path) => fs.rmdirSync(exact(path)),
  setMode: async (path, mode) => fs.chmodSync(exact(path), mode),

  async setAttributes(path, attributes) {
    const stat = fs.lstatSync(exact(path));
    // Opening a device may set it going, and Windows changes nothing through a handle that only reads.
    if (onWindows || (!stat.isFile() && !stat.isDirectory())) return applyAt(path, attributes);
    const descriptor = fs.openSync(exact(path), O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
    try {
      const confirm = applyAttributes(descriptor, attributes);
      confirm(fs.fstatSync(descriptor));
    } finally {
      fs.closeSync(descriptor);
    }
  },
};
