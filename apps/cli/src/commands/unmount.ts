import { FfsError, hasCode } from '@ffs/core';
import { canonicalPath, detach, endsInFailure, isMounted, isStale, sourceAt } from '@ffs/daemon/mount';
import type { Command } from 'commander';
import { type CommonOptions, defineCommand } from '../frame/command.ts';
import { Output } from '../frame/output.ts';
import { quote } from '../frame/quote.ts';
import { follow, mountsAt } from '../mount/remote.ts';
import {
  diedWithoutJournal,
  failedAtItsEnd,
  hasDiedWithoutJournal,
  isTraceless,
  requireNoneDetached,
  syncThroughKernel,
  watchingTracelessMounts,
} from '../mount/traceless.ts';

const isUrl = (place: string) => place.startsWith('http://');

export function register(program: Command): void {
  defineCommand(program, 'unmount', {
    summary: 'end a mount, and wait for its last upload',
    examples: ['ffs unmount ~/vault', 'ffs unmount http://127.0.0.1:7338/'],
  })
    .argument('<dir>', 'the mount point, or the address that "ffs webdav" printed')
    .action(async (directory: string, options: CommonOptions) => {
      const out = new Output(options);
      const mountPoint = isUrl(directory) ? directory.replace(/\/?$/, '/') : await canonicalPath(directory);
      await unmount(mountPoint, out);
      out.summary({ mountPoint }, [`Unmounted ${quote(mountPoint)}.`]);
    });
}

async function unmount(mountPoint: string, out: Output): Promise<void> {
  const [mounted, processes] = await Promise.all([
    !isUrl(mountPoint) && isMounted(mountPoint),
    mountsAt(mountPoint),
  ]);
  if (!mounted && processes.length === 0) {
    throw new FfsError(
      'ENOENT',
      `FFS is not mounted at ${quote(mountPoint)}. "mount" lists what is mounted.`,
    );
  }
  if (mounted && (await isStale(mountPoint))) {
    const isLost = await hasDiedWithoutJournal(mountPoint);
    await detach(mountPoint, true);
    if (isLost) throw diedWithoutJournal(mountPoint, 'Mount it again, and compare it with your originals.');
    return out.warn('The process of this mount had died. Run "ffs sync STORE" to publish what it left.');
  }
  await watchingTracelessMounts(mountPoint, () => requireNoneDetached(mountPoint));

  const abandon = new AbortController();
  const endings = processes.map((mount) => mount.ended(abandon.signal));
  // A write may come between the sync and the detaching.
  const hasFailed = mounted && endsInFailure(await sourceAt(mountPoint), abandon.signal);
  try {
    if (processes.length === 0 || (await isTraceless(mountPoint))) {
      await syncThroughKernel(mountPoint).catch(async (error) => {
        // Staying mounted would not bring a lost write back.
        if (hasCode(error, 'damaged')) await detach(mountPoint, false);
        throw error;
      });
    }
    // Questions are taken in order, so after this answer no process can end without telling how.
    await Promise.all(processes.map((mount) => mount.refresh()));
    if (mounted) await detach(mountPoint, false);
    if (isUrl(mountPoint)) await Promise.all(processes.map((mount) => mount.stop()));
    for (const [index, mount] of processes.entries()) await follow(mount, endings[index], out);
    if (await hasFailed) throw failedAtItsEnd();
  } finally {
    abandon.abort();
  }
}
