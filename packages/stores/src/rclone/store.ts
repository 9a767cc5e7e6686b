import { FfsError, type StoredImage } from '@ffs/core';
import { missingImage } from '../contract/failures.ts';
import type { Credentials, HostStore } from '../contract/host-store.ts';
import { NETWORK_TRAITS } from '../contract/traits.ts';
import { NO_BYTES } from '../http/download.ts';
import { fileNameFor, isPlainName, labelFromName } from '../names/image-names.ts';
import { isStale, isTemporary, temporaryName } from '../names/temporary.ts';
import type { Connection } from '../network/connection.ts';
import { isObject } from '../network/json.ts';
import { RcloneClient } from './client.ts';
import { REMOTE as fs } from './process.ts';

/** Cloud drives index new files a little late. */
const TRAITS = { ...NETWORK_TRAITS, listingLagMs: 60_000, pollIntervalMs: 30_000 };
const LONGEST_REMOTE_CHAIN = 8;

interface Entry {
  Name: string;
  Size: number;
  ModTime: string;
}

/** Images as files in one folder of anything that rclone reaches. */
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
    return rcloneStore(rclone, address, isObject(Features) ? Features : {}, () =>
      remoteSettings(rclone, remote, connection),
    );
  } catch (error) {
    await rclone.close();
    throw error;
  }
}

function rcloneStore(
  rclone: RcloneClient,
  address: string,
  features: Record<string, unknown>,
  credentials: () => Promise<Credentials>,
): HostStore {
  const remove = async (name: string) =>
    void (await rclone.call('operations/deletefile', { fs, remote: name }));
  const staleTemporaries = new Set<string>();
  let folderSeen = false;

  async function listFiles(signal?: AbortSignal): Promise<StoredImage[]> {
    const opt = { filesOnly: true, noMimeType: true };
    const answer = await rclone.call('operations/list', { fs, remote: '', opt }, signal);
    folderSeen = answer !== undefined;
    if (!answer) {
      throw new FfsError('unreachable', `${address} does not exist. Check the path.`, {
        next: 'create-store',
      });
    }
    return (answer.list as Entry[]).map(({ Name: name, Size, ModTime }) => ({
      label: labelFromName(name),
      locator: name,
      name,
      time: Date.parse(ModTime) || 0,
      size: Size < 0 ? undefined : Size,
    }));
  }

  /** Disks and file servers show a file while it is being written. */
  async function uploadAndRename(name: string, png: Uint8Array, signal?: AbortSignal): Promise<void> {
    const temporary = temporaryName();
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

  return {
    address,
    traits: TRAITS,

    async put(label, png, { signal } = {}) {
      const name = fileNameFor(label);
      // rclone would make a missing folder, and hide that a disk is away.
      if (!folderSeen) await listFiles(signal);
      for (const stale of staleTemporaries)
        if (staleTemporaries.delete(stale)) await remove(stale).catch(() => {});
      await (features.PartialUploads ? uploadAndRename(name, png, signal) : rclone.upload(name, png, signal));
      return { label, locator: name, name, time: Date.now(), size: png.length };
    },

    async get(locator, range, signal) {
      if (!isPlainName(locator)) throw missingImage(address, locator);
      if (range && range.end <= range.start) return NO_BYTES;
      const { status, bytes } = await rclone.download(locator, range, signal);
      if (status === 416) return NO_BYTES;
      if (status !== 404) return { bytes, whole: status === 200 };
      // rclone answers 404 to any failure to open a file, a broken connection included.
      const { item } = (await rclone.call('operations/stat', { fs, remote: locator }, signal)) ?? {};
      if (!isObject(item)) {
        await listFiles(signal);
        throw missingImage(address, locator);
      }
      if (range && range.start >= Number(item.Size)) return NO_BYTES;
      throw new FfsError('unreachable', `${address} cannot give an image that it has. Try again later.`, {
        retryable: true,
      });
    },

    async *list({ signal } = {}) {
      const time = Date.now();
      const files = await listFiles(signal);
      for (const file of files)
        if (isTemporary(file.name) && isStale(file.time)) staleTemporaries.add(file.name);
      yield { images: files.filter(({ name }) => !isTemporary(name)).sort((a, b) => b.time - a.time), time };
    },

    async delete(locator) {
      if (isPlainName(locator)) await remove(locator);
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

    credentials,
    close: () => rclone.close(),
  };
}

/** The settings of a remote, and of those that it wraps, as the variables that rclone reads. */
async function remoteSettings(
  rclone: RcloneClient,
  remote: string,
  { env }: Connection,
): Promise<Credentials> {
  const variables: Credentials = {};
  let next: string | undefined = remote;
  for (let depth = 0; depth < LONGEST_REMOTE_CHAIN; depth++) {
    const name: string | undefined = /^([^:,/]+)[:,]/.exec(next ?? '')?.[1];
    if (!name) break;
    const prefix: string = `RCLONE_CONFIG_${name.toUpperCase()}_`;
    for (const [key, value] of Object.entries((await rclone.call('config/get', { name })) ?? {})) {
      variables[prefix + key.toUpperCase()] = String(value);
    }
    for (const [key, value] of Object.entries(env))
      if (value && key.startsWith(prefix)) variables[key] = value;
    next = variables[`${prefix}REMOTE`];
  }
  return variables;
}
