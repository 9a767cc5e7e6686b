import nodeCrypto from 'node:crypto';
import fs from 'node:fs';
import { basename, dirname } from 'node:path';
import { promisify } from 'node:util';
import { joinPath, refusal } from '@ffs/core';
import { onWindows } from '@ffs/core/disk';
import { hasErrno, writeAll } from '@ffs/machine';
import type { IncomingFile } from '../../transfer/local-files.ts';
import { applyAttributes, type Confirmation } from './attributes.ts';
import { renameOver } from './names.ts';
import { busy, guardOnWindows, lockPartial } from './partial-lock.ts';
import { exact } from './paths.ts';
import { SyncBatch } from './sync-batch.ts';

const { O_CREAT, O_EXCL, O_NOFOLLOW, O_WRONLY, S_IWUSR } = fs.constants;
const SUFFIX = '.part';
/** Files up to this size are written in synchronous calls, which cost a fraction of a trip to the thread pool. */
const SMALL_BYTES = 256 * 1024;
const BATCH_BYTES = 2 * 1024 * 1024;
const RESUMABLE_BYTES = 8 * 1024 * 1024;
const HOLE_BYTES = 64 * 1024;
const ZEROS = Buffer.alloc(HOLE_BYTES);
const writev = promisify(fs.writev);
const fdatasync = (descriptor: number) => promisify(fs.fdatasync)(descriptor);

const digest = (text: string) => nodeCrypto.hash('sha256', exact(text)).slice(0, 16);

/** Where something is put together before it takes the name `local`. It is the same in every run. */
export function partialPathOf(local: string, version = ''): string {
  return joinPath(
    dirname(local),
    `.ffs-${digest(basename(local))}${version && `-${digest(version)}`}${SUFFIX}`,
  );
}

/** Whether a later download may go on from it. */
export function isResumable(partial: string): boolean {
  return /-[0-9a-f]{16}-[0-9a-f]{16}-\d+\.part$/.test(partial);
}

/** Runs `make`, which must refuse a name that exists, in place of whatever an earlier run left at `path`. */
export function makeAfresh<T>(path: string, make: () => T): T {
  try {
    return make();
  } catch (error) {
    if (!hasErrno(error, 'EEXIST')) throw error;
    fs.unlinkSync(exact(path));
    return make();
  }
}

/**
 * A download on its way to a local name. A large one goes on from where an earlier run stopped. After a power
 * cut a file may be longer than what reached the disk, so its name says how much has been synced.
 */
export class PartialFile {
  #path: string;
  readonly #resumable: boolean;
  /** The path, less the synced length and the suffix. */
  readonly #stem: string;
  #synced = 0;
  /** A resumable file stays open, and so locked, until it has its name. */
  #locked: number | undefined;
  #syncing: Promise<void> | undefined;
  #batch: SyncBatch | undefined;

  constructor(
    private readonly local: string,
    private readonly file: IncomingFile,
  ) {
    this.#resumable = file.size >= RESUMABLE_BYTES;
    this.#path = partialPathOf(local, this.#resumable ? file.version : '');
    this.#stem = this.#path.slice(0, -SUFFIX.length);
  }

