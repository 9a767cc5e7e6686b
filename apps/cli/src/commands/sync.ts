import { FfsError } from '@ffs/core';
import { canonicalPath, isMounted, isStale } from '@ffs/daemon/mount';
import { hasWorkElsewhere, type LiveMount, listJournals, listMounts } from '@ffs/machine';
import type { Command } from 'commander';
import { type CommonOptions, defineCommand, limitUploadOption } from '../frame/command.ts';
import { Output } from '../frame/output.ts';
import { quote } from '../frame/quote.ts';
import { withVolume } from '../frame/session.ts';
import { addressOf } from '../frame/store.ts';
import { requireNoLostWrites } from '../mount/finish.ts';
import { follow, mountsAt, syncThroughKernel } from '../mount/remote.ts';

export function register(program: Command): void {
  defineCommand(program, 'sync', {
    summary: 'wait until the store has everything that was written to mounts',
    details: 'Given a store, it also publishes what an interrupted mount left; only that needs the password.',
    examples: ['ffs sync', 'ffs sync ~/vault', 'ffs sync flickr:'],
  })
    .argument('[target]', 'a store or a mount point; without it, every mount of yours')
    .addOption(limitUploadOption())
    .action(async (target: string | undefined, options: CommonOptions) => {
      const out = new Output(options);
      const mounts = target === undefined ? await listMounts() : await mountsOf(target, options);
      for (const mount of mounts) await follow(mount, mount.publish(), out).catch((error) => out.fail(error));
      if (target === undefined && (await hasAbandonedWork())) {
        throw new FfsError(
          'EBUSY',
          'An interrupted mount left changes here. Publish them with "ffs sync STORE".',
        );
      }
      if (process.exitCode) return;
      const hasOtherWork = await hasAbandonedWork();
      if (hasOtherWork) {
        out.warn(
          'Changes under other keys still wait on this machine. If they are to another volume, run "ffs sync STORE" ' +
            'with its password. If the first release of FFS has rekeyed this one since, they need a copy of its old images.',
        );
      }
      out.summary({ mounts: mounts.map(({ mountPoint }) => mountPoint) }, [
        hasOtherWork ? 'All but those changes are in the store.' : 'Everything is in the store.',
      ]);
    });
}

async function hasAbandonedWork(): Promise<boolean> {
  return (await listJournals()).some(({ live }) => !live);
}

/** The mounts to wait for. Whatever else belongs to the target is published on the way. */
async function mountsOf(target: string, options: CommonOptions): Promise<LiveMount[]> {
  const mountPoint = await canonicalPath(target);
  const there = await mountsAt(mountPoint);
  if (there.length > 0) return there;
  if (await isMounted(mountPoint)) {
    if (await isStale(mountPoint)) {
      throw new FfsError('EBUSY', `The mount at ${quote(mountPoint)} has died. Run "ffs sync STORE".`);
    }
    await syncThroughKernel(mountPoint);
    return [];
  }

  const address = await addressOf(target, options);
  const ofStore = (await listMounts()).filter((mount) => mount.store === address);
  if (ofStore.length > 0 && !(await hasAbandonedWork())) return ofStore;
  // Opening a volume publishes its abandoned journals.
  return withVolume(target, options, { readOnly: true }, async ({ pending, volume, whole }) => {
    const { mounts, abandonedJournals } = await pending();
    if (abandonedJournals > 0 && !options.trace) {
      throw new FfsError('usage', 'Publishing a journal changes this machine. Run this without --no-trace.');
    }
    requireNoLostWrites(volume);
    for (const id of [volume.id, ...(volume.formerIds ?? [])]) {
      if (await hasWorkElsewhere(id, whole.found.addresses))
        throw new FfsError('EBUSY', 'Changes to this volume still wait on this machine.', {
          next: 'sync-mounted-address',
        });
    }
    return mounts;
  });
}
