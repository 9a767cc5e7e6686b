import { type CommitOptions, FfsError, needsFormat2, type Volume } from '@ffs/core';
import { Option } from 'commander';
import { parseTime } from '../frame/units.ts';

const LONGEST_MESSAGE = 200;
const CLOCK_SLACK_MS = 60_000;

export type VersionOptions = Pick<CommitOptions, 'message' | 'date'>;

function parseMessage(text: string): string {
  if (text.length <= LONGEST_MESSAGE) return text;
  throw new FfsError('usage', `--message takes at most ${LONGEST_MESSAGE} characters. Shorten it.`);
}

function parseDate(text: string): number {
  const date = parseTime(text, '00:00:00.000')?.getTime();
  if (date !== undefined && date >= 0 && date <= Date.now() + CLOCK_SLACK_MS) return date;
  throw new FfsError('usage', '--date takes a time between 1970 and now, such as 2024-06-30T18:00.');
}

export function messageOption(): Option {
  return new Option('-m, --message <text>', 'what "ffs log" shows for this version').argParser(parseMessage);
}

export function dateOption(): Option {
  return new Option(
    '--date <time>',
    'list this version under an earlier time, as for an old backup',
  ).argParser(parseDate);
}

/** So that nothing is uploaded for a commit that would be refused. */
export function requireDatable(volume: Volume, { date }: VersionOptions): void {
  if (date === undefined || (volume.formatVersion ?? 0) > 1) return;
  if (volume.formatVersion === 1) throw needsFormat2("A version's own date");
  throw new FfsError('ENOTSUP', 'The classic format has no versions, so --date cannot be used.');
}