  /** Fills the file and gives it its name, or has `place` do so. */
  async complete(place = (partial: string) => this.#rename(partial)): Promise<void> {
    if (!onWindows || !this.#resumable) return this.#complete(place);
    const guard = guardOnWindows(partialPathOf(`${this.local}\0lock`), this.local);
    await this.#complete(place).finally(() => fs.closeSync(guard));
  }

  async #complete(place: (partial: string) => void): Promise<void> {
    const { file } = this;
    if (this.#resumable) this.#locked = this.#adoptEarlierRun() ?? this.#beginLocked();
    try {
      const confirm = await this.#fill();
      if (this.#batch) {
        file.onWritten?.();
        await this.#batch.synced();
      }
      // Where nothing is locked, another download of this file starts afresh under the same passing name.
      const written = fs.lstatSync(exact(this.#path), { throwIfNoEntry: false });
      if (written?.size !== file.size) throw busy(this.local);
      confirm(written);
      place(this.#path);
    } catch (error) {
      if (!this.#resumable || !file.mayResume(error)) fs.rmSync(exact(this.#path), { force: true });
      throw error;
    } finally {
      this.#batch?.leave();
      if (this.#locked !== undefined) fs.closeSync(this.#locked);
    }
  }

  #rename(partial: string): void {
    const { local, file } = this;
    if (!file.replace && fs.lstatSync(exact(local), { throwIfNoEntry: false })) {
      const reason =
        'another file took this name meanwhile, perhaps because the disk ignores case. Fetch this one elsewhere';
      throw refusal('EEXIST', local, reason);
    }
    renameOver(partial, local);
  }

  async #fill(): Promise<Confirmation> {
    const start = this.#synced;
    const descriptor = this.#locked ?? makeAfresh(this.#path, () => this.#create());
    try {
      if (this.file.onWritten && !this.#resumable)
        this.#batch = SyncBatch.join(descriptor, dirname(this.#path));
      // Holes are not written, so whatever lies beyond the start would show through them.
      if (start > 0) fs.ftruncateSync(descriptor, start);
      if (this.file.size > SMALL_BYTES) {
        await writeLarge(descriptor, start, this.file.read(start), (length) =>
          this.#syncInBackground(descriptor, length),
        ).finally(() => this.#syncing);
      } else {
        for await (const piece of this.file.read(0))
          fs.writeFileSync(descriptor, typeof piece === 'number' ? new Uint8Array(piece) : piece);
      }
      // With its size and time, the next run would take it for whole, whatever a power cut had left of it.
      if (!this.#batch) await fdatasync(descriptor);
      return applyAttributes(descriptor, this.file.attributes);
    } finally {
      if (!this.#resumable) fs.closeSync(descriptor);
    }
  }

  /** One at a time. A failure stays in `#syncing`, since the system reports it only once. */
  #syncInBackground(descriptor: number, length: number): void {
    if (this.#syncing || length - this.#synced < RESUMABLE_BYTES || length >= this.file.size) return;
    this.#syncing = fdatasync(descriptor).then(() => {
      const path = `${this.#stem}-${length}${SUFFIX}`;
      renameOver(this.#path, path);
      [this.#path, this.#synced, this.#syncing] = [path, length, undefined];
    });
    this.#syncing.catch(() => {});
  }

  #create(): number {
    return fs.openSync(exact(this.#path), O_WRONLY | O_CREAT | O_EXCL, 0o600);
  }

  #beginLocked(): number {
    try {
      const descriptor = this.#create();
      lockPartial(descriptor, this.#path, this.local);
      return descriptor;
    } catch (error) {
      throw hasErrno(error, 'EEXIST') ? busy(this.local) : error;
    }
  }

  /** Opens the file to go on with. It drops what else is left of this name, and refuses what is still in use. */
  #adoptEarlierRun(): number | undefined {
    const [folder, prefix] = [dirname(this.#path), basename(partialPathOf(this.local), SUFFIX)];
    const names = fs.readdirSync(exact(folder)).filter((name) => name.startsWith(prefix));
    for (const path of names.map((name) => joinPath(folder, name))) {
      if (isOwnFile(path)) {
        const descriptor = fs.openSync(exact(path), O_WRONLY | O_NOFOLLOW);
        const length = Number(/-(\d+)\.part$/.exec(path)?.[1]);
        const isUsable =
          lockPartial(descriptor, path, this.local) &&
          path === `${this.#stem}-${length}${SUFFIX}` &&
          length < this.file.size &&
          length <= fs.fstatSync(descriptor).size;
        if (isUsable) {
          [this.#path, this.#synced] = [path, length];
          return descriptor;
        }
        fs.closeSync(descriptor);
      }
      fs.rmSync(exact(path), { force: true });
    }
    return undefined;
  }
}

function isOwnFile(path: string): boolean {
  const found = fs.lstatSync(exact(path));
  const isOwn = found.isFile() && found.nlink === 1 && found.uid === (process.getuid?.() ?? 0);
  return isOwn && (found.mode & S_IWUSR) !== 0;
}

/** Writes one batch while the next is gathered, strictly in order, and leaves holes for runs of zeros. */
async function writeLarge(
  descriptor: number,
  start: number,
  pieces: AsyncIterable<Uint8Array | number>,
  onWritten: (length: number) => void,
): Promise<void> {
  const file = { writev: (batch: Uint8Array[], at: number) => writev(descriptor, batch, at) };
  let writing = Promise.resolve();
  let batch: Uint8Array[] = [];
  let [batchStart, position] = [start, start];
  const flush = async () => {
    await writing;
    const end = batch.reduce((sum, piece) => sum + piece.length, batchStart);
    writing = batch.length > 0 ? writeAll(file, batch, batchStart).then(() => onWritten(end)) : writing;
    writing.catch(() => {});
    [batch, batchStart] = [[], position];
  };
  try {
    for await (const piece of pieces) {
      position += typeof piece === 'number' ? piece : piece.length;
      const hole = typeof piece === 'number' || isHole(piece);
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
