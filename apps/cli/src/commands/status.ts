import { FfsError, hasCode, type StoreSpace } from '@ffs/core';
import { canonicalPath, isMounted } from '@ffs/daemon/mount';
import { listJournals, savedNames } from '@ffs/machine';
import type { Command } from 'commander';
import { type CommonOptions, storeCommand } from '../frame/command.ts';
import { Output, table } from '../frame/output.ts';
import { quote } from '../frame/quote.ts';
import { withVolume } from '../frame/session.ts';
import { formatCount, formatSize, formatTime } from '../frame/units.ts';
import { mountsAt } from '../mount/remote.ts';
import { type Report, reportOf } from '../status/report.ts';

interface StatusOptions extends CommonOptions {
  quick?: boolean;
}

export function register(program: Command): void {
  storeCommand(program, 'status', {
    summary: 'show size, space, pending uploads and conflicts',
    details: 'Given a mount point, it asks the mount, and needs no password.',
    examples: ['ffs status vault', 'ffs status ~/mounted-vault', 'ffs status vault --quick --json'],
  })
    .option('--quick', 'leave out the gains, which take a walk through the whole tree')
    .action(async (address: string, options: StatusOptions) => {
      const out = new Output(options);
      try {
        const report = await gather(address, options);
        out.report(report, describe(report));
      } catch (error) {
        if (hasCode(error, 'unreachable', 'restricted')) await mentionJournals(out);
        throw error;
      }
    });
}

async function gather(target: string, options: StatusOptions): Promise<Report> {
  const mountPoint = await canonicalPath(target);
  const isMount = !(await savedNames()).has(target) && (await isMounted(mountPoint));
  const [mount] = isMount ? await mountsAt(mountPoint) : [];
  if (isMount && !mount) {
    const causes = "It has died, is another user's or was made with --no-trace";
    throw new FfsError(
      'usage',
      `The mount at ${quote(mountPoint)} does not answer. ${causes}. Give its store.`,
    );
  }
  // A mount of an earlier release gives no report, but names its store.
  const report = await mount?.report<Report>(options);
  return (
    report ??
    withVolume(mount?.store ?? target, options, { readOnly: true }, (session) => {
      session.out.progress('Adding up');
      return reportOf(session, options);
    })
  );
}

function describe(report: Report): string[] {
  const { gains, space, conflicts } = report;
  const limit =
    space.maxImages === undefined ? '' : ` of ${formatCount(space.maxImages, 'allowed', 'allowed')}`;
  const rows = [
    ['Store', quote(report.store)],
    ['Format', report.formatVersion ? `${report.format}, version ${report.formatVersion}` : report.format],
    ['Last change', formatTime(Date.parse(report.time))],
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
