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
  keepWeeks?: number;
  keepMonths?: number;
  keepYears?: number;
  keepLast?: number;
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
      'ffs config vault --keep-last 10 --keep-weeks 26 --keep-years 10',
    ],
  })
    .addOption(new Option('--compression <state>', 'compress data where that pays').choices(['on', 'off']))
    .option('--keep-hours <count>', 'keep every version for so many hours', wholeNumber('--keep-hours', 0))
    .option('--keep-days <count>', 'keep one version a day for so many days', wholeNumber('--keep-days', 0))
    .option(
      '--keep-weeks <count>',
      'keep one version a week for so many weeks',
      wholeNumber('--keep-weeks', 0),
    )
    .option(
      '--keep-months <count>',
      'keep one version a month for so many months',
      wholeNumber('--keep-months', 0),
    )
    .option(
      '--keep-years <count>',
      'keep one version a year for so many years',
      wholeNumber('--keep-years', 0),
    )
    .option(
      '--keep-last <count>',
      'keep so many of the newest versions, however old',
      wholeNumber('--keep-last', 0),
    )
    .action(config);
}

function config(address: string, options: ConfigOptions): Promise<void> {
  const { compression, keepHours, keepDays, keepMonths } = options;
  const further = { weeks: options.keepWeeks, years: options.keepYears, last: options.keepLast };
  const changes = [compression, keepHours, keepDays, keepMonths, ...Object.values(further)].some(
    (value) => value !== undefined,
  );
  return withVolume(address, options, { readOnly: !changes }, async ({ volume, out }) => {
    const upkeep = featureOf(volume, 'upkeep');
    if (changes) {
      const { hours, days, months } = upkeep.settings().retention;
      await upkeep.configure({
        compression: compression && compression === 'on',
        retention: {
          hours: keepHours ?? hours,
          days: keepDays ?? days,
          months: keepMonths ?? months,
          ...further,
        },
      });
    }
    const settings = upkeep.settings();
    const json = { ...settings, redundancy: formatRedundancy(settings.redundancy) };
    if (changes) out.summary(json, describe(settings));
    else out.report(json, describe(settings));
  });
}

function describe({ compression, retention, redundancy }: Settings): string[] {
  const { weeks, years, last } = retention;
  const rows = [
    ['Compression', compression ? 'on' : 'off'],
    ['Every version', `for ${formatCount(retention.hours, 'hour')}`],
    ['One a day', `for ${formatCount(retention.days, 'day')}`],
    weeks && ['One a week', `for ${formatCount(weeks, 'week')}`],
    ['One a month', `for ${formatCount(retention.months, 'month')}`],
    years && ['One a year', `for ${formatCount(years, 'year')}`],
    last && ['Always', `the last ${formatCount(last, 'version')}`],
    ['Redundancy', formatRedundancy(redundancy)],
  ];
  return table(rows.filter((row) => Array.isArray(row)));
}
