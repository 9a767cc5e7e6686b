import type { CopyReport } from '@ffs/stores';
import { EXIT, raiseExitStatus } from '../frame/exit.ts';
import type { Output } from '../frame/output.ts';
import { quote } from '../frame/quote.ts';
import { formatCount, formatSize } from '../frame/units.ts';

export function describeCopy({ copied, bytes, unchanged, pruned }: CopyReport): string {
  return `${formatCount(copied, 'image')} copied (${formatSize(bytes)}), ${unchanged} already there, ${pruned} deleted.`;
}

export function warnOfGaps({ unreadable, absentMembers }: CopyReport, out: Output): void {
  for (const name of unreadable) {
    out.warn(`${quote(name)} is missing or cut short, and was not copied. Run "ffs repair" on the source.`);
    raiseExitStatus(EXIT.damage);
  }
  for (const member of absentMembers) {
    out.warn(
      `The images in ${quote(member)} were not copied, since it does not answer or has lost them. Bring it back, ` +
        'or run "ffs repair" on the source.',
    );
    raiseExitStatus(EXIT.store);
  }
}
