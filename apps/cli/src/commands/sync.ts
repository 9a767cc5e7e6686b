import { FfsError } from '@ffs/core';
import { canonicalPath, isMounted, isStale } from '@ffs/daemon/mount';
import {
  hasBusyJournals,
  hasWorkElsewhere,
  type LiveMount,
  listJournals,
  listMounts,
  listSyncedFolders,
} from '@ffs/machine';
import type { Command } from 'commander';
import { type CommonOptions, defineCommand, limitUploadOption, repeatable } from '../frame/command.ts';
import { yesOption } from '../frame/consent.ts';
import { Output } from '../frame/output.ts';
import { quote } from '../frame/quote.ts';
import { withVolume } from '../frame/session.ts';
import { addressOf } from '../frame/store.ts';
import { journalIsBusy, requireNoLostWrites } from '../mount/finish.ts';
import { follow, mountsAt } from '../mount/remote.ts';
import {
  diedWithoutJournal,
  hasDiedWithoutJournal,
  isTraceless,
  requireNoneDetached,
  syncThroughKernel,
  syncTracelessMounts,
  watchingTracelessMounts,
} from '../mount/traceless.ts';
import { scanAll } from '../status/folders.ts';
import { requireStore, syncCommandOf } from '../status/holder.ts';
import { type FolderFlags, syncFolder } from '../sync/folder.ts';

const FOLDER_FLAGS = [
  'watch',
  'exclude',
  'excludeFrom',
  'only',
  'dryRun',
  'verbose',
  'yes',
  'startOver',
] as const;

export function register(program: Command): void {
  defineCommand(program, 'sync', {
    summary: 'keep a folder in step with the volume, or wait for the uploads of mounts',
    details:
      'With <dir> and <path>, changes go both ways, and two edits of one file both stay. Without them it waits until ' +
      'the store has everything that was written to mounts. Given a store, it then also publishes what an interrupted ' +
      'mount left; only that needs the password.',
    examples: [
      'ffs sync vault ~/Documents /documents',
      'ffs sync vault ~/code /code --watch --exclude node_modules',
      'ffs sync vault ~/Pictures /photos --only 2024 --dry-run',
      'ffs sync',
      'ffs sync ~/mounted-vault',
    ],
  })
    .argument('[target]', 'a store or a mount point; without it, every mount of yours')
    .argument('[dir]', 'the local folder to keep in step')
    .argument('[path]', 'its counterpart in the volume')
    .option('--watch', 'keep both in step until stopped, and wait out a store that is away')
    .option('--exclude <pattern>', 'leave alone what matches, as in .gitignore (repeatable)', repeatable)
    .option('--exclude-from <file>', 'read such patterns from a file (repeatable)', repeatable)
    .option('--only <subfolder>', 'leave alone all but this path below <dir> (repeatable)', repeatable)
    .option('-n, --dry-run', 'list what would change, and change nothing')
    .option('-v, --verbose', 'list what changes')
    .option(
      '--start-over',
      'forget what was agreed: each side gets what the other has, and nothing is deleted',
    )
    .addOption(yesOption())
    .addOption(limitUploadOption())
    .action(
      (
        target: string | undefined,
        dir: string | undefined,
        path: string | undefined,
        options: FolderFlags,
      ) => {
        if (target !== undefined && dir !== undefined && path !== undefined)
          return syncFolder(target, dir, path, options);
        if (dir === undefined && !FOLDER_FLAGS.some((flag) => options[flag]))
          return waitForMounts(target, options);
        throw new FfsError(
          'usage',
          'Syncing a folder takes a store, the folder, and its path in the volume: "ffs sync STORE DIR PATH".',
        );
      },
    );
}

async function waitForMounts(target: string | undefined, options: CommonOptions): Promise<void> {
  const out = new Output(options);
  const path = target === undefined ? undefined : await canonicalPath(target);
  const isOneMount = path !== undefined && (await isMounted(path));
  const mounts = await watchingTracelessMounts(isOneMount ? path : undefined, async () => {
    const mounts = await (target !== undefined && path ? mountsOf(target, path, options) : listMounts());
    for (const mount of mounts) await follow(mount, mount.publish(), out).catch((error) => out.fail(error));
    await (isOneMount ? requireNoneDetached(path) : syncTracelessMounts(out));
    return mounts;
  });
  if (target === undefined && (await hasAbandonedWork())) {
    throw new FfsError(
      'EBUSY',
      'An interrupted mount left changes here. Publish them with "ffs sync STORE".',
    );
  }
  if (process.exitCode) return;
  if (target === undefined && (await hasBusyJournals())) throw journalIsBusy();
  const hasOtherWork = await hasAbandonedWork();
  if (hasOtherWork) {
    out.warn(
      'Changes under other keys still wait on this machine. If they are to another volume, run "ffs sync STORE" ' +
        'with its password. If the first release of FFS has rekeyed this one since, they need a copy of its old images.',
    );
  }
  const hasFolderWork = !isOneMount && (await warnOfSyncedFolders(out));
  out.summary({ mounts: mounts.map(({ mountPoint }) => mountPoint) }, [
    hasOtherWork || hasFolderWork ? 'All but those changes are in the store.' : 'Everything is in the store.',
  ]);
}

/** This form of the command does not sync them, so it must not speak for them. */
async function warnOfSyncedFolders(out: Output): Promise<boolean> {
  const folders = await scanAll(await listSyncedFolders());
  const behind = folders.filter(
    ({ waitingCount, failure, mayHideEdits }) => waitingCount > 0 || failure !== undefined || mayHideEdits,
  );
  for (const synced of behind) {
    const { folder, waitingCount } = synced;
    out.warn(
      `Changes ${waitingCount > 0 ? 'still' : 'may'} wait in the synced folder ${quote(folder)}. Unless --watch is running, store them with ${syncCommandOf(synced)}.`,
    );
  }
  return behind.length > 0;
}

async function hasAbandonedWork(): Promise<boolean> {
  return (await listJournals()).some(({ live }) => !live);
}

/** The mounts to wait for. Whatever else belongs to the target is published on the way. */
async function mountsOf(target: string, mountPoint: string, options: CommonOptions): Promise<LiveMount[]> {
  const there = await mountsAt(mountPoint);
  if (await hasDiedWithoutJournal(mountPoint))
    throw diedWithoutJournal(mountPoint, 'Clear it with "ffs unmount".');
  if (there.length > 0 && !(await isTraceless(mountPoint))) return there;
  // Asked again: a mount may have failed before the watch began, and the bare folder would sync well.
  if (await isMounted(mountPoint)) {
    if (await isStale(mountPoint)) {
      throw new FfsError('EBUSY', `The mount at ${quote(mountPoint)} has died. Run "ffs sync STORE".`);
    }
    await syncThroughKernel(mountPoint);
    return there;
  }

  await requireStore(target, 'sync', options);
  const address = await addressOf(target, options);
  const ofStore = (await listMounts()).filter((mount) => mount.store === address);
  if (ofStore.length > 0 && !(await hasAbandonedWork())) return ofStore;
  // Opening a volume publishes its abandoned journals.
  return withVolume(target, options, { readOnly: true }, async ({ pending, volume, whole }) => {
    const { mounts, abandonedJournals, busyJournals } = await pending();
    if (abandonedJournals > 0 && !options.trace) {
      throw new FfsError('usage', 'Publishing a journal changes this machine. Run this without --no-trace.');
    }
    if (busyJournals > 0) throw journalIsBusy();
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
