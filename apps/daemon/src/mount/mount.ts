import { setTimeout as sleep } from 'node:timers/promises';
import type { PictureReader } from '@ffs/client';
import { FfsError, type Files, type Store, type Volume } from '@ffs/core';
import { mountRefused } from './advice.ts';
import type { Addon } from './binding/addon.ts';
import { Context } from './context.ts';
import { Refusal } from './errno.ts';
import { writeBackMaps } from './memory-maps.ts';
import { detach, isMounted, SOURCE } from './mount-point.ts';
import { handlersOf } from './operations/index.ts';
import { FILLS_PAGES_CLEANLY } from './page-cache.ts';
import { Pictures } from './pictures.ts';
import { Kernel } from './protocol/replies.ts';
import { dispatcher } from './protocol/requests.ts';
import { Snapshots } from './snapshots.ts';
import { spaceGauge } from './space.ts';
import { markAsRunning, newTracelessSource, ownSource } from './traceless.ts';
import { View } from './view.ts';

const isMac = process.platform === 'darwin';

export interface MountOptions {
  volume: Volume;
  store: Store;
  /** The volume itself, or one of its past states. */
  files: Files;
  /** From `prepareMountPoint`. */
  mountPoint: string;
  writable: boolean;
  hasJournal: boolean;
  /** Whether it takes changes, though no command can talk to it. */
  isTraceless?: boolean;
  subdir: string;
  keepOwners: boolean;
  allowOther: boolean;
  /** Without it, pictures get no dates or thumbnails. */
  readPicture?: PictureReader;
  /** Throws if the store lacks something that was written, though nothing waits to be uploaded. */
  requireStillStored?(): Promise<void>;
  /** Told of failures that programs see only as an errno. */
  onError(error: unknown): void;
}

export interface Mount {
  /** Resolves when the kernel has let go, whoever unmounted. Changes may still wait to be committed. */
  readonly ended: Promise<void>;
  /** Unmounts, even if programs still use it. */
  end(): Promise<void>;
  /** Goes on with the volume that a rekey has made of this one. */
  switchTo(volume: Volume, store: Store): Promise<void>;
  /** Resolves once the pictures that were written have their dates and thumbnails. */
  finishPictures(): Promise<void>;
  /** Resolves once the volume has what programs have changed through memory maps. */
  writeBackMaps?(): Promise<void>;
  /** The files that lack such a change, because it could not be taken. */
  lostWrites?(): string[];
}

/** Shows a volume at a mount point, and resolves once it answers there. A process can mount once. */
export async function mountVolume(addon: Addon, options: MountOptions): Promise<Mount> {
  const { mountPoint, subdir, readPicture } = options;
  let { volume } = options;
  let space = spaceGauge(options.store, volume);
  const viewOf = (files: Files) => ({
    files,
    subdir,
    writable: options.writable ? volume : undefined,
    snapshots: files === volume && volume.history ? new Snapshots(volume.history) : undefined,
  });
  const view = new View(viewOf(options.files));
  const root = await view.stat('/');
  if (root?.kind !== 'directory') {
    throw new FfsError('ENOENT', `${subdir} is not a folder of the volume. "ffs ls" shows what is.`, {
      path: subdir,
    });
  }
  const self = { uid: process.getuid?.() ?? 0, gid: process.getgid?.() ?? 0 };
  const pictures = readPicture && new Pictures(() => volume, view, readPicture, options.onError);
  const context = new Context(
    new Kernel(addon),
    view,
    root,
    options.keepOwners ? undefined : self,
    options.store.traits.local && FILLS_PAGES_CLEANLY,
    pictures,
  );

  const [started, ended] = [event(), event()];
  const writeBack = () => writeBackMaps(mountPoint, context);
  const sync = async () => (options.writable ? volume.sync() : undefined);
  const handlers = handlersOf(context, {
    started: started.fire,
    sync,
    async syncAll() {
      await writeBack();
      await sync().catch((error) => {
        if (error?.reason !== 'writes-lost') throw error;
      });
      await options.requireStillStored?.().catch((error) => {
        options.onError(error);
        throw new Refusal('ENODATA');
      });
    },
    space: () => space(),
    onError: options.onError,
  });
  const onRequest = dispatcher(addon, context.kernel, handlers);
  const traceless = options.isTraceless ? newTracelessSource(mountPoint) : undefined;
  const withoutJournal = options.writable ? ownSource() : SOURCE.withoutJournal;
  const source = traceless ?? (options.hasJournal ? SOURCE.withJournal : withoutJournal);
  const state = Buffer.alloc(addon.sizeof_fuse_thread_t);
  try {
    // The module holds on to `{ state }`, which keeps its memory alive.
    addon.fuse_native_mount(mountPoint, `-o${kernelOptions(source, options).join(',')}`, state, { state }, [
      onRequest,
      ended.fire,
    ]);
  } catch (error) {
    throw mountRefused((error as Error).message);
  }
  await Promise.race([started.fired, ended.fired]);
  // macFUSE greets the filesystem a moment before the mount shows.
  for (let tries = 0; isMac && tries < 100 && !(await isMounted(mountPoint)); tries++) await sleep(50);
  if (traceless) markAsRunning(traceless, options.onError);

  return {
    ended: ended.fired,
    switchTo(successor, store) {
      volume = successor;
      space = spaceGauge(store, volume);
      view.switchTo(viewOf(volume));
      return context.reopenFiles();
    },
    finishPictures: async () => pictures?.finish(),
    writeBackMaps: writeBack,
    lostWrites: () =>
      [...context.lostPages].flatMap(([inode, path]) => (inode.removed ? [] : [inode.path() ?? path])),
    async end() {
      await writeBack()
        .finally(() => detach(mountPoint, false).catch(() => detach(mountPoint, true)))
        .finally(async () => {
          // A thread that waits in the kernel for one of our replies would keep the process from ending.
          const { inodes, kernel } = context;
          const busy = () => inodes.evicting ?? kernel.filling ?? kernel.emptying;
          while (busy()) await busy();
          addon.disconnect();
        });
    },
  };
}

function kernelOptions(source: string, { writable, allowOther }: MountOptions): string[] {
  return [
    `fsname=${source}`,
    'default_permissions',
    ...(isMac ? ['volname=FFS', 'iosize=1048576', 'daemon_timeout=600'] : ['subtype=ffs', 'noatime']),
    ...(writable ? [] : ['ro']),
    ...(allowOther ? ['allow_other'] : []),
  ];
}

function event(): { fired: Promise<void>; fire(): void } {
  let fire = () => {};
  const fired = new Promise<void>((resolve) => {
    fire = () => resolve();
  });
  return { fired, fire };
}
