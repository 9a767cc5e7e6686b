import type { CollectReport } from '@ffs/core';
import type { Command } from 'commander';
import { type CommonOptions, limitUploadOption, storeCommand } from '../frame/command.ts';
import { yesOption } from '../frame/consent.ts';
import { interruptSignal } from '../frame/exit.ts';
import { featureOf, type Session, withVolume } from '../frame/session.ts';
import { formatCount, formatDuration, formatSize, parseDuration } from '../frame/units.ts';
import { warnOfWriters } from '../history/grace.ts';
import { tellOfKeptImages } from '../history/kept.ts';
import { collectionToJson } from '../history/states.ts';

interface GcOptions extends CommonOptions {
  dryRun?: boolean;
  grace?: number;
  keepVersions?: boolean;
  yes?: boolean;
}

const USUAL_GRACE_MS = parseDuration('7d');
/** A writer may rely on a listing for a day, so a grace period near that no longer protects it. */
const LEAST_SAFE_GRACE_MS = parseDuration('2d');

export function register(program: Command): void {
  storeCommand(program, 'gc', {
    summary: 'free the space that nothing uses',
    details:
      'It thins old versions, marks what is unused, and deletes what an earlier run marked at least ' +
      'the grace period ago. With the usual period it is safe while other devices write.',
    examples: ['ffs gc vault', 'ffs gc vault --grace 0 --dry-run', 'ffs gc vault --grace 0'],
  })
    .option('-n, --dry-run', 'say what would be freed, and change nothing')
    .option(
      '--grace <duration>',
      'the grace period (default: 7d); 0 frees everything now, and no other device may be writing',
      parseDuration,
    )
    .option('--keep-versions', 'drop no version, however old')
    .addOption(limitUploadOption())
    .addOption(yesOption())
    .action((address: string, options: GcOptions) =>
      withVolume(address, options, { readOnly: options.dryRun }, (session) => collect(session, options)),
    );
}

async function collect(session: Session, options: GcOptions): Promise<void> {
  const { volume, out } = session;
  const { dryRun = false, keepVersions, grace: graceMs = USUAL_GRACE_MS } = options;
  const upkeep = featureOf(volume, 'upkeep');
  if (!dryRun && graceMs < LEAST_SAFE_GRACE_MS) await warnOfWriters(session, graceMs, options);
  out.progress('Collecting');
  const report = await upkeep.collect({ ...out.task(interruptSignal()), graceMs, dryRun, keepVersions });
  if (!report) return;
  const lines = describe(report, dryRun, graceMs);
  if (dryRun) out.report(collectionToJson(report), lines);
  else out.summary(collectionToJson(report), lines);
  if (!dryRun && report.imagesDeleted > 0) await tellOfKeptImages(session, 'note');
}

function describe(report: CollectReport, dryRun: boolean, graceMs: number): string[] {
  const { versionsDropped, imagesDeleted, imagesWritten, freedBytes, waitingBytes } = report;
  const [freed, deleted] = [formatSize(freedBytes), formatCount(imagesDeleted, 'image')];
  const lines: string[] = [];
  if (versionsDropped > 0) {
    lines.push(`${dryRun ? 'Would drop' : 'Dropped'} ${formatCount(versionsDropped, 'old version')}.`);
  }
  if (freedBytes === 0) {
    lines.push(`Nothing to free${waitingBytes > 0 ? ' yet' : ''}.`);
    if (imagesDeleted > 0 && !dryRun) lines.push(`Tidied up: ${deleted} deleted, ${imagesWritten} written.`);
  } else if (dryRun) lines.push(`Would free ${freed}, by deleting or repacking ${deleted}.`);
  else lines.push(`Freed ${freed}: ${deleted} deleted, ${imagesWritten} written.`);
  if (waitingBytes > 0) {
    lines.push(
      `${formatSize(waitingBytes)} is unused. A run on this machine frees it once it has been marked for ${formatDuration(graceMs)}; --grace 0 does so now.`,
    );
  }
  return lines;
}
