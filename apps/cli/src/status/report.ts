import { within } from '@ffs/client';
import { hasCode, type Standing, type Status, type StoreSpace } from '@ffs/core';
import type { LiveMount, SyncedFolder } from '@ffs/machine';
import { withAdvice } from '../frame/advice.ts';
import { singleCopyWarnings } from '../frame/safety.ts';
import type { Session } from '../frame/session.ts';
import { formatRedundancy } from '../frame/units.ts';
import { foldersOf, MOST_PATHS } from './folders.ts';

/** Without an offline copy, even a folder may have to come from the store. */
const OFFLINE_PATIENCE_MS = 3000;

export type FolderReport = ReturnType<typeof folderReportOf>;
type MachineReport = Awaited<ReturnType<typeof machineReportOf>>;
/** With the store away and no offline copy, only the machine's part is known. */
export type Report = MachineReport & Partial<Awaited<ReturnType<typeof reportOf>>>;

const isoTime = (time: number | undefined) => (time === undefined ? undefined : new Date(time).toISOString());

export function folderReportOf(record: SyncedFolder) {
  const { folder, store, path, checkedAt, waiting, waitingCount, conflicts, lastContact, failure } = record;
  return {
    ...{ folder, store, path, checkedAt: new Date(checkedAt).toISOString() },
    ...{ waiting, waitingCount, conflicts, lastContact: isoTime(lastContact), failure },
    mayHideEdits: record.mayHideEdits,
  };
}

/** What the mounts and synced folders of one store say of it. `own` adds what a session knows by itself. */
export async function machineReportOf(
  store: string,
  { mounts, pendingBytes }: { mounts: LiveMount[]; pendingBytes: number },
  folders: SyncedFolder[],
  own: Partial<Standing> = {},
) {
  const standings: Partial<Standing>[] = [own];
  for (const standing of await Promise.all(mounts.map((mount) => mount.standing())))
    standings.push(standing ?? {});
  const all = (list: 'waiting' | 'conflicts') => [...new Set(standings.flatMap((one) => one[list] ?? []))];
  const contacts = [...standings, ...folders].flatMap(({ lastContact }) => lastContact ?? []);
  const waiting = all('waiting');
  return {
    store,
    offline: true,
    lastContact: isoTime(contacts.length > 0 ? Math.max(...contacts) : undefined),
    pendingBytes,
    waiting: waiting.slice(0, MOST_PATHS),
    waitingCount: Math.max(waiting.length, ...standings.map(({ waitingCount = 0 }) => waitingCount)),
    conflicts: all('conflicts').slice(0, MOST_PATHS),
    mounts: mounts.map(({ mountPoint, pendingBytes, failure }) => ({ mountPoint, pendingBytes, failure })),
    folders: folders.map(folderReportOf),
    warnings: [] as string[],
  };
}

/** What only the store can tell. Undefined if it is away. */
async function measure({ volume, store, contact }: Session, gains: boolean) {
  if (contact && (contact.away || !(await contact.isThere()))) return undefined;
  return Promise.all([volume.status({ gains }), store.space()]).catch((error) =>
    contact && hasCode(error, 'unreachable') ? undefined : Promise.reject(error),
  );
}

/** What `status` shows, in the form of its JSON. */
export async function reportOf(session: Session, options: { quick?: boolean }) {
  const { volume, store, contact } = session;
  const [measured, space] = (await measure(session, !options.quick)) ?? [];
  const inTime = <T>(work: Promise<T> | undefined) =>
    work && within(OFFLINE_PATIENCE_MS, work).catch(() => undefined);
  const status = measured ?? (await inTime(volume.status({ estimate: true })));
  const folders = await foldersOf(volume.id);
  const machine = await machineReportOf(store.address, await session.pending(), folders, {
    ...(await inTime(volume.waiting?.())),
    conflicts: status?.conflicts,
    lastContact: measured ? Date.now() : contact?.lastContact,
  });
  const settings = volume.upkeep?.settings();
  const redundancy = settings?.redundancy ?? { data: 1, parity: 0 };
  const { files, directories, logicalBytes, time, warnings = [], next } = status ?? {};
  return {
    ...measured,
    ...machine,
    ...{ files, directories, logicalBytes, time: isoTime(time), space },
    offline: !measured,
    format: volume.format,
    formatVersion: volume.formatVersion,
    redundancy: formatRedundancy(redundancy),
    compression: settings?.compression ?? false,
    pins: (await inTime(volume.offline?.pins())) ?? [],
    warnings: [
      ...warnings.map((warning, i) => withAdvice(warning, i === warnings.length - 1 ? next : undefined)),
      ...(contact?.away && !measured ? [contact.away.message] : []),
      ...(measured && space ? limitWarnings(measured, space) : []),
      ...(measured && store.traits.writable ? singleCopyWarnings(store, redundancy) : []),
    ],
  };
}

function limitWarnings({ storeImages }: Status, { maxImages }: StoreSpace): string[] {
  if (maxImages === undefined || storeImages < maxImages * 0.9) return [];
  return ['The store is near its limit of images. Free some with "ffs gc", or add a store with "ffs pool".'];
}
