import { FfsError } from '@ffs/core';
import { onWindows } from '@ffs/core/disk';
import { canonicalPath, prepareMountPoint } from '@ffs/daemon/mount';
import type { Command } from 'commander';
import { storeCommand } from '../frame/command.ts';
import { Output } from '../frame/output.ts';
import { isBackgroundProcess, startInBackground } from '../mount/background.ts';
import { fuseFront } from '../mount/fuse.ts';
import type { MountFlags } from '../mount/open.ts';
import { checkDiskOptions, withDiskOptions } from '../mount/options.ts';
import { runMount } from '../mount/run.ts';
import { diedWithoutJournal, hasDiedWithoutJournal } from '../mount/traceless.ts';

export function register(program: Command): void {
  const command = storeCommand(program, 'mount', {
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
    .option('--keep-owners', 'show the stored owners; otherwise every file is yours')
    .option('--allow-other', 'let other users in, as far as the modes of the files allow');
  withDiskOptions(command).action(
    async (address: string, directory: string, flags: MountFlags & { background?: boolean }) => {
      if (onWindows) throw new FfsError('unsupported', 'Windows has no FUSE. For a disk, use "ffs webdav".');
      checkDiskOptions(flags);
      if (directory === '') throw new FfsError('usage', 'The mount point is missing. Name an empty folder.');
      const path = await canonicalPath(directory);
      // Clearing the folder removes the last sign of that.
      if (await hasDiedWithoutJournal(path))
        new Output(flags).warn(diedWithoutJournal(path, 'Compare it with your originals.').message);
      const mountPoint = await prepareMountPoint(path);
      if (flags.background && !isBackgroundProcess()) await startInBackground(address, mountPoint, flags);
      else await runMount(address, flags, await fuseFront(mountPoint, flags));
    },
  );
}
