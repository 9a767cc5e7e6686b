import { FfsError, hasCode, INDEX_FOLDER, isLabel, labelOfPath, type StoredImage } from '@ffs/core';
import { missingImage } from '../contract/failures.ts';
import type { HostStore } from '../contract/host-store.ts';
import { refuseIndexImage } from '../contract/index-access.ts';
import { whenListed } from '../contract/listed.ts';
import { NETWORK_TRAITS } from '../contract/traits.ts';
import { type FolderPage, twoFolderListing } from '../contract/two-folders.ts';
import { NO_BYTES } from '../http/download.ts';
import { INDEX_PREFIX, imageAt, isImagePath, pathFor } from '../names/image-names.ts';
import { Leftovers, temporaryName } from '../names/temporary.ts';
import type { Connection, Environment } from '../network/connection.ts';
import { isObject } from '../network/json.ts';
import { RcloneClient } from './client.ts';
import { refuseDoubledFolder, refuseDoubledPath } from './doubled-folders.ts';
import { REMOTE as fs } from './process.ts';
import { remoteSettings } from './settings.ts';
import { erases } from './trash.ts';
import { doubtOfUnion, upstreamsOf } from './union.ts';

/** Cloud drives index new files a little late. */
const TRAITS = { ...NETWORK_TRAITS, listingLagMs: 60_000, pollIntervalMs: 30_000 };
const MOST_VERSIONS = 20;
/** A folder in rclone's own memory. */
const SCRATCH = ':memory:ffs';

interface Entry {
  Name: string;
  IsDir: boolean;
  Size: number;
  ModTime: string;
}

/** Images as files in one folder, and its index folder, of anything that rclone reaches. */
export async function openRcloneStore(
  remote: string,
  connection: Connection,
  create = false,
): Promise<HostStore> {
  const address = `rclone:${remote}`;
  const rclone = new RcloneClient(address, remote, connection);
  try {
    if (create) await rclone.call('operations/mkdir', { fs, remote: '' });
    const { Features } = (await rclone.call('operations/fsinfo', { fs })) ?? {};
    const { backend, chain } = await remoteSettings(rclone, remote, connection.env);
    const { type } = backend;
    if (type === 'memory')
      connection.onWarning?.(`${address} is in rclone's memory, and is lost when this command ends.`);
    const features = isObject(Features) ? Features : {};
    async function requireOnePlace() {
      if (!features.DuplicateFiles) return;
      for (const path of chain) await refuseDoubledPath(rclone, address, path);
    }
    if (create) await requireOnePlace();
    // rclone trusts each WebDAV server to drop a cut upload, but some keep it, as its own does.
    if (type === 'webdav') features.PartialUploads = true;
    const store = { ...rcloneStore(rclone, remote, features, connection.env), requireOnePlace };
    return type === 'memory' ? { ...store, traits: { ...TRAITS, volatile: true } } : store;
  } catch (error) {
    await rclone.close();
    throw error;
  }
}

