import type { PinnedPath } from '@ffs/core';
import { table } from '../frame/output.ts';
import { quote } from '../frame/quote.ts';
import { formatCount, formatSize, formatTime } from '../frame/units.ts';
import type { FolderReport, Report } from './report.ts';

const MOST_WAITING_SHOWN = 20;

type Row = string[] | false | undefined;

const timeOf = (iso: string | undefined) => (iso ? formatTime(Date.parse(iso)) : 'not known');
const tableOf = (rows: Row[]) => table(rows.filter((row) => Array.isArray(row)));

export function describe(report: Report | FolderReport): string[] {
  if ('folder' in report) return tableOf([['Store', quote(report.store)], ...folderRows(report)]);
  const { pendingBytes, pins = [] } = report;
  return [
    ...tableOf([
      ['Store', quote(report.store) + (report.offline ? ' (offline)' : '')],
      ['Last contact', timeOf(report.lastContact)],
      ...volumeRows(report),
      ['Pending', pendingBytes > 0 ? `${formatSize(pendingBytes)} not yet in the store` : 'nothing'],
      ...(report.waitingCount > 0 ? waitingRows(report) : []),
      ...report.mounts.map(({ mountPoint, failure }) => [
        'Mounted on',
        quote(mountPoint) + (failure && !report.warnings.includes(failure) ? ` (${failure})` : ''),
      ]),
      ...pins.map((pin) => ['Pinned', describePin(pin)]),
      ...conflictRows(report.conflicts),
    ]),
    ...report.folders.flatMap((folder) => ['', ...tableOf(folderRows(folder))]),
    ...report.warnings.flatMap((warning) => ['', warning]),
  ];
}

function volumeRows(report: Report): Row[] {
  const { format, formatVersion, gains, space, files = 0, directories = 0, logicalBytes = 0 } = report;
  if (!format || !report.time) return [];
  const limit =
    space?.maxImages === undefined ? '' : ` of ${formatCount(space.maxImages, 'allowed', 'allowed')}`;
  const room = space?.freeBytes === undefined ? '' : `, ${formatSize(space.freeBytes)} free`;
  return [
    ['Format', formatVersion ? `${format}, version ${formatVersion}` : format],
    ['Last change', timeOf(report.time)],
    ['Contents', `${formatCount(files, 'file')}, ${formatCount(directories, 'folder')}`],
    ['Logical size', formatSize(logicalBytes)],
    space && [
      'Stored size',
      `${formatSize(report.storedBytes ?? 0)} in ${formatCount(report.images ?? 0, 'image')}`,
    ],
    gains && ['Deduplication', describeGain(gains.deduplicatedBytes, logicalBytes)],
    gains && [
      'Compression',
      `${report.compression ? '' : 'off; '}${describeGain(gains.compressedBytes, logicalBytes)}`,
    ],
    format === 'native' && ['Redundancy', `${report.redundancy}`],
    space && ['Whole store', `${formatCount(report.storeImages ?? 0, 'image')}${limit}${room}`],
  ];
}

function folderRows(report: FolderReport): Row[] {
  return [
    ['Synced folder', `${quote(report.folder)} with ${quote(report.path)}`],
    [report.failure === undefined ? 'Last sync' : 'Last try', timeOf(report.checkedAt)],
    ['Last contact', timeOf(report.lastContact)],
    report.failure !== undefined && ['Failed', report.failure],
    // A folder that cannot be read shows no change either.
    ...(report.failure === undefined || report.waitingCount > 0 ? waitingRows(report) : []),
    ...conflictRows(report.conflicts),
  ];
}

function waitingRows(
  report: Pick<FolderReport, 'waiting' | 'waitingCount'> & { mayHideEdits?: true },
): Row[] {
  const { waiting, waitingCount, mayHideEdits } = report;
  const none = mayHideEdits ? 'none seen, but on this disk only a sync finds every edit' : 'nothing';
  const shown = waiting.slice(0, MOST_WAITING_SHOWN);
  return [
    ['Waiting', waitingCount > 0 ? formatCount(waitingCount, 'change') : none],
    ...shown.map((path) => ['', quote(path)]),
    waitingCount > shown.length && ['', `and ${formatCount(waitingCount - shown.length, 'more', 'more')}`],
  ];
}

function conflictRows(conflicts: string[]): Row[] {
  return [
    ['Conflicts', conflicts.length > 0 ? `${conflicts.length}; keep or remove each of these copies` : 'none'],
    ...conflicts.map((path) => ['', quote(path)]),
  ];
}

function describePin({ path, bytes, complete }: PinnedPath): string {
  if (bytes === undefined) return `${quote(path)} (nothing is there now)`;
  return `${quote(path)} (${formatSize(bytes)}${complete ? '' : ', not all here yet'})`;
}

function describeGain(saved: number, logical: number): string {
  return `saves ${formatSize(saved)}${logical > 0 ? ` (${Math.round((saved * 100) / logical)}%)` : ''}`;
}
