import { type FfsError, refusal } from '@ffs/core';
import type { LocalFiles, LocalStat } from './local-files.ts';
import { nameOf } from './stored-tree.ts';

/**
 * For a listed path that was not found, the failure if it has not simply gone: a disk that garbles names lists some
 * that it cannot open. `listedIn` is its folder, from before the listing.
 */
export async function garbledName(
  disk: LocalFiles,
  local: string,
  listedIn: LocalStat | undefined,
): Promise<FfsError | undefined> {
  const name = nameOf(local);
  const folder = local.slice(0, -name.length);
  const now = await disk.stat(folder).catch(() => undefined);
  // In a folder that has changed, it may come and go, as a database's journal does.
  if (!now || now.mtime !== listedIn?.mtime || now.ctime !== listedIn.ctime) return undefined;
  if (!(await disk.list(folder)).some((entry) => entry.name === name) || (await disk.stat(local)))
    return undefined;
  const reason = "not stored: the disk lists this name, but cannot open it. Check the mount's character set";
  return refusal('ENOENT', local, reason);
}
