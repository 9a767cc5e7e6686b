import { ignore, Mutex } from '../async.ts';
import { equalBytes, KIB, MIB, toHex } from '../bytes.ts';
import { groupBy, sumOf } from '../collections.ts';
import { type Dot, dotCodec } from '../dot.ts';
import { list, tuple } from '../encoding/codec.ts';
import { ignoring } from '../errors.ts';
import type { Blocks } from './blocks.ts';
import type { BTrees } from './btree.ts';
import { ENTRY_BYTES } from './fingerprints.ts';
import {
  laterBlock,
  RECORD_BYTES,
  recordOf,
  recordsIn,
  refIn,
  searchList,
  sortedList,
} from './index-records.ts';
import {
  blocksOfRun,
  mergeRuns,
  type PagedRun,
  type Sieve,
  type Sifted,
  siftRun,
  writeRun,
} from './paged-run.ts';
import { PagedSearch } from './paged-search.ts';
import { addressOf, HASH_BYTES, type Ref, refCodec } from './ref.ts';

const MEMORY_BYTES = 64 * MIB;
/** A writer downloads at most this many bytes of each kind of run for each byte that it writes. */
const LOAD_RATIO = 16;
const RUNS_PER_MERGE = 8;
const LARGEST_RUN = 4 * MIB;
/** In format 2, this many records make a paged run. */
const FEWEST_PAGED = 512;
const MOST_PAGED = 2 ** 21;
/** Merging tables of this size is left to no later writer. */
const SMALL_MERGE_BYTES = 256 * KIB;

/** References to data blocks, sorted by hash. It is held in memory whole or not at all. */
export interface IndexRun {
  dot: Dot;
  blocks: Ref[];
}

/** The index as a state holds it. Runs are listed oldest first. */
export interface StoredIndex {
  index: IndexRun[];
  /** Only in format 2. */
  pagedIndex?: PagedRun[];
}

export const runCodec = tuple<IndexRun>({ dot: dotCodec, blocks: list(refCodec) });
export const runKey = (run: IndexRun) => addressOf(run.blocks[0]);
const sizeOf = (run: IndexRun) => sumOf(run.blocks, (block) => block.size);

/** Both fields, so that spreading it over a state replaces the state's index. */
export function indexOf(index: IndexRun[], paged: PagedRun[]): StoredIndex {
  return { index, pagedIndex: paged.length > 0 ? paged : undefined };
}

/** The smallest runs of about one size, each under `limit` records, of which there are enough to merge. */
function fullTier<T>(runs: T[], countOf: (run: T) => number, limit: number): T[] {
  const tierOf = (run: T) => Math.floor(Math.log(countOf(run)) / Math.log(RUNS_PER_MERGE) + 1e-9);
  const small = runs.filter((run) => countOf(run) < limit).sort((a, b) => tierOf(a) - tierOf(b));
  return [...groupBy(small, tierOf).values()].find((tier) => tier.length >= RUNS_PER_MERGE) ?? [];
}

/** Finds the reference of a block that is already stored, so that equal data is stored once. */
export class DedupIndex {
  readonly #trees: BTrees;
  readonly #blocks: Blocks;
  readonly #offered: () => StoredIndex;
  readonly #paged: PagedSearch;
  /** Blocks that this process wrote and no run holds yet. */
  #fresh = new Map<string, Uint8Array>();
  /** By hash, so that equal blocks which come side by side are stored once too. */
  readonly #writing = new Map<string, Promise<Ref>>();
  readonly #loaded = new Map<string, Uint8Array | undefined>();
  #written = 0;
  #checkedAt = 0;
  readonly #turn = new Mutex();
  #loading: Promise<void> = Promise.resolve();
  #ready: Promise<unknown> = Promise.resolve();
  readonly #patienceMs: number | undefined;
  /** How many loads are no longer waited for. */
  #late = 0;

  /** `offered` gives the runs whose blocks are safe to refer to. `memoryBytes` is for those that are paged. */
  constructor(trees: BTrees, offered: () => StoredIndex, memoryBytes = MEMORY_BYTES, patienceMs?: number) {
    this.#patienceMs = patienceMs;
    this.#trees = trees;
    this.#blocks = trees.blocks;
    this.#offered = offered;
    this.#paged = new PagedSearch(trees, memoryBytes);
  }

