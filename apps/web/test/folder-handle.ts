import { createWriteStream, openAsBlob } from 'node:fs';
import { mkdir, readdir, rename, stat, unlink, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { Writable } from 'node:stream';

function asBrowser(error: NodeJS.ErrnoException): never {
  throw error.code === 'ENOENT' ? new DOMException(error.message, 'NotFoundError') : error;
}

const fileHandle = (path: string) => ({
  kind: 'file',
  async getFile() {
    const { mtimeMs } = await stat(path).catch(asBrowser);
    return new File([await (await openAsBlob(path)).arrayBuffer()], basename(path), {
      lastModified: mtimeMs,
    });
  },
  createWritable: async () => Writable.toWeb(createWriteStream(path)),
  move: (name: string) => rename(path, join(dirname(path), name)).catch(asBrowser),
});

/** As in Chromium, a handle stands for a path, whatever is there by now. */
export function folderHandle(path: string): FileSystemDirectoryHandle {
  const entries = () => readdir(path, { withFileTypes: true }).catch(asBrowser);
  async function find(name: string, make: ((path: string) => Promise<unknown>) | false) {
    const inside = join(path, name);
    await stat(inside)
      .catch((error) => (make ? make(inside) : Promise.reject(error)))
      .catch(asBrowser);
    return inside;
  }
  return {
    kind: 'directory',
    name: basename(path),
    getDirectoryHandle: async (name: string, { create = false } = {}) =>
      folderHandle(await find(name, create && ((inside) => mkdir(inside, { recursive: true })))),
    getFileHandle: async (name: string, { create = false } = {}) =>
      fileHandle(await find(name, create && ((inside) => writeFile(inside, '')))),
    removeEntry: (name: string) => unlink(join(path, name)).catch(asBrowser),
    async *keys() {
      for (const { name } of await entries()) yield name;
    },
    async *values() {
      for (const entry of await entries())
        yield (entry.isFile() ? fileHandle : folderHandle)(join(path, entry.name));
    },
  } as unknown as FileSystemDirectoryHandle;
}
