import { ignore } from '../async.ts';
import { concat, EMPTY, equalBytes, MIB, toHex } from '../bytes.ts';
import { partitionPoint, sumOf } from '../collections.ts';
import { type Dot, dotCodec } from '../dot.ts';
import { Reader } from '../encoding/buffers.ts';
import { encode, list, tuple } from '../encoding/codec.ts';
import type { Blocks } from './blocks.ts';
import { addressOf, HASH_BYTES, type Ref, refCodec } from './ref.ts';

/** Runs are padded to records of one size, so that they can be searched as they are. */
const RECORD_BYTES = 88;
const LARGEST_RUN = 4 * MIB;
const MEMORY_BYTES = 64 * MIB;
/** A writer downloads at most this many bytes of the index for each byte that it writes. */
const LOAD_RATIO = 16;
const RUNS_PER_MERGE = 8;

/** References to data blocks, sorted by hash. */
export interface IndexRun {
  dot: Dot;
  blocks: Ref[];
}

export const runCodec = tuple<IndexRun>({ dot: dotCodec, blocks: list(refCodec) });
const sizeOf = (run: IndexRun) => sumOf(run.blocks, (block) => block.size);
const tierOf = (run: IndexRun) =>
  Math.floor(Math.log(sizeOf(run) / RECORD_BYTES) / Math.log(RUNS_PER_MERGE) + 1e-9);
export const runKey = (run: IndexRun) => addressOf(run.blocks[0]);

const refIn = (record: Uint8Array) => refCodec.read(new Reader(record));

function recordsIn(run: Uint8Array = EMPTY): Uint8Array[] {
  const count = Math.floor(run.length / RECORD_BYTES);
  return Array.from({ length: count }, (_, i) => run.subarray(i * RECORD_BYTES, (i + 1) * RECORD_BYTES));
}

function indexRecord(ref: Ref): Uint8Array {
  const record = new Uint8Array(RECORD_BYTES);
  record.set(encode(refCodec, ref));
  return record;
}

function compareHashes(a: Uint8Array, aAt: number, b: Uint8Array): number {
  for (let i = 0; i < HASH_BYTES; i++) if (a[aAt + i] !== b[i]) return a[aAt + i] - b[i];
  return 0;
}

function search(run: Uint8Array, hash: Uint8Array): Uint8Array | undefined {
  const count = Math.floor(run.length / RECORD_BYTES);
  const at = partitionPoint(count, (i) => compareHashes(run, i * RECORD_BYTES, hash) < 0) * RECORD_BYTES;
  return at < run.length && compareHashes(run, at, hash) === 0 ? run.slice(at, at + RECORD_BYTES) : undefined;
}

/** Finds the reference of a block that is already stored, so that equal data is stored once. */
export class DedupIndex {
  readonly #blocks: Blocks;
  readonly #offered: () => IndexRun[];
  /** Blocks that this process wrote and no run holds yet. */
  #fresh = new Map<string, Uint8Array>();
  readonly #loaded = new Map<string, Uint8Array | undefined>();
  #written = 0;
  #checkedAt = 0;
  #loading: Promise<void> = Promise.resolve();

  /** `offered` gives the runs whose blocks are safe to refer to, oldest first. */
  constructor(blocks: Blocks, offered: () => IndexRun[]) {
    this.#blocks = blocks;
    this.#offered = offered;
  }

  get freshCount(): number {
    return this.#fresh.size;
  }

