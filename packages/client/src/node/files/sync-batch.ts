import fs from 'node:fs';
import { release } from 'node:os';
import { exact } from './paths.ts';
import { systemCalls } from './system-calls.ts';

const MOST_FILES = 2048;
const LONGEST_WAIT_MS = 1000;
/** ext4, XFS, Btrfs, F2FS and overlays. On FUSE and network disks, syncing the whole may do nothing. */
const WHOLLY_SYNCED = [0xef53, 0x58465342, 0x9123683e, 0xf2f52010, 0x794c7630];

/** Before Linux 5.8 a failed write went unreported. */
function reportsFailures(): boolean {
  const [major, minor] = release().split('.').map(Number);
  return process.platform === 'linux' && (major > 5 || (major === 5 && minor >= 8));
}

const byDevice = new Map<number, SyncBatch>();

/** Brings many small files to one disk with one call, where a call for each would take longer than writing them. */
export class SyncBatch {
  /** It is open before any member is written, since it learns only of later failures. */
  readonly #descriptor: number;
  readonly #device: number;
  #members = 0;
  #waiting: ((synced: Promise<void>) => void)[] = [];
  #timer: NodeJS.Timeout | undefined;
  #isSyncing = false;
  /** The system reports a failure once, and does not say whose it is. */
  #failure: unknown;

  private constructor(descriptor: number, device: number) {
    this.#descriptor = descriptor;
    this.#device = device;
  }

  /** For a file in `folder` that has yet to be written. Undefined where each must be synced by itself. */
  static join(descriptor: number, folder: string): SyncBatch | undefined {
    const { dev } = fs.fstatSync(descriptor);
    const batch = byDevice.get(dev) ?? SyncBatch.#open(folder, dev);
    if (batch) batch.#members++;
    return batch;
  }

  static #open(folder: string, device: number): SyncBatch | undefined {
    try {
      if (!reportsFailures() || !systemCalls()?.canSyncFilesystems()) return undefined;
      if (!WHOLLY_SYNCED.includes(fs.statfsSync(exact(folder)).type >>> 0)) return undefined;
      const batch = new SyncBatch(fs.openSync(exact(folder), 'r'), device);
      byDevice.set(device, batch);
      return batch;
    } catch {
      return undefined;
    }
  }

  /** Resolves once all that has been written so far is on the disk. */
  synced(): Promise<void> {
    return new Promise((resolve) => {
      this.#waiting.push(resolve);
      this.#timer ??= setTimeout(() => this.#syncIfDue(true), LONGEST_WAIT_MS);
      this.#syncIfDue();
    });
  }

  /** Each member must call this once, and not while it waits. */
  leave(): void {
    if (--this.#members > 0) this.#syncIfDue();
    else {
      byDevice.delete(this.#device);
      fs.closeSync(this.#descriptor);
    }
  }

  #syncIfDue(isLate = false): void {
    const { length } = this.#waiting;
    if (isLate && this.#isSyncing) this.#timer?.refresh();
    if (this.#isSyncing || length === 0 || !(isLate || length >= Math.min(MOST_FILES, this.#members))) return;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const synced = this.#sync();
    for (const resolve of this.#waiting.splice(0)) resolve(synced);
  }

  async #sync(): Promise<void> {
    this.#isSyncing = true;
    await systemCalls()
      ?.syncFilesystem(this.#descriptor)
      .catch((error) => {
        this.#failure ??= error;
      });
    this.#isSyncing = false;
    if (this.#failure) throw this.#failure;
  }
}
