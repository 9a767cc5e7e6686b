import { FfsError } from '@ffs/core';
import { prepareMountPoint } from '@ffs/daemon/mount';
import type { Command } from 'commander';
import { atOption, limitUploadOption, storeCommand, volumePath } from '../frame/command.ts';
import { parseSize } from '../frame/units.ts';
import { isBackgroundProcess, startInBackground } from '../mount/background.ts';
import type { MountFlags } from '../mount/open.ts';
import { runMount } from '../mount/run.ts';

const MIB = 1024 * 1024;

function sizeOfAtLeast(minimum: number, flag: string): (text: string) => number {
  return (text) => {
    const bytes = parseSize(text);
    if (bytes < minimum) throw new FfsError('usage', `${flag} takes ${minimum / MIB}M or more, such as 2G.`);
    return bytes;
  };
}

export function register(program: Command): void {
  storeCommand(program, 'mount', {
    summary: 'use the volume as a disk',
    details:
      'It runs until "ffs unmount", Ctrl-C or SIGTERM, and then waits for the last upload. ' +
      'Earlier states are in the hidden folder .snapshots.',
    examples: [
      'ffs mount vault ~/vault',
      'ffs mount flickr: ~/photos --subdir /photos --cache 5G --background',
      'ffs mount vault ~/last-week --at 7d',
    ],
  })
    .argument('<dir>', 'an empty folder')
    .option('--background', 'return once it is mounted')
    .option('--read-only', 'refuse every change')
    .option('--subdir <path>', 'show only this folder of the volume', volumePath, '/')
    .addOption(atOption())
    .option('--keep-owners', 'show the stored owners; otherwise every file is yours')
    .option('--allow-other', 'let other users in, as far as the modes of the files allow')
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
    .addOption(limitUploadOption())
    .action(async (address: string, directory: string, flags: MountFlags & { background?: boolean }) => {
      if (!flags.trace && (flags.cache || flags.journalSize)) {
        throw new FfsError('usage', '--no-trace keeps no cache and no journal. Leave out one or the other.');
      }
      if (directory === '') throw new FfsError('usage', 'The mount point is missing. Name an empty folder.');
      const mountPoint = await prepareMountPoint(directory);
      if (flags.background && !isBackgroundProcess()) await startInBackground(address, mountPoint, flags);
      else await runMount(address, mountPoint, flags);
    });
}
