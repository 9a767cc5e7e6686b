import type { RepairReport } from '@ffs/core';
import { withAdvice } from '../frame/advice.ts';
import { EXIT, interruptSignal, raiseExitStatus } from '../frame/exit.ts';
import { quote } from '../frame/quote.ts';
import { featureOf, type Session } from '../frame/session.ts';
import { formatCount } from '../frame/units.ts';

interface Repairing {
  acceptLoss?: boolean;
  /** What the command did before the repair, to report with it. */
  before?: { json: object; line: string };
}

/** Repairs the volume and says what came of it. Damage that remains raises the exit status. */
export async function repairAndReport({ volume, out }: Session, { acceptLoss, before }: Repairing) {
  const upkeep = featureOf(volume, 'upkeep');
  out.progress('Repairing');
  const report = await upkeep.repair({ ...out.task(interruptSignal()), acceptLoss });
  const hasLoss = report.lostFiles.length + report.problems.length > 0 || report.lostChanges;
  if (!report.ok) raiseExitStatus(EXIT.damage);
  const json = { ...before?.json, ...report };
  const lines = [...(before ? [before.line] : []), ...mended(report)];
  if (hasLoss) out.report(json, [...lines, ...losses(report, acceptLoss)]);
  else out.summary(json, lines.length > 0 ? lines : ['Every byte was verified. Nothing needed repair.']);
}

function mended({ rebuiltImages, protectedImages }: RepairReport): string[] {
  return [
    ...(rebuiltImages > 0 ? [`Rebuilt ${formatCount(rebuiltImages, 'image')}.`] : []),
    ...(protectedImages > 0 ? [`Protected ${formatCount(protectedImages, 'image')} anew.`] : []),
  ];
}

function losses(
  { lostFiles, salvaged, problems, lostChanges, next }: RepairReport,
  acceptLoss: boolean | undefined,
): string[] {
  const verdict = acceptLoss ? 'Given up' : 'Beyond repair';
  const lines = [
    ...problems,
    ...(lostChanges && acceptLoss ? ['Given up: the latest changes, whose commit could not be read.'] : []),
    ...lostFiles.map(({ path, at }) => `${verdict}: ${quote(path)}${at ? ` (in ${quote(at)})` : ''}`),
    ...salvaged.map(({ path, from }) => `Salvaged: ${quote(path)} (from ${quote(from)})`),
  ];
  if (!next) return lines;
  return [
    ...lines,
    '',
    withAdvice(lostFiles.length > 0 ? 'All other files can be read.' : 'Damage remains.', next),
  ];
}
