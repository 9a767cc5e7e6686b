import { type CheckOptions, type CheckReport, FfsError } from '@ffs/core';
import { type Command, Option } from 'commander';
import { withAdvice } from '../frame/advice.ts';
import { type CommonOptions, storeCommand } from '../frame/command.ts';
import { EXIT, raiseExitStatus } from '../frame/exit.ts';
import { quote } from '../frame/quote.ts';
import { featureOf, withVolume } from '../frame/session.ts';
import { formatCount, formatSize } from '../frame/units.ts';

interface Options extends CommonOptions {
  readData?: boolean;
  readDataSubset?: CheckOptions['subset'];
}

export function register(program: Command): void {
  storeCommand(program, 'check', {
    summary: 'look for damage',
    details:
      'It verifies the structure and that every image is there, and changes nothing. ' +
      'The exit status is 5 if it finds damage.',
    examples: ['ffs check vault', 'ffs check vault --read-data', 'ffs check vault --read-data-subset 10%'],
  })
    .option('--read-data', 'also download and verify every byte')
    .addOption(
      new Option(
        '--read-data-subset <part>',
        'verify only so much: 10% at random, or 2/7 for the second of seven fixed parts',
      )
        .argParser(parseSubset)
        .conflicts('readData'),
    )
    .action((address: string, options: Options) =>
      withVolume(address, options, { readOnly: true, salvage: true }, async ({ volume, out }) => {
        const { readData, readDataSubset: subset } = options;
        if (subset) featureOf(volume, 'upkeep');
        out.progress('Checking');
        const report = await volume.check({ ...out.task(), readData, subset });
        const weak = report.weaknesses.map(({ message, next }) => withAdvice(message, next));
        if (!report.ok) {
          raiseExitStatus(EXIT.damage);
          out.report(report, findings(report));
        } else if (weak.length > 0) out.report(report, [allWell(report), ...weak]);
        else out.summary(report, [allWell(report)]);
      }),
    );
}

function parseSubset(text: string): CheckOptions['subset'] {
  const percent = Number(/^(\d+(?:\.\d+)?)%$/.exec(text)?.[1]);
  if (percent > 0 && percent <= 100) return { fraction: percent / 100 };
  const [, part, of] = (/^(\d{1,9})\/(\d{1,9})$/.exec(text) ?? []).map(Number);
  if (part >= 1 && part <= of) return { part, of };
  throw new FfsError(
    'usage',
    `--read-data-subset takes a percentage such as 10%, or a part such as 2/7, not ${quote(text)}.`,
  );
}

function describeSubset(
  { images, ofImages, ofBytes }: NonNullable<CheckReport['subset']>,
  bytesRead: number,
): string {
  const read = `${images} of ${formatCount(ofImages, 'image')} (${formatSize(bytesRead)} of ${formatSize(ofBytes)})`;
  return `The contents of ${read} were read${images < ofImages ? '; the rest is not verified' : ''}.`;
}

function allWell({ images, bytesRead, verified, subset }: CheckReport): string {
  if (subset)
    return `No damage found in the structure, or in what was read. ${describeSubset(subset, bytesRead)}`;
  const count = formatCount(images, 'image');
  return verified === 'data'
    ? `No damage found in ${count}. Every byte was verified (${formatSize(bytesRead)} read).`
    : `No damage found in the structure of ${count}. Add --read-data to verify every byte.`;
}

function findings({
  badImages,
  lostFiles,
  problems,
  next,
  verified,
  subset,
  bytesRead,
}: CheckReport): string[] {
  const outlookOf = (problem: string) =>
    `, and can be rebuilt${problem === 'missing' && verified !== 'data' ? ' if the others are sound' : ''}`;
  const lines = [
    ...badImages.map(
      ({ id, problem, recoverable }) => `Image ${id} is ${problem}${recoverable ? outlookOf(problem) : ''}.`,
    ),
    ...problems,
    ...lostFiles.map(({ path, at }) => `Cannot be read: ${quote(path)}${at ? ` (in ${quote(at)})` : ''}`),
  ];
  if (subset) lines.push(describeSubset(subset, bytesRead));
  const lostNow = lostFiles.filter(({ at }) => at === undefined).length;
  const others =
    verified === 'data'
      ? '; the others can'
      : `, and the contents of the others were not ${subset ? 'all ' : ''}verified`;
  const verdict =
    lostNow > 0 ? `${formatCount(lostNow, 'file')} cannot be read${others}.` : 'Damage was found.';
  return [...lines, '', withAdvice(verdict, next)];
}
