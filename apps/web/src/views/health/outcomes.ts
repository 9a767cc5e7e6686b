import type { CheckReport, CollectReport, RepairReport, SpaceReport } from '@ffs/core';
import { formatBytes, formatCount, formatDay, formatState } from '../../format.ts';
import type { Outcome } from '../../shell/upkeep-state.ts';

const sentences = (...all: (string | false)[]) => all.filter(Boolean).join(' ');

const lost = (verdict: string, files: CheckReport['lostFiles']) =>
  files.map(({ path, at }) => `${verdict}: ${path}${at ? ` (in ${formatState(at)})` : ''}`);

function losses({ lostChanges, lostFiles }: CheckReport | RepairReport): string {
  const isInPresent = lostFiles.some(({ at }) => at === undefined);
  return sentences(
    lostChanges && 'The latest changes are lost, and the volume is shown as it was before them.',
    lostFiles.length > 0 && `Some files ${isInPresent ? '' : 'in the history '}cannot be read.`,
  );
}

export function checked(report: CheckReport, canRepair: boolean): Outcome {
  const { ok, verified, badImages, lostFiles, problems, weaknesses } = report;
  const images = formatCount(report.images, 'image');
  const details = [
    ...lost('Cannot be read', lostFiles),
    ...problems,
    ...weaknesses.map(({ message }) => message),
  ];
  const next = canRepair ? report.next : undefined;
  if (ok) {
    const isWeak = weaknesses.length > 0;
    const finding =
      verified === 'data'
        ? `No damage found in ${images} (${formatBytes(report.bytesRead)} read).`
        : `The folders can be read, and none of the ${images} is missing. The files’ contents were not verified.`;
    return {
      tone: isWeak ? 'warning' : 'good',
      text: sentences(isWeak && 'The volume is less protected than it should be.', finding),
      details,
      next: next ?? (verified === 'data' ? undefined : 'check-data'),
    };
  }
  const damage =
    badImages.length > 0
      ? `Missing or corrupt: ${formatCount(badImages.length, 'image')}.`
      : 'There are problems.';
  const loss = losses(report);
  const remainder = `Every file can still be read${verified === 'data' ? '' : ', as far as a quick check can tell'}.`;
  const text = sentences(damage, loss || remainder);
  return { tone: loss ? 'error' : 'warning', text, details, losses: report, next };
}

export function repaired(report: RepairReport, acceptedLoss: boolean): Outcome {
  const { ok, rebuiltImages, protectedImages, salvaged, lostFiles, lostChanges, problems, next } = report;
  const text = sentences(
    rebuiltImages > 0 && `Rebuilt ${formatCount(rebuiltImages, 'image')}.`,
    protectedImages > 0 && `Added redundancy to ${formatCount(protectedImages, 'image')}.`,
    acceptedLoss && ok && lostChanges && 'The latest changes were given up.',
    acceptedLoss && ok && lostFiles.length > 0 && 'What could not be read was given up.',
    acceptedLoss && next === 'accept-loss' && 'More is lost than was listed, so no file was given up.',
    ok ? 'The volume is whole.' : losses(report) || 'Problems remain.',
  );
  const details = [
    ...lost(acceptedLoss && ok ? 'Given up' : 'Cannot be read', lostFiles),
    ...salvaged.map(({ path, from }) => `Taken from ${formatState(from)}: ${path}`),
    ...problems,
  ];
  return {
    tone: !ok ? 'error' : next ? 'warning' : 'good',
    text,
    details,
    losses: report,
    next,
  };
}

export function collected(report: CollectReport | undefined, left: SpaceReport, kept?: string): Outcome {
  const { freedBytes = 0, versionsDropped = 0, leftovers = [] } = report ?? {};
  const { unusedBytes, freeableBytes, unusedFreeAt, versionBytes, versionsKeptUntil, snapshotBytes } = left;
  const until =
    versionsKeptUntil === undefined ? '' : `, until ${formatDay(versionsKeptUntil)} at the latest`;
  const text = sentences(
    leftovers.length > 0 && `Not all is gone: ${formatCount(leftovers.length, 'item')} stayed.`,
    `Freed ${freedBytes > 0 ? formatBytes(freedBytes) : 'no space'}.`,
    versionsDropped > 0 && `Dropped ${formatCount(versionsDropped, 'old version')}.`,
    unusedFreeAt !== undefined &&
      `${formatBytes(unusedBytes - freeableBytes)} can be freed from ${formatDay(unusedFreeAt)}, when no other device can still need it.`,
    versionBytes > 0 && `Deleted files and older versions hold ${formatBytes(versionBytes)}${until}.`,
    snapshotBytes > 0 && `Snapshots hold ${formatBytes(snapshotBytes)}.`,
    kept ?? false,
  );
  return { tone: leftovers.length > 0 ? 'warning' : 'good', text };
}
