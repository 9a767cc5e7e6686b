import type { Stat, Volume } from '@ffs/core';
import { sameContent, sameHashes, sameTime } from './compare.ts';
import { type LocalFiles, type LocalStat, withLocalFile } from './local-files.ts';
import type { Tally } from './tally.ts';

/** A local file, and what the volume has at the path where it belongs. */
export interface StoredCopy {
  volume: Volume;
  path: string;
  stored: Stat;
  disk: LocalFiles;
  local: string;
  stat: LocalStat;
  tally: Tally;
}

/** A disk's clock moves in steps, and two changes within one step leave the same ctime. FAT's are the longest. */
const FINE_STEP_MS = 20;
const COARSE_STEP_MS = 2000;

/** FAT and exFAT keep no ctime. Windows then gives the year 1601, which Node wraps round to 2009. */
const NO_CTIME = [-11644473600_000, 1240428288_000];

type Times = Pick<LocalStat, 'ctime' | 'mtime'>;

/** Linux and macOS give the mtime, in steps of 10 ms or more. A file that only looks so is read more often. */
export const lacksCtime = ({ ctime, mtime }: Times) =>
  NO_CTIME.includes(ctime) || (ctime === mtime && ctime % 10 === 0);

/** The nearest that the disk has to a ctime. */
export const changeTimeOf = (file: Times) => (lacksCtime(file) ? file.mtime : file.ctime);

/**
 * What tells this state of this file from all others: a program can keep a file's size and mtime, but not its
 * ctime. Take it before reading. Undefined if the file could still change without getting another ctime.
 */
export function originOf(stat: LocalStat): string | undefined {
  const { inode, ctime, size } = stat;
  // Files that the system makes up, as in /proc, have no size and never get another ctime.
  return size === 0 || lacksCtime(stat) || untilNextStep(ctime) > 0 ? undefined : `${inode}:${ctime}`;
}

/** How many milliseconds it may take until a change gives another ctime than this. */
export function untilNextStep(ctime: number): number {
  // The earlier of two clocks, in case one has been set forward.
  const age = Math.min(Date.now(), performance.timeOrigin + performance.now()) - ctime;
  return (ctime % 10 === 0 ? COARSE_STEP_MS : FINE_STEP_MS) - Math.max(0, age);
}

/** How it is known that the stored copy needs no replacing. False if it does, as when it cannot be read. */
export async function isUpToDate(
  copy: StoredCopy,
  checksum: boolean | undefined,
): Promise<'known' | 'read' | false> {
  const { volume, path, stored, disk, local, stat, tally } = copy;
  if (stored.kind !== 'file' || stored.special || stored.size !== stat.size) return false;
  if (checksum) {
    const comparing = withLocalFile(disk, local, (file) => sameContent(file, volume, path, tally.signal));
    return (await comparing.catch(() => false)) && 'read';
  }
  if (!sameTime(stat, stored) || (await volume.isIntact?.(path)) === false) return false;
  if (stored.origin !== undefined && stored.origin === originOf(stat)) return 'known';
  return ((await hasSameHashes(copy)) ?? true) && 'read';
}

/** Whether the volume has other contents that were written after the local file's last change. */
export async function isLaterEdit(copy: StoredCopy): Promise<boolean> {
  const { volume, stored, stat } = copy;
  if (volume.format !== 'native' || stored.kind !== 'file' || stored.ctime <= changeTimeOf(stat))
    return false;
  // An earlier state of this very file: it changed during its put, or the stored one was renamed since.
  const isSameFile = Math.abs(stored.birthtime - stat.birthtime) < 1;
  if (isSameFile && (stored.mtime < stat.mtime || sameTime(stat, stored))) return false;
  return stored.size !== stat.size || (await hasSameHashes(copy)) === false;
}

function hasSameHashes({ volume, path, disk, local, tally }: StoredCopy) {
  return sameHashes(disk, local, volume, path, () => tally.pause());
}
