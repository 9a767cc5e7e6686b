import { type FileHandle, open, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import zlib from 'node:zlib';
import { syncFolder } from '@ffs/core/disk';
import { unlessMissing } from '../private-files.ts';
import { writeSoon } from './write-soon.ts';

const SLOT_NAMES = ['record-a', 'record-b'];
/** A CRC-32 of the rest, a 48-bit sequence number and a 32-bit length. */
const HEADER_BYTES = 14;

/**
 * One record, replaced atomically. Two files are overwritten in turn, which costs one flush where a
 * rename costs two; a torn write fails its checksum and leaves the other file in force.
 */
export class RecordSlots {
  readonly #directory: string;
  readonly #files: (FileHandle | undefined)[] = [];
  #sequence: number | undefined;

  constructor(directory: string) {
    this.#directory = directory;
  }

  async read(): Promise<Uint8Array | undefined> {
    return (await this.#newest())?.record;
  }

  /** Calls must not overlap. */
  async replace(record: Uint8Array): Promise<void> {
    this.#sequence ??= (await this.#newest())?.sequence ?? 0;
    const sequence = this.#sequence + 1;
    const header = Buffer.alloc(HEADER_BYTES);
    header.writeUIntBE(sequence, 4, 6);
    header.writeUInt32BE(record.length, 10);
    const slot = Buffer.concat([header, record]);
    slot.writeUInt32BE(zlib.crc32(slot.subarray(4)), 0);

    const file = await this.#file(sequence % 2);
    await writeSoon(file, [slot], 0);
    await file.datasync();
    this.#sequence = sequence;
  }

  async close(): Promise<void> {
    await Promise.all(this.#files.splice(0).map((file) => file?.close()));
  }

  async #file(slot: number): Promise<FileHandle> {
    if (this.#files[slot]) return this.#files[slot];
    const file = await open(join(this.#directory, SLOT_NAMES[slot]), 'w', 0o600);
    this.#files[slot] = file;
    await syncFolder(this.#directory);
    return file;
  }

  async #newest() {
    const slots = await Promise.all(
      SLOT_NAMES.map((name) => readFile(join(this.#directory, name)).then(parseSlot, unlessMissing)),
    );
    return slots.filter((slot) => slot !== undefined).sort((a, b) => b.sequence - a.sequence)[0];
  }
}

function parseSlot(bytes: Buffer): { sequence: number; record: Uint8Array } | undefined {
  if (bytes.length < HEADER_BYTES) return undefined;
  const end = HEADER_BYTES + bytes.readUInt32BE(10);
  if (end > bytes.length || zlib.crc32(bytes.subarray(4, end)) !== bytes.readUInt32BE(0)) return undefined;
  return { sequence: bytes.readUIntBE(4, 6), record: bytes.subarray(HEADER_BYTES, end) };
}