  /** Loads as many runs, newest first, as writing this much more is worth. */
  prepare(bytes: number): Promise<void> {
    this.#written += bytes;
    if (this.#written > this.#checkedAt * 1.25) {
      this.#checkedAt = this.#written;
      this.#loading = this.#loading.then(() =>
        this.#load(Math.min(this.#written * LOAD_RATIO, MEMORY_BYTES)),
      );
    }
    return this.#loading;
  }

  async #load(budget: number): Promise<void> {
    for (const run of this.#offered().toReversed()) {
      if (sizeOf(run) > budget) continue;
      budget -= sizeOf(run);
      if (!this.#loaded.has(runKey(run))) await this.#read(run);
    }
  }

  /** A run that cannot be read costs space, never a write. */
  async #read(run: IndexRun): Promise<Uint8Array | undefined> {
    const bytes = this.#loaded.get(runKey(run)) ?? (await this.#blocks.readBlob(run.blocks).catch(ignore));
    this.#loaded.set(runKey(run), bytes);
    return bytes;
  }

  /** Call when another writer's runs may have come or gone. */
  runsChanged(): void {
    this.#checkedAt = 0;
    this.#unloadOthers(this.#offered());
  }

  #unloadOthers(runs: IndexRun[]): void {
    const keys = new Set(runs.map(runKey));
    for (const key of this.#loaded.keys()) if (!keys.has(key)) this.#loaded.delete(key);
  }

  /**
   * A block that is missing or damaged is not offered, so that writing a lost file again brings it back.
   * The newest record counts, since that is the one that replaced such a block.
   */
  async find(hash: Uint8Array, verify = false): Promise<Ref | undefined> {
    let record = this.#fresh.get(toHex(hash.subarray(0, 12)));
    if (!record || !equalBytes(record.subarray(0, HASH_BYTES), hash)) {
      record = undefined;
      for (const run of this.#offered().toReversed()) {
        const bytes = this.#loaded.get(runKey(run));
        record ??= bytes && search(bytes, hash);
      }
    }
    const ref = record && refIn(record);
    return ref && (await this.#blocks.isReusable(ref, verify).catch(ignore)) ? ref : undefined;
  }

  async store(plain: Uint8Array, knownHash?: Uint8Array, verify = false): Promise<Ref> {
    const hash = knownHash ?? (await this.#blocks.platform.sha256(plain));
    const known = await this.find(hash, verify);
    if (known) return known;
    const ref = await this.#blocks.write('data', plain, hash);
    this.#fresh.set(toHex(hash.subarray(0, 12)), indexRecord(ref));
    return ref;
  }

  /** `runs` with the fresh blocks added, small runs merged, and the oldest dropped beyond the limit. */
  async flush(runs: IndexRun[], dot: Dot): Promise<IndexRun[]> {
    if (this.#fresh.size === 0) return runs;
    const flushed = [...this.#fresh];
    let records = flushed.map(([, record]) => record);
    const tier = [...Array(5).keys()]
      .map((level) =>
        runs.filter((run) => tierOf(run) === level && sizeOf(run) < LARGEST_RUN / RUNS_PER_MERGE),
      )
      .find((group) => group.length >= RUNS_PER_MERGE);
    for (const run of tier?.toReversed() ?? []) records = records.concat(recordsIn(await this.#read(run)));
    const result = [...runs.filter((run) => !tier?.includes(run)), ...(await this.#write(records, dot))];
    while (sumOf(result, sizeOf) > MEMORY_BYTES) result.shift();
    for (const [key] of flushed) this.#fresh.delete(key);
    this.#unloadOthers(result);
    return result;
  }

  /** `runs` less the blocks that `keep` refuses. A run that loses none stays as it is. */
  async filter(runs: IndexRun[], dot: Dot, keep: (ref: Ref) => boolean): Promise<IndexRun[]> {
    const result: IndexRun[] = [];
    for (const run of runs) {
      const records = recordsIn(await this.#read(run));
      const kept = records.filter((record) => keep(refIn(record)));
      result.push(
        ...(kept.length > 0 && kept.length === records.length ? [run] : await this.#write(kept, dot)),
      );
      this.#unloadOthers([]);
    }
    return result;
  }

  async #write(records: Uint8Array[], dot: Dot): Promise<IndexRun[]> {
    const runs: IndexRun[] = [];
    const perRun = Math.floor(LARGEST_RUN / RECORD_BYTES);
    for (let at = 0; at < records.length; at += perRun) {
      const bytes = concat(records.slice(at, at + perRun).sort((a, b) => compareHashes(a, 0, b)));
      const run = { dot, blocks: await this.#blocks.writeBlob(bytes) };
      this.#loaded.set(runKey(run), bytes);
      runs.push(run);
    }
    return runs;
  }
}
