import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { basename, dirname } from 'node:path';
import { promisify } from 'node:util';
import { type Files, joinPath, type Stat } from '@ffs/core';
import { hasErrno, writeAll } from '@ffs/machine';
import type { Tally } from './tally.ts';

const { O_CREAT, O_EXCL, O_NOFOLLOW, O_WRONLY } = fs.constants;
/** Files up to this size are written in synchronous calls, which cost a fraction of a trip to the thread pool. */
const SMALL_BYTES = 256 * 1024;
const BATCH_BYTES = 2 * 1024 * 1024;
const RESUMABLE_BYTES = 8 * 1024 * 1024;
const HOLE_BYTES = 64 * 1024;
const ZEROS = Buffer.alloc(HOLE_BYTES);
const writev = promisify(fs.writev);

const digest = (text: string) => createHash('sha256').update(text).digest('hex').slice(0, 16);

/** Where something is put together before it takes the name `local`. It is the same in every run. */
export function partialPathOf(local: string, version = ''): string {
  return joinPath(dirname(local), `.ffs-${digest(basename(local))}${version && `-${digest(version)}`}.part`);
}

/** Runs `make`, which must refuse a name that exists, in place of whatever an earlier run left at `path`. */
export function makeAfresh<T>(path: string, make: () => T): T {
  try {
    return make();
  } catch (error) {
    if (!hasErrno(error, 'EEXIST')) throw error;
    fs.unlinkSync(path);
    return make();
  }
}

/** A download on its way to a local name. A large one goes on from where an earlier run stopped. */
export class PartialFile {
  readonly path: string;
  readonly resumable: boolean;

  constructor(
    private readonly local: string,
    private readonly stored: Stat,
  ) {
    const { id, size, mtime, ctime, position } = stored;
    this.resumable = size >= RESUMABLE_BYTES;
    this.path = partialPathOf(local, this.resumable ? [id, size, mtime, ctime, position].join() : '');
  }

  /** Fills the file, and hands its descriptor to `finish` before closing it. */
  async fetch(
    files: Files,
    source: string,
    tally: Tally,
    finish: (descriptor: number) => void,
  ): Promise<void> {
    const start = this.resumable ? this.#usableLength() : 0;
    const descriptor =
      start > 0
        ? fs.openSync(this.path, O_WRONLY | O_NOFOLLOW)
        : makeAfresh(this.path, () => fs.openSync(this.path, O_WRONLY | O_CREAT | O_EXCL, 0o600));
    try {
      tally.skippedBytes += start;
      if (this.stored.size > SMALL_BYTES)
        await writeLarge(descriptor, start, files.read(source, { start }), tally);
      else {
        for await (const piece of files.read(source)) {
          fs.writeFileSync(descriptor, piece);
          tally.bytes += piece.length;
        }
      }
      finish(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
  }

  /** Also drops what is left of other versions of this file. */
  #usableLength(): number {
    const [folder, prefix] = [dirname(this.path), basename(partialPathOf(this.local), '.part')];
    for (const name of fs.readdirSync(folder)) {
      if (name.startsWith(prefix) && name !== basename(this.path))
        fs.rmSync(joinPath(folder, name), { force: true });
    }
    const found = fs.lstatSync(this.path, { throwIfNoEntry: false });
    if (!found?.isFile() || found.nlink > 1 || found.uid !== process.getuid?.()) return 0;
    return found.size < this.stored.size ? found.size - (found.size % HOLE_BYTES) : 0;
  }
}

/** Writes one batch while the next is gathered, strictly in order, and leaves holes for runs of zeros. */
async function writeLarge(
  descriptor: number,
  start: number,
  pieces: AsyncIterable<Uint8Array>,
  tally: Tally,
): Promise<void> {
  const file = { writev: (batch: Uint8Array[], at: number) => writev(descriptor, batch, at) };
  let writing = Promise.resolve();
  let batch: Uint8Array[] = [];
  let [batchStart, position] = [start, start];
  const flush = async () => {
    await writing;
    writing = writeAll(file, batch, batchStart);
    writing.catch(() => {});
    [batch, batchStart] = [[], position];
  };
  try {
    for await (const piece of pieces) {
      await tally.pause();
      position += piece.length;
      tally.bytes += piece.length;
      const hole = isHole(piece);
      if (!hole) batch.push(piece);
      if (hole || position - batchStart >= BATCH_BYTES) await flush();
    }
  } finally {
    await flush();
    await writing;
  }
  fs.ftruncateSync(descriptor, position);
}

function isHole(piece: Uint8Array): boolean {
  for (let offset = 0; offset < piece.length; offset += HOLE_BYTES) {
    const part = piece.subarray(offset, offset + HOLE_BYTES);
    if (!ZEROS.subarray(0, part.length).equals(part)) return false;
  }
  return piece.length >= HOLE_BYTES;
}