  get freshCount(): number {
    return this.#fresh.size;
  }

  get #budget(): number {
    return this.#written * LOAD_RATIO;
  }

  /** Loads as much of the index, newest first, as writing this much more is worth. */
  async prepare(bytes: number): Promise<void> {
    this.#written += bytes;
    if (this.#written > this.#checkedAt * 1.25) {
      this.#checkedAt = this.#written;
      this.#loading = this.#turn.run(() => this.#load());
      this.#ready = this.#isInTime(this.#loading);
    }
    await this.#ready;
  }

  /** Waits for a load while patience lasts. A late one goes on, and until it ends no other is waited for. */
  async #isInTime(load: Promise<unknown>): Promise<boolean> {
    const done = load.then(() => true);
    if (this.#patienceMs === undefined) return done;
    if (this.#late > 0) return false;
    if (await Promise.race([done, this.#blocks.platform.sleep(this.#patienceMs)])) return true;
    this.#late++;
    done.finally(() => this.#late--).catch(ignore);
    return false;
  }

  async #load(): Promise<void> {
    let budget = Math.min(this.#budget, MEMORY_BYTES);
    for (const run of this.#offered().index.toReversed()) {
      if (sizeOf(run) > budget) continue;
      budget -= sizeOf(run);
      if (!this.#loaded.has(runKey(run))) await this.#read(run);
    }
    await this.#paged.load(this.#offered().pagedIndex ?? [], this.#budget);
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

  #unloadOthers({ index, pagedIndex = [] }: StoredIndex): void {
    const keys = new Set(index.map(runKey));
    for (const key of this.#loaded.keys()) if (!keys.has(key)) this.#loaded.delete(key);
    this.#paged.unloadOthers(pagedIndex);
  }

  /**
   * A block that is missing or damaged is not offered, so that writing a lost file again brings it back.
   * The newest record counts, since that is the one that replaced such a block.
   */
  async find(hash: Uint8Array, verify = false): Promise<Ref | undefined> {
    const record = this.#fresh.get(toHex(hash.subarray(0, 12)));
    let ref = record && equalBytes(record.subarray(0, HASH_BYTES), hash) ? refIn(record) : undefined;
    if (!ref) {
      const { index, pagedIndex } = this.#offered();
      for (const run of index.toReversed()) {
        const bytes = this.#loaded.get(runKey(run));
        ref ??= bytes && searchList(bytes, hash);
      }
      if (pagedIndex) ref = laterBlock(ref, await this.#paged.find(pagedIndex, hash));
    }
    return ref && (await this.#blocks.isReusable(ref, verify).catch(ignore)) ? ref : undefined;
  }

  /** `mayReuse` is asked before a known block is given. */
  async store(
    plain: Uint8Array,
    knownHash?: Uint8Array,
    verify = false,
    mayReuse?: (known: Ref) => Promise<boolean>,
  ): Promise<Ref> {
    const hash = knownHash ?? (await this.#blocks.platform.sha256(plain));
    const known = await this.find(hash, verify);
    if (known && (!mayReuse || (await mayReuse(known)))) return known;
    const key = toHex(hash);
    const write = async () => {
      try {
        const ref = await this.#blocks.write('data', plain, hash);
        this.add(ref);
        return ref;
      } finally {
        this.#writing.delete(key);
      }
    };
    const writing = this.#writing.get(key) ?? write();
    this.#writing.set(key, writing);
    return writing;
  }

  add(ref: Ref): void {
    this.#fresh.set(toHex(ref.hash.subarray(0, 12)), recordOf(ref));
  }

  /** The index with the fresh blocks added and small runs merged. Format 1 drops the oldest beyond the limit. */
  async flush({ index, pagedIndex = [] }: StoredIndex, dot: Dot, mayPage: boolean): Promise<StoredIndex> {
    if (this.#fresh.size === 0) return indexOf(index, pagedIndex);
    const flushed = [...this.#fresh];
    let records = flushed.map(([, record]) => record);
    const limit = mayPage ? FEWEST_PAGED : LARGEST_RUN / RUNS_PER_MERGE / RECORD_BYTES;
    const full = fullTier(index, (run) => sizeOf(run) / RECORD_BYTES, limit);
    const readAll = async () => {
      for (const run of full.toReversed()) await this.#read(run);
    };
    const tier = full.length > 0 && (await this.#isInTime(readAll())) ? full : [];
    for (const run of tier.toReversed()) records = records.concat(recordsIn(await this.#read(run)));
    const runs = index.filter((run) => !tier.includes(run));
    let paged = pagedIndex;
    if (mayPage && records.length >= FEWEST_PAGED) {
      paged = [...(await this.#withMerges(paged, dot)), ...(await writeRun(this.#trees, records, dot))];
      await this.#turn.run(() => {
        this.#paged.unloadOthers(paged);
        return this.#paged.load(paged, this.#budget);
      });
    } else runs.push(...(await this.#write(records, dot)));
    while (!mayPage && sumOf(runs, sizeOf) > MEMORY_BYTES) runs.shift();
    for (const [key, record] of flushed) if (this.#fresh.get(key) === record) this.#fresh.delete(key);
    const result = indexOf(runs, paged);
    this.#unloadOthers(result);
    return result;
  }

  /** A small write leaves a large merge to a later one, until twice as many runs have gathered. */
  async #withMerges(runs: PagedRun[], dot: Dot): Promise<PagedRun[]> {
    const tier = fullTier(runs, ({ count }) => count, MOST_PAGED / RUNS_PER_MERGE);
    const merging = tier.slice(0, RUNS_PER_MERGE);
    const bytes = sumOf(merging, ({ count }) => count * ENTRY_BYTES);
    const isDue = bytes <= Math.max(this.#budget, SMALL_MERGE_BYTES) || tier.length >= 2 * RUNS_PER_MERGE;
    const merged = tier.length > 0 && isDue && (await mergeRuns(this.#trees, merging, dot).catch(ignore));
    return merged
      ? this.#withMerges([...runs.filter((run) => !merging.includes(run)), ...merged], dot)
      : runs;
  }

  /** The index less the blocks that the sieve refuses. A run that loses none stays as it is. */
  async sift({ index, pagedIndex = [] }: StoredIndex, sieve: Sieve): Promise<Sifted<StoredIndex>> {
    const plain: Sifted<IndexRun[]>[] = [];
    const paged: Sifted<PagedRun[]>[] = [];
    for (const run of index) {
      const records = recordsIn(await this.#read(run));
      const kept = records.filter((record) => sieve.keeps(refIn(record)));
      if (kept.length > 0 && kept.length === records.length && !run.blocks.some((ref) => sieve.isLost?.(ref)))
        plain.push({ staying: run.blocks, write: async () => [run] });
      else {
        const left = sortedList(kept);
        plain.push({ staying: [], write: (dot) => this.#write(recordsIn(left), dot) });
      }
      this.#loaded.clear();
    }
    for (const run of pagedIndex) paged.push(await siftRun(this.#trees, run, sieve));
    const writeAll = async <T>(all: Sifted<T[]>[], dot: Dot) => {
      const runs: T[] = [];
      for (const sifted of all) runs.push(...(await sifted.write(dot)));
      return runs;
    };
    return {
      staying: [...plain, ...paged].flatMap(({ staying }) => staying),
      write: async (dot) => indexOf(await writeAll(plain, dot), await writeAll(paged, dot)),
    };
  }

  async #write(records: Uint8Array[], dot: Dot): Promise<IndexRun[]> {
    const runs: IndexRun[] = [];
    const perRun = Math.floor(LARGEST_RUN / RECORD_BYTES);
    for (let at = 0; at < records.length; at += perRun) {
      const bytes = sortedList(records.slice(at, at + perRun));
      const run = { dot, blocks: await this.#blocks.writeBlob(bytes) };
      this.#loaded.set(runKey(run), bytes);
      runs.push(run);
    }
    return runs;
  }
}

/** The blocks that the index itself is made of, as far as they can be told. */
export async function blocksOfIndex(trees: BTrees, { index, pagedIndex = [] }: StoredIndex): Promise<Ref[]> {
  const paged: Ref[][] = [];
  for (const { tree } of pagedIndex)
    paged.push((await blocksOfRun(trees, tree).catch(ignoring('damaged'))) ?? []);
  return [...index.map(({ blocks }) => blocks), ...paged].flat();
}
