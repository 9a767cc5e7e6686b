import { constants } from 'node:fs';
import { type FileHandle, link, open, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { FfsError, type Journal } from '@ffs/core';
import { syncFolder } from '@ffs/core/disk';
import { hasErrno, unlessMissing } from '../private-files.ts';
import { RecordSlots } from './record-slots.ts';
import { writeSoon } from './write-soon.ts';

const SEGMENT_NAME = /^[0-9a-f]+$/;
/** A long outage leaves hundreds of segments, and only the newest few are still written to. */
const MAX_OPEN_SEGMENTS = 32;

/** A journal in a directory of its own: one file per segment, and the record. */
export class FileJournal implements Journal {
  readonly directory: string;
  readonly #record: RecordSlots;
  readonly #writers = new Map<string, Promise<FileHandle>>();
  readonly #writes = new Set<Promise<void>>();
  readonly #unflushed = new Set<string>();
  #hasNewFiles = false;
  #lastSave: Promise<unknown> = Promise.resolve();
  /** The kernel reports lost writes once, so a second flush would succeed and mean nothing. */
  #flushFailure: unknown;

  constructor(directory: string) {
    this.directory = directory;
    this.#record = new RecordSlots(directory);
  }

  write(segment: string, offset: number, pieces: Uint8Array[]): Promise<void> {
    const write = this.#writer(segment)
      .then((file) => writeSoon(file, pieces, offset))
      .then(() => void this.#unflushed.add(segment))
      .catch((error) => Promise.reject(this.#explain(error)))
      .finally(() => this.#writes.delete(write));
    this.#writes.add(write);
    return write;
  }

  async read(segment: string, offset: number, length: number): Promise<Uint8Array> {
    const file = await open(this.#path(segment), 'r');
    try {
      const { buffer, bytesRead } = await file.read(Buffer.allocUnsafeSlow(length), 0, length, offset);
      return buffer.subarray(0, bytesRead);
    } finally {
      await file.close();
    }
  }

  save(record: Uint8Array): Promise<void> {
    const save = Promise.allSettled([this.#lastSave, ...this.#writes])
      .then(() => this.#flush())
      .then(() => this.#record.replace(record))
      .catch((error) => Promise.reject(this.#explain(error)));
    this.#lastSave = save;
    return save;
  }

  async load(): Promise<{ record: Uint8Array | undefined; segments: string[] }> {
    const names = await readdir(this.directory);
    return { record: await this.#record.read(), segments: names.filter((name) => SEGMENT_NAME.test(name)) };
  }

  async link(from: Journal, segment: string, name: string): Promise<void> {
    await link((from as FileJournal).#path(segment), this.#path(name));
    this.#hasNewFiles = true;
  }

  async drop(segment: string): Promise<void> {
    this.#unflushed.delete(segment);
    await this.#closeWriter(segment);
    await rm(this.#path(segment), { force: true });
  }

  /** Closes the files and leaves them on the disk. */
  async close(): Promise<void> {
    await Promise.allSettled([this.#lastSave, ...this.#writes]);
    await Promise.all([...this.#writers.keys()].map((segment) => this.#closeWriter(segment)));
    await this.#record.close();
  }

  #path(segment: string): string {
    if (!SEGMENT_NAME.test(segment)) throw new FfsError('EINVAL', `"${segment}" is not a segment's name.`);
    return join(this.directory, segment);
  }

  async #writer(segment: string): Promise<FileHandle> {
    const known = this.#writers.get(segment);
    if (known) return known;
    if (this.#writers.size >= MAX_OPEN_SEGMENTS) {
      const [oldest] = this.#writers.keys();
      // It closes once the writes under way are over, and a failure shows when it is flushed.
      this.#closeWriter(oldest).catch(() => undefined);
    }
    const opening = open(this.#path(segment), constants.O_WRONLY | constants.O_CREAT, 0o600);
    this.#writers.set(segment, opening);
    try {
      const file = await opening;
      this.#hasNewFiles = true;
      return file;
    } catch (error) {
      this.#writers.delete(segment);
      throw error;
    }
  }

  async #closeWriter(segment: string): Promise<void> {
    const writer = this.#writers.get(segment);
    this.#writers.delete(segment);
    await Promise.allSettled([...this.#writes]);
    const file = await writer?.catch(() => undefined);
    await file?.close();
  }

  async #flush(): Promise<void> {
    if (this.#flushFailure) throw this.#flushFailure;
    const flushes = [...this.#unflushed].map((segment) => this.#flushSegment(segment));
    if (this.#hasNewFiles) flushes.push(syncFolder(this.directory));
    this.#unflushed.clear();
    this.#hasNewFiles = false;
    try {
      await Promise.all(flushes);
    } catch (error) {
      this.#flushFailure = error;
      throw error;
    }
  }

  async #flushSegment(segment: string): Promise<void> {
    const writer = this.#writers.get(segment);
    if (writer) return (await writer).datasync();
    const file = await open(this.#path(segment), 'r+').catch(unlessMissing);
    await file?.datasync().finally(() => file.close());
  }

  #explain(error: unknown): unknown {
    if (!hasErrno(error, 'ENOSPC', 'EDQUOT')) return error;
    return new FfsError(
      'full',
      `The disk that holds the journal (${this.directory}) is full. Free some space there, or set XDG_STATE_HOME to a larger disk.`,
      { cause: error },
    );
  }
}
