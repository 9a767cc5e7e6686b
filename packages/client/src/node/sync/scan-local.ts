import fs from 'node:fs';
import { FfsError, joinPath } from '@ffs/core';
import { hasErrno } from '@ffs/machine';
import type { Ignores } from '../../sync/scan-volume.ts';
import {
  type Agreed,
  childPath,
  type Found,
  folderVersion,
  type Seen,
  sameVersion,
  type Version,
} from '../../sync/trees.ts';
import { isPartialName } from '../../transfer/local-files.ts';
import { garbledName } from '../../transfer/missing-names.ts';
import { changeTimeOf, untilNextStep } from '../../transfer/stored-copy.ts';
import type { Tally } from '../../transfer/tally.ts';
import { mountPoints, nodeFiles } from '../files/node-files.ts';
import { exact } from '../files/paths.ts';
import { modeOf } from '../files/stat.ts';
import type { SyncOptions } from './options.ts';

const IF_THERE = { throwIfNoEntry: false };
const NOT_ASCII = /[^ -~]/;

const nameIsTaken = () =>
  new FfsError(
    'EEXIST',
    'is not stored: in the volume, something that is left out has this name. Rename one of them.',
  );

function versionFrom(stat: fs.Stats, path: string): Version {
  const mode = modeOf(stat) & 0o777;
  // NTFS uses all 64 bits, and neighbours would round to one number.
  const ino = Number.isSafeInteger(stat.ino)
    ? stat.ino
    : fs.lstatSync(exact(path), { bigint: true, ...IF_THERE })?.ino;
  // A new folder often gets the inode of one that has just been removed.
  if (stat.isDirectory()) return folderVersion(`${ino}:${stat.birthtimeMs}`, mode);
  const kind = stat.isSymbolicLink() ? 'symlink' : 'file';
  return { kind, id: String(ino), size: stat.size, mtime: stat.mtimeMs, ctime: stat.ctimeMs, mode };
}

export function versionAt(path: string): Version | undefined {
  const stat = fs.lstatSync(exact(path), IF_THERE);
  return stat && versionFrom(stat, path);
}

interface ScanOptions extends Pick<SyncOptions, 'onNotice' | 'onFolder'> {
  ignores: Ignores;
  /** Whole paths. */
  ownFolders: string[];
  tally: Tally;
  /** Told of each file that is not as agreed, by its whole path, after its times have been taken. */
  onChanged?(path: string): void;
}

/** Reads a local folder. It follows no link, and stays on one filesystem. */
export class LocalScan {
  /** The whole paths of what interrupted downloads have left. */
  readonly leftovers: string[] = [];
  /** How long a changed file could still change unnoticed. Nothing may be read before. */
  unsettledMs = 0;
  /** Whether a folder went between being listed and being read. */
  hasMissed = false;
  #device = 0;
  /** A folder that is bound from elsewhere on the same disk has the same device. */
  #mountPoints = new Set<string>();

  constructor(
    private readonly top: string,
    private readonly options: ScanOptions,
  ) {}

  async run(agreed: Agreed, volume?: Seen): Promise<Seen> {
    const stat = fs.lstatSync(exact(this.top));
    this.#device = stat.dev;
    this.#mountPoints = new Set(await mountPoints());
    return this.#folder('', versionFrom(stat, this.top), agreed, volume);
  }

  async #folder(folder: string, version: Version, agreed?: Agreed, volume?: Found): Promise<Seen> {
    const { ignores, tally, onFolder, onNotice, ownFolders } = this.options;
    const whole = folder ? joinPath(this.top, folder) : this.top;
    const stored = typeof volume === 'object' ? volume.children : undefined;
    onFolder?.(whole, version.id);
    const listedIn = await nodeFiles.stat(whole);
    const entries = await nodeFiles.list(whole);
    const spell = spellingIn(whole, entries, [agreed?.children, stored]);
    const children = new Map<string, Found>();
    const leaveOut = (name: string, notice: 'special' | 'own-folder' | 'mount-point') => {
      children.set(name, 'ignored');
      onNotice?.(notice, childPath(folder, name));
    };
    for (const entry of entries) {
      const name = spell(entry.name);
      const path = joinPath(whole, name);
      if (!entry.isFolder && isPartialName(name)) {
        this.leftovers.push(path);
        continue;
      }
      if (ignores(folder, name, entry.isFolder)) {
        children.set(name, 'ignored');
        continue;
      }
      const stat = fs.lstatSync(exact(path), IF_THERE);
      if (!stat) {
        const failure = await garbledName(nodeFiles, path, listedIn);
        if (failure) children.set(name, 'unknown');
        if (failure) tally.fail(childPath(folder, name), failure);
        continue;
      }
      if (stored?.get(name) === 'ignored' && (stat.isFile() || stat.isDirectory()))
        tally.fail(childPath(folder, name), nameIsTaken());
      const [now, before] = [versionFrom(stat, path), agreed?.children?.get(name)];
      if (stat.isFile() || stat.isSymbolicLink()) {
        const isAsAgreed = before && sameVersion(now, before.local);
        children.set(name, isAsAgreed ? before.local : now);
        if (!isAsAgreed && stat.isFile()) this.options.onChanged?.(path);
        if (!isAsAgreed) this.unsettledMs = Math.max(this.unsettledMs, untilNextStep(changeTimeOf(now)));
      } else if (!stat.isDirectory()) leaveOut(name, 'special');
      else if (ownFolders.includes(path)) leaveOut(name, 'own-folder');
      else if (stat.dev !== this.#device || this.#mountPoints.has(path)) leaveOut(name, 'mount-point');
      else {
        children.set(name, 'unknown');
        await tally.attempt(childPath(folder, name), async () => {
          try {
            children.set(name, await this.#folder(childPath(folder, name), now, before, stored?.get(name)));
          } catch (error) {
            if (!hasErrno(error, 'ENOENT', 'ENOTDIR')) throw error;
            this.hasMissed = true;
          }
        });
      }
    }
    return { ...version, children };
  }
}

/** Some disks take a name with its accents in either Unicode form, and list only one. This gives the form that is known. */
function spellingIn(
  folder: string,
  entries: { name: string }[],
  known: (Map<string, unknown> | undefined)[],
) {
  let listed: Set<string> | undefined;
  const isKnown = (name: string) => known.some((names) => names?.has(name));
  return (name: string): string => {
    if (!NOT_ASCII.test(name) || isKnown(name)) return name;
    const other = [name.normalize('NFC'), name.normalize('NFD')].find(
      (form) => form !== name && isKnown(form),
    );
    if (!other) return name;
    listed ??= new Set(entries.map((entry) => entry.name));
    return !listed.has(other) && versionAt(joinPath(folder, other)) ? other : name;
  };
}
