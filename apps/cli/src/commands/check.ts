import type { CheckReport } from '@ffs/core';
import type { Command } from 'commander';
import { withAdvice } from '../frame/advice.ts';
import { type CommonOptions, storeCommand } from '../frame/command.ts';
import { EXIT, raiseExitStatus } from '../frame/exit.ts';
import { quote } from '../frame/quote.ts';
import { withVolume } from '../frame/session.ts';
import { formatCount, formatSize } from '../frame/units.ts';

export function register(program: Command): void {
  storeCommand(program, 'check', {
    summary: 'look for damage',
    details:
      'It verifies the structure and that every image is there, and changes nothing. ' +
      'The exit status is 5 if it finds damage.',
    examples: ['ffs check vault', 'ffs check vault --read-data'],
  })
    .option('--read-data', 'also download and verify every byte')
    .action((address: string, options: CommonOptions & { readData?: boolean }) =>
      withVolume(address, options, { readOnly: true, salvage: true }, async ({ volume, out }) => {
        out.progress('Checking');
        const report = await volume.check({ ...out.task(), readData: options.readData });
        const weak = report.weaknesses.map(({ message, next }) => withAdvice(message, next));
        if (!report.ok) {
          raiseExitStatus(EXIT.damage);
          out.report(report, findings(report));
        } else if (weak.length > 0) out.report(report, [allWell(report), ...weak]);
        else out.summary(report, [allWell(report)]);
      }),
    );
}

function allWell({ images, bytesRead, verified }: CheckReport): string {
  const count = formatCount(images, 'image');
  return verified === 'data'
    ? `No damage found in ${count}. Every byte was verified (${formatSize(bytesRead)} read).`
    : `No damage found in the structure of ${count}. Add --read-data to verify every byte.`;
}

function findings({ badImages, lostFiles, problems, next, verified }: CheckReport): string[] {
  const lines = [
    ...badImages.map(
      ({ id, problem, recoverable }) =>
        `Image ${id} is ${problem}${recoverable ? ', and can be rebuilt' : ''}.`,
    ),
    ...problems,
    ...lostFiles.map(({ path, at }) => `Cannot be read: ${quote(path)}${at ? ` (in ${quote(at)})` : ''}`),
  ];
  const lostNow = lostFiles.filter(({ at }) => at === undefined).length;
  const others =
    verified === 'data' ? '; the others can' : ', and the contents of the others were not verified';
  const verdict =
    lostNow > 0 ? `${formatCount(lostNow, 'file')} cannot be read${others}.` : 'Damage was found.';
  return [...lines, '', withAdvice(verdict, next)];
}
