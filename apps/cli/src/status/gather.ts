import { Contact } from '@ffs/client';
import { localNameOf, nodeFiles } from '@ffs/client/node';
import { FfsError, hasCode } from '@ffs/core';
import { canonicalPath, detachedTracelessMounts, isMounted, tracelessMountPoints } from '@ffs/daemon/mount';
import { listMounts, listSyncedFolders, offlineStorageOf, savedNames } from '@ffs/machine';
import type { CommonOptions } from '../frame/command.ts';
import { describeError, EXIT, raiseExitStatus } from '../frame/exit.ts';
import { quote } from '../frame/quote.ts';
import { type Access, withVolume } from '../frame/session.ts';
import { mountsAt } from '../mount/remote.ts';
import { scanAll, scanned } from './folders.ts';
import { requireStore } from './holder.ts';
import { type FolderReport, folderReportOf, machineReportOf, type Report, reportOf } from './report.ts';

/** Longer than a mount's, since a report that took a slow store for an absent one is not mended later. */
const SILENCE_MS = 10_000;
const RETRYING_MS = 1000;

export interface StatusOptions extends CommonOptions {
  quick?: boolean;
}

/** `target` is a store, a mount point or a synced folder. */
export async function gather(target: string, options: StatusOptions): Promise<Report | FolderReport> {
  if (target === '' || (await savedNames()).has(target)) return ofGivenStore(target, options);
  const path = await canonicalPath(target);
  if (!(await isMounted(path))) {
    const { real } = await nodeFiles.resolve(path).catch(() => ({ real: nodeFiles.spell(path) }));
    const synced = (await listSyncedFolders()).find(({ folder }) => folder === real);
    return synced ? folderReportOf(await scanned(synced)) : ofGivenStore(target, options);
  }
  const [mount] = await mountsAt(path);
  if (!mount) {
    const causes = "It has died, is another user's or was made with --no-trace";
    throw new FfsError('usage', `The mount at ${quote(path)} does not answer. ${causes}. Give its store.`);
  }
  // A mount of an earlier release gives no report or an older one, but names its store.
  const report = await mount.report<Report>(options);
  if (report?.waiting) return report;
  if ((await mount.standing())?.offline)
    return machineReportOf(mount.store, { ...mount, mounts: [mount] }, []);
  return ofStore(mount.store, options);
}

/** Scripts take the exit status of this form to say whether the store answers. */
async function ofGivenStore(address: string, options: StatusOptions): Promise<Report> {
  await requireStore(address, 'status', options);
  const report = await ofStore(address, options);
  if ((await tracelessMountPoints()).length > 0 || (await detachedTracelessMounts()).length > 0)
    report.warnings.push('What waits in a mount with --no-trace is not counted. "ffs sync" waits for it.');
  if (report.offline) raiseExitStatus(EXIT.store);
  return report;
}

async function ofStore(address: string, options: StatusOptions): Promise<Report> {
  const name = await localNameOf(address);
  // An open store's address may add its account or its endpoint.
  const isNamed = ({ store }: { store: string }) =>
    store === name || store.startsWith(name === 'flickr:' ? 'flickr:as:' : `${name}?`);
  const [mounts, folders] = [
    (await listMounts()).filter(isNamed),
    (await listSyncedFolders()).filter(isNamed),
  ];
  const offline = offlineStorageOf(name);
  const hasCopy = (await offline.records.names()).length > 0;
  const [user] = [...mounts, ...folders];
  const standings = await Promise.all(mounts.map((mount) => mount.standing()));
  const patienceMs = standings.some((standing) => standing?.offline) ? RETRYING_MS : SILENCE_MS;
  const access: Access = { readOnly: true };
  if (hasCopy || user)
    Object.assign(access, {
      offline,
      contact: new Contact(patienceMs),
      retryingMs: RETRYING_MS,
    } satisfies Access);
  try {
    return await withVolume(address, options, access, (session) => {
      session.out.progress('Adding up');
      return reportOf(session, options);
    });
  } catch (error) {
    if (!user || !hasCode(error, 'unreachable')) throw error;
    const pendingBytes = mounts.reduce((sum, mount) => sum + mount.pendingBytes, 0);
    const report = await machineReportOf(user.store, { mounts, pendingBytes }, await scanAll(folders));
    return { ...report, warnings: [describeError(error)] };
  }
}
