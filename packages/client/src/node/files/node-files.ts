import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import { homedir } from 'node:os';
import { dirname, resolve } from 'node:path';
import { refusal } from '@ffs/core';
import { makeFolder } from '@ffs/core/disk';
import { type LocalEntry, type LocalFiles, UNFINISHED_MODE } from '../../transfer/local-files.ts';
import { applyAttributes, applyLinkAttributes } from './attributes.ts';
import { OpenFile } from './open-file.ts';
import { makeAfresh, PartialFile, partialPathOf } from './partial-file.ts';
import { localStatOf } from './stat.ts';

const REPLACEMENT = '\ufffd';

/** This machine's disks. Small calls are synchronous, which costs a fraction of a trip to the thread pool. */
export const nodeFiles: LocalFiles = {
  async stat(path, options) {
    const statOf = options?.follow ? fs.statSync : fs.lstatSync;
    const stat = statOf(path, { throwIfNoEntry: false });
    return stat && localStatOf(stat, () => statOf(path, { bigint: true }));
  },

  async list(folder) {
    const entries = fs.readdirSync(folder, { withFileTypes: true });
    // Only the bytes tell a name that holds this character from one that could not be decoded.
    if (entries.some(({ name }) => name.includes(REPLACEMENT)))
      return fs.readdirSync(folder, { withFileTypes: true, encoding: 'buffer' }).map(decodeEntry);
    return entries.map((entry) => ({ name: entry.name, isFolder: entry.isDirectory() }));
  },

  async readLink(path) {
    const target = fs.readlinkSync(path, 'buffer');
    if (isUtf8(target)) return target.toString();
    throw refusal('EILSEQ', path, `the link's target is not valid UTF-8, so it is left out`);
  },

  open: async (path) => new OpenFile(path),
  resolve: async (path) => ({ absolute: resolve(path), real: fs.realpathSync.native(path) }),
  ownAttributes: (mode) => ({
    mode: mode & ~process.umask(),
    uid: process.getuid?.(),
    gid: process.getgid?.(),
  }),
  home: homedir,

  write: (path, file) => new PartialFile(path, file).complete(),

  async symlink(path, target, attributes) {
    const partial = partialPathOf(path);
    makeAfresh(partial, () => fs.symlinkSync(target, partial));
    fs.renameSync(partial, path);
    applyLinkAttributes(path, attributes);
  },

  async link(existing, path) {
    const partial = partialPathOf(path);
    try {
      makeAfresh(partial, () => fs.linkSync(existing, partial));
    } catch {
      return false;
    }
    fs.renameSync(partial, path);
    return true;
  },

  makeFolder: async (path) => fs.mkdirSync(path, UNFINISHED_MODE),
  makeParents: (path) => makeFolder(dirname(path)),
  remove: async (path) => fs.unlinkSync(path),
  setMode: async (path, mode) => fs.chmodSync(path, mode),

  async setAttributes(path, attributes) {
    const descriptor = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NOFOLLOW);
    try {
      applyAttributes(descriptor, attributes);
    } finally {
      fs.closeSync(descriptor);
    }
  },
};

function decodeEntry(entry: fs.Dirent<Buffer>): LocalEntry {
  const isFolder = entry.isDirectory();
  if (isUtf8(entry.name)) return { name: entry.name.toString(), isFolder };
  const name = entry.name
    .toString('latin1')
    .replace(/[^ -~]/g, (byte) => `\\x${Buffer.from(byte, 'latin1').toString('hex')}`);
  return { name, isFolder, isMisencoded: true };
}
