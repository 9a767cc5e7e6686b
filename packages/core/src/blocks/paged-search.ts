import { LRUCache } from 'lru-cache';
import { ignore } from '../async.ts';
import { EMPTY, KIB } from '../bytes.ts';
import { decode } from '../encoding/codec.ts';
import type { BTrees } from './btree.ts';
import {
  ENTRIES_PER_BLOCK,
  ENTRY_BYTES,
  fingerprintOf,
  pagesWith,
  TABLE_BLOCK_BYTES,
} from './fingerprints.ts';
import { laterBlock, searchList } from './index-records.ts';
import { type PagedRun, pagedRunKey, partKey, partsOf, readEach } from './paged-run.ts';
import { type Ref, refCodec } from './ref.ts';

/** The share of the memory that holds tables. The rest holds pages. */
const TABLE_SHARE = 0.75;
const LARGEST_PAGE = 96 * KIB;
/** What it costs to download anything of a run, since requests are for whole cells. */
const FIRST_REQUEST_BYTES = 128 * KIB;
const TRAIL_PAGES = 8;

/** How many blocks of each run's table fit in `bytes`, when the runs take turns, the newest first. */
function shareOut(runs: PagedRun[], bytes: number, costOfRun = 0): Map<PagedRun, number> {
  const shares = new Map<PagedRun, number>();
  for (let turn = 0, left = runs.toReversed(); left.length > 0; turn++) {
    for (const run of left) {
      bytes -= Math.min(run.count * ENTRY_BYTES - turn * TABLE_BLOCK_BYTES, TABLE_BLOCK_BYTES);
      if (turn === 0) bytes -= costOfRun;
      if (bytes < 0) return shares;
      shares.set(run, turn + 1);
    }
    left = left.filter(({ count }) => count > (turn + 1) * ENTRIES_PER_BLOCK);
  }
  return shares;
}

/**
 * Finds blocks in paged runs with bounded memory. It holds their tables or, if those do not fit, the start of each.
 * Blocks that were written together return together, so a page that one fingerprint leads to serves for the rest.
 */
export class PagedSearch {
  readonly #trees: BTrees;
  readonly #tableBytes: number;
  readonly #tables = new Map<string, Uint8Array[]>();
  readonly #pages: LRUCache<string, Promise<Uint8Array>>;
  /** For runs whose tables are held in part: the pages of the latest finds, and those that follow them. */
  #trail: { key: string; page: number }[] = [];

  constructor(trees: BTrees, memoryBytes: number) {
    this.#trees = trees;
    this.#tableBytes = memoryBytes * TABLE_SHARE;
    const max = Math.floor((memoryBytes - this.#tableBytes) / LARGEST_PAGE);
    this.#pages = new LRUCache({ max: Math.max(max, TRAIL_PAGES + 1) });
  }

  /** Holds as much of the tables as a download of `budget` bytes would bring. */
  async load(runs: PagedRun[], budget: number): Promise<void> {
    const fitting = shareOut(runs, this.#tableBytes);
    for (const run of runs) this.#tables.get(pagedRunKey(run))?.splice(fitting.get(run) ?? 0);
    for (const [run, affordable] of shareOut(runs, budget, FIRST_REQUEST_BYTES)) {
      const table = this.#tables.get(pagedRunKey(run)) ?? [];
      this.#tables.set(pagedRunKey(run), table);
      await this.#extend(table, run, Math.min(affordable, fitting.get(run) ?? 0)).catch(ignore);
    }
  }

  async #extend(table: Uint8Array[], run: PagedRun, length: number): Promise<void> {
    if (table.length >= length) return;
    const refs = (await partsOf(this.#trees, run, 'table', length)).slice(table.length);
    for await (const [, block] of readEach(this.#trees.blocks, refs)) {
      if (!block) return;
      table.push(block);
    }
  }

  unloadOthers(runs: PagedRun[]): void {
    const keys = new Set(runs.map(pagedRunKey));
    for (const key of this.#tables.keys()) if (!keys.has(key)) this.#tables.delete(key);
  }

  async find(runs: PagedRun[], hash: Uint8Array): Promise<Ref | undefined> {
    let latest: Ref | undefined;
    for (const run of runs.toReversed()) {
      const key = pagedRunKey(run);
      const table = this.#tables.get(key) ?? [];
      const pages = pagesWith(table, fingerprintOf(hash));
      const isSample = table.length * ENTRIES_PER_BLOCK < run.count;
      if (isSample) for (const step of this.#trail) if (step.key === key) pages.push(step.page);
      for (const page of pages) {
        const ref = searchList(await this.#page(run, page), hash);
        if (ref && isSample) this.#follow(key, page);
        latest = laterBlock(latest, ref);
      }
    }
    return latest;
  }

  #follow(key: string, page: number): void {
    const others = this.#trail.filter(
      (step) => step.key !== key || (step.page !== page && step.page !== page + 1),
    );
    this.#trail = [{ key, page }, { key, page: page + 1 }, ...others].slice(0, TRAIL_PAGES);
  }

  /** Empty if there is none, or it cannot be read. */
  #page(run: PagedRun, number: number): Promise<Uint8Array> {
    const key = `${pagedRunKey(run)} ${number}`;
    const read = async () => {
      const value = await this.#trees.get(run.tree, partKey('page', number));
      return value ? this.#trees.blocks.read(decode(refCodec, value)) : EMPTY;
    };
    const page = this.#pages.get(key) ?? read().catch(() => EMPTY);
    this.#pages.set(key, page);
    return page;
  }
}
