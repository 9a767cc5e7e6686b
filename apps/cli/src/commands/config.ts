import type { Settings } from '@ffs/core';
import { type Command, Option } from 'commander';
import { type CommonOptions, storeCommand, wholeNumber } from '../frame/command.ts';
import { table } from '../frame/output.ts';
import { featureOf, withVolume } from '../frame/session.ts';
import { formatCount, formatRedundancy } from '../frame/units.ts';

interface ConfigOptions extends CommonOptions {
  compression?: 'on' | 'off';
  keepHours?: number;
  keepDays?: number;
  keepMonths?: number;
}

export function register(program: Command): void {
  storeCommand(program, 'config', {
    summary: 'show or change compression and how long versions stay',
    details:
      'The settings are kept in the volume, for every device. Compression applies to later writes, ' +
      'and versions are thinned at the next "ffs gc".',
    examples: [
      'ffs config vault',
      'ffs config vault --compression off',
      'ffs config vault --keep-days 90 --keep-months 60',
    ],
  })
    .addOption(new Option('--compression <state>', 'compress data where that pays').choices(['on', 'off']))
    .option('--keep-hours <count>', 'keep every version for so many hours', wholeNumber('--keep-hours', 0))
    .option('--keep-days <count>', 'keep one version a day for so many days', wholeNumber('--keep-days', 0))
    .option(
      '--keep-months <count>',
      'keep one version a month for so many months',
      wholeNumber('--keep-months', 0),
    )
    .action(config);
}

function config(address: string, options: ConfigOptions): Promise<void> {
  const { compression, keepHours, keepDays, keepMonths } = options;
  const changes = [compression, keepHours, keepDays, keepMonths].some((value) => value !== undefined);
  return withVolume(address, options, { readOnly: !changes }, async ({ volume, out }) => {
    const upkeep = featureOf(volume, 'upkeep');
    if (changes) {
      const { hours, days, months } = upkeep.settings().retention;
      await upkeep.configure({
        compression: compression && compression === 'on',
        retention: { hours: keepHours ?? hours, days: keepDays ?? days, months: keepMonths ?? months },
      });
    }
    const settings = upkeep.settings();
    const json = { ...settings, redundancy: formatRedundancy(settings.redundancy) };
    if (changes) out.summary(json, describe(settings));
    else out.report(json, describe(settings));
  });
}

function describe({ compression, retention, redundancy }: Settings): string[] {
  return table([
    ['Compression', compression ? 'on' : 'off'],
    ['Every version', `for ${formatCount(retention.hours, 'hour')}`],
    ['One a day', `for ${formatCount(retention.days, 'day')}`],
    ['One a month', `for ${formatCount(retention.months, 'month')}`],
    ['Redundancy', formatRedundancy(redundancy)],
  ]);
}
