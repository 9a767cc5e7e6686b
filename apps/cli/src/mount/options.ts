import { FfsError } from '@ffs/core';
import type { Command } from 'commander';
import { atOption, limitUploadOption, volumePath } from '../frame/command.ts';
import { parseSize } from '../frame/units.ts';
import type { MountFlags } from './open.ts';

const MIB = 1024 * 1024;

function sizeOfAtLeast(minimum: number, flag: string): (text: string) => number {
  return (text) => {
    const bytes = parseSize(text);
    if (bytes < minimum) throw new FfsError('usage', `${flag} takes ${minimum / MIB}M or more, such as 2G.`);
    return bytes;
  };
}

/** What every way of using a volume as a disk takes. */
export function withDiskOptions(command: Command): Command {
  return command
    .option('--read-only', 'refuse every change')
    .option('--subdir <path>', 'show only this folder of the volume', volumePath, '/')
    .addOption(atOption())
    .option(
      '--cache <size>',
      'keep this much ciphertext on the disk, and work without the store',
      sizeOfAtLeast(MIB, '--cache'),
    )
    .option(
      '--journal-size <size>',
      'the most that may wait for the store (default: 4G)',
      sizeOfAtLeast(16 * MIB, '--journal-size'),
    )
    .option('--no-thumbnails', 'make no thumbnails of pictures, and read no capture times')
    .addOption(limitUploadOption());
}

export function checkDiskOptions({ trace, cache, journalSize }: MountFlags): void {
  if (!trace && (cache || journalSize))
    throw new FfsError('usage', '--no-trace keeps no cache and no journal. Leave out one or the other.');
}
