import { hasCode, type Status, type StoreSpace } from '@ffs/core';
import { listJournals } from '@ffs/machine';
import type { Command } from 'commander';
import { withAdvice } from '../frame/advice.ts';
import { type CommonOptions, storeCommand } from '../frame/command.ts';
import { Output, table } from '../frame/output.ts';
import { quote } from '../frame/quote.ts';
import { singleCopyWarnings } from '../frame/safety.ts';
import { type Session, withVolume } from '../frame/session.ts';
import { formatCount, formatRedundancy, formatSize, formatTime } from '../frame/units.ts';

interface StatusOptions extends CommonOptions {
  quick?: boolean;
}

type Report = Awaited<ReturnType<typeof gather>>;

export function register(program: Command): void {
  storeCommand(program, 'status', {
    summary: 'show size, space, pending uploads and conflicts',
    examples: ['ffs status vault', 'ffs status vault --quick --json'],
  })
    .option('--quick', 'leave out the gains, which take a walk through the whole tree')
    .action(async (address: string, options: StatusOptions) => {
      const out = new Output(options);
      try {
        const report = await withVolume(address, options, { readOnly: true }, (session) =>
          gather(session, options),
        );
        out.report(report, describe(report));
      } catch (error) {
        if (hasCode(error, 'unreachable', 'restricted')) await mentionJournals(out);
        throw error;
      }
    });
}

async function gather(session: Session, options: StatusOptions) {
  const { volume, store, out } = session;
  out.progress('Adding up');
  const [status, space, pending] = await Promise.all([
    volume.status({ gains: !options.quick }),
    store.space(),
    session.pending(),
  ]);
  const settings = volume.upkeep?.settings();
  const redundancy = settings?.redundancy ?? { data: 1, parity: 0 };
  return {
    store: store.address,
    format: volume.format,
    ...status,
    time: new Date(status.time),
    redundancy: formatRedundancy(redundancy),
    compression: settings?.compression ?? false,
    space,
    pendingBytes: pending.pendingBytes,
    mounts: pending.mounts.map(({ mountPoint, pendingBytes, failure }) => ({
      mountPoint,
      pendingBytes,
      failure,
    })),
    warnings: [
      ...status.warnings.map((warning, i, { length }) =>
        withAdvice(warning, i === length - 1 ? status.next : undefined),
      ),
      ...limitWarnings(status, space),
      ...(store.traits.writable ? singleCopyWarnings(store, redundancy) : []),
    ],
  };
}

function limitWarnings({ storeImages }: Status, { maxImages }: StoreSpace): string[] {
  if (maxImages === undefined || storeImages < maxImages * 0.9) return [];
  return ['The store is near its limit of images. Free some with "ffs gc", or add a store with "ffs pool".'];
}

function describe(report: Report): string[] {
  const { gains, space, conflicts } = report;
  const limit =
    space.maxImages === undefined ? '' : ` of ${formatCount(space.maxImages, 'allowed', 'allowed')}`;
  const rows = [
    ['Store', quote(report.store)],
    ['Format', report.format],
    ['Last change', formatTime(report.time.getTime())],
    ['Contents', `${formatCount(report.files, 'file')}, ${formatCount(report.directories, 'folder')}`],
    ['Logical size', formatSize(report.logicalBytes)],
    ['Stored size', `${formatSize(report.storedBytes)} in ${formatCount(report.images, 'image')}`],
    gains && ['Deduplication', describeGain(gains.deduplicatedBytes, report.logicalBytes)],
    gains && [
      'Compression',
      `${report.compression ? '' : 'off; '}${describeGain(gains.compressedBytes, report.logicalBytes)}`,
    ],
    report.format === 'native' && ['Redundancy', report.redundancy],
    ['Whole store', `${formatCount(report.storeImages, 'image')}${limit}${describeRoom(space)}`],
    [
      'Pending',
      report.pendingBytes > 0 ? `${formatSize(report.pendingBytes)} not yet in the store` : 'nothing',
    ],
    ...report.mounts.map(({ mountPoint, failure }) => [
      'Mounted on',
      quote(mountPoint) + (failure ? ` (${failure})` : ''),
    ]),
    ['Conflicts', conflicts.length > 0 ? `${conflicts.length}; keep or remove each of these copies` : 'none'],
    ...conflicts.map((path) => ['', quote(path)]),
  ];
  return [
    ...table(rows.filter((row) => Array.isArray(row))),
    ...report.warnings.flatMap((warning) => ['', warning]),
  ];
}

function describeGain(saved: number, logical: number): string {
  return `saves ${formatSize(saved)}${logical > 0 ? ` (${Math.round((saved * 100) / logical)}%)` : ''}`;
}

function describeRoom({ freeBytes }: StoreSpace): string {
  return freeBytes === undefined ? '' : `, ${formatSize(freeBytes)} free`;
}

/** With the store away, what waits for it is the first thing that its owner wants to know. */
async function mentionJournals(out: Output): Promise<void> {
  const bytes = (await listJournals()).reduce((sum, journal) => sum + journal.bytes, 0);
  if (bytes > 0) out.warn(`${formatSize(bytes)} written through mounts on this machine is pending.`);
}