function rcloneStore(
  rclone: RcloneClient,
  remote: string,
  features: Record<string, unknown>,
  env: Environment,
): HostStore {
  const address = `rclone:${remote}`;
  const settings = () => remoteSettings(rclone, remote, env);
  // Before 1.63, rclone does not say whether a file shows while it is written. In a bucket it never does.
  const showsPartialFiles = features.PartialUploads ?? !features.BucketBased;

  /** Names that a listing has shown twice. Google Drive allows that, and now and then doubles an upload. */
  const doubled = new Set<string>();

  /** False if there was no such file. */
  async function remove(name: string): Promise<boolean> {
    const deleteOne = () => rclone.call('operations/deletefile', { fs, remote: name });
    if (!(await deleteOne())) return false;
    const { backend, variables } = await settings();
    // B2 erases one version, which uncovers that of an earlier try.
    if (!doubled.has(name) && (backend.type !== 'b2' || !erases(backend, variables, env))) return true;
    for (let count = 0; count < MOST_VERSIONS && (await deleteOne()); count++);
    return true;
  }
  const leftovers = new Leftovers(async (name) => void (await remove(name)));
  let folderSeen = false;
  let isIndexListable = false;
  /** Until there is an index folder, making it may make two. */
  let mayDoubleIndex = !!features.DuplicateFiles;
  /** The images of the last listing that had any, less those deleted since. */
  let witnesses = new Set<string>();
  let upstreams: string[] | undefined;
  /** Why the last listing of the top may have been partial. */
  let doubt: FfsError | undefined;

  /** Undefined if there is no such folder. */
  async function entriesIn(folder: string, signal?: AbortSignal): Promise<Entry[] | undefined> {
    const parameters = { fs, remote: folder.slice(0, -1), opt: { noMimeType: true } };
    return (await rclone.call('operations/list', parameters, signal))?.list as Entry[] | undefined;
  }

  async function listFolder(folder: string, signal?: AbortSignal): Promise<FolderPage> {
    const time = Date.now();
    if (folder === '') {
      upstreams ??= upstreamsOf(await settings(), env);
      doubt = await doubtOfUnion(rclone, address, upstreams, signal);
    }
    const entries = await entriesIn(folder, signal);
    folderSeen = entries !== undefined || (folder !== '' && (await entriesIn('', signal)) !== undefined);
    if (!folderSeen) {
      throw new FfsError('unreachable', `${address} does not exist. Check the path.`, {
        next: 'create-store',
      });
    }
    refuseDoubledFolder(address, entries, INDEX_FOLDER);
    isIndexListable ||= folder === INDEX_PREFIX;
    // A double is listed once, lest it pass for a spare copy that can be deleted alone.
    const byName = new Map<string, StoredImage>();
    for (const { Name, Size, ModTime } of (entries ?? []).filter(({ IsDir }) => !IsDir)) {
      const name = folder + Name;
      if (byName.has(name)) doubled.add(name);
      else byName.set(name, imageAt(name, Date.parse(ModTime) || 0, Size < 0 ? undefined : Size));
    }
    const files = [...byName.values()];
    const labelled = files.filter(({ label }) => isLabel(label));
    if (labelled.length > 0) witnesses = new Set(labelled.map(({ name }) => name));
    const showsIndex = !!entries?.some(({ Name, IsDir }) => IsDir && Name === INDEX_FOLDER);
    if (showsIndex || (folder === INDEX_PREFIX && files.length > 0)) mayDoubleIndex = false;
    return { images: leftovers.sift(files).sort((a, b) => b.time - a.time), time, showsIndex };
  }

  const requireFolder = (signal?: AbortSignal) =>
    listFolder(INDEX_PREFIX, signal).catch((error) => {
      if (!hasCode(error, 'restricted')) throw error;
      return listFolder('', signal);
    });

  /** rclone would write below the mount point of a disk that has gone, out of sight once the disk is back. */
  async function requireItsDisk(signal?: AbortSignal): Promise<void> {
    const [witness] = showsPartialFiles ? witnesses : [];
    if (!witness || (await rclone.call('operations/stat', { fs, remote: witness }, signal))?.item) return;
    for (const folder of [INDEX_PREFIX, '']) {
      const { images, showsIndex } = await listFolder(folder, signal);
      // A store that FFS has emptied keeps its index folder. A mount point may hold a stranger's file.
      if (showsIndex || images.some(({ label }) => isLabel(label))) return;
    }
    throw new FfsError(
      'unreachable',
      `${address} has no images any more. Check that its disk is mounted. If it was emptied on purpose, start FFS again.`,
    );
  }

  /** Disks and file servers show a file while it is being written. */
  async function uploadAndRename(name: string, png: Uint8Array, signal?: AbortSignal): Promise<void> {
    await requireItsDisk(signal);
    const temporary = name.replace(/[^/]*$/, temporaryName());
    try {
      await rclone.upload(temporary, png, signal);
      const move = {
        srcFs: fs,
        srcRemote: temporary,
        dstFs: fs,
        dstRemote: name,
        _config: { IgnoreTimes: true },
      };
      if (!(await rclone.call('operations/movefile', move))) {
        throw new FfsError('unreachable', `${address} lost an upload.`, { retryable: true });
      }
    } catch (error) {
      await remove(temporary).catch(() => {});
      throw error;
    }
  }

  const list = twoFolderListing((folder, _token, signal) => listFolder(folder, signal));

  return {
    address,
    traits: TRAITS,

    async put(label, png, { signal } = {}) {
      const name = pathFor(label);
      // rclone would make a missing folder, and hide that a disk is away.
      if (!folderSeen) await requireFolder(signal);
      if (name.startsWith(INDEX_PREFIX) && !isIndexListable)
        await listFolder(INDEX_PREFIX, signal).catch(refuseIndexImage);
      const makesIndex = name.startsWith(INDEX_PREFIX) && mayDoubleIndex;
      if (makesIndex) {
        await rclone.call('operations/mkdir', { fs, remote: INDEX_FOLDER }, signal);
        await listFolder('', signal);
      }
      await leftovers.sweep();
      await (showsPartialFiles ? uploadAndRename(name, png, signal) : rclone.upload(name, png, signal));
      const image = { label, locator: name, name, time: Date.now(), size: png.length };
      if (makesIndex) {
        // A late listing shows a double by the time that it shows the image.
        await whenListed({ list }, image, { lagMs: TRAITS.listingLagMs, signal });
        await listFolder('', signal);
      }
      return image;
    },

    async get(locator, range, signal) {
      if (!isImagePath(locator)) throw missingImage(address, locator);
      if (range && range.end <= range.start) return NO_BYTES;
      const { status, bytes } = await rclone.download(locator, range, signal);
      if (status === 416) return NO_BYTES;
      if (status !== 404) return { bytes, whole: status === 200 };
      // rclone answers 404 to any failure to open a file, a broken connection included.
      const { item } = (await rclone.call('operations/stat', { fs, remote: locator }, signal)) ?? {};
      if (!isObject(item)) {
        await requireFolder(signal);
        await requireItsDisk(signal);
        throw missingImage(address, locator);
      }
      if (range && range.start >= Number(item.Size)) return NO_BYTES;
      // A copy fails with the host's own words, which may ask for a slower pace.
      const copy = { srcFs: fs, srcRemote: locator, dstFs: SCRATCH, dstRemote: temporaryName() };
      await rclone.call('operations/copyfile', copy, signal);
      await rclone.call('operations/deletefile', { fs: SCRATCH, remote: copy.dstRemote });
      throw new FfsError('unreachable', `${address} cannot give an image that it has. Try again later.`, {
        retryable: true,
      });
    },

    list,

    async delete(locator) {
      if (doubt && !locator.startsWith(INDEX_PREFIX) && isLabel(labelOfPath(locator))) throw doubt;
      await leftovers.sweep();
      if (isImagePath(locator) && !(await remove(locator))) await requireItsDisk();
      witnesses.delete(locator);
    },

    async space() {
      const about = features.About
        ? await rclone.call('operations/about', { fs }).catch(() => undefined)
        : undefined;
      const { total, free } = about ?? {};
      return {
        totalBytes: typeof total === 'number' ? total : undefined,
        freeBytes: typeof free === 'number' ? free : undefined,
      };
    },

    async keepsDeleted() {
      const { backend, variables } = await settings();
      if (erases(backend, variables, env)) return undefined;
      if (backend.type === 's3') {
        const asked = rclone.call('backend/command', { command: 'versioning', fs: backend.remote });
        if ((await asked.catch(() => undefined))?.result === 'Unversioned') return undefined;
      }
      return `${address} may keep deleted images in a trash or as hidden versions. They take space, and old passwords open them. Remove them at the host.`;
    },

    credentials: async () => (await settings()).variables,
    close: () => rclone.close(),
  };
}
