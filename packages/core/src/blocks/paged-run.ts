import { ignore } from '../async.ts';
import { type Dot, dotCodec } from '../dot.ts';
import { encode, tuple, uint } from '../encoding/codec.ts';
import { ignoring } from '../errors.ts';
import type { Blocks } from './blocks.ts';
import { type BTrees, type Changes, childOf } from './btree.ts';
import { fingerprintOf, TableBuilder } from './fingerprints.ts';
import { RECORD_BYTES, recordsIn, refIn, sortedList } from './index-records.ts';
import { addressOf, type Ref, refCodec } from './ref.ts';

const PAGE_RECORDS = 1024;
/** Smaller pages are joined, which also keeps a run's pages few enough to be numbered in two bytes. */
const SMALL_PAGE_BYTES = (PAGE_RECORDS / 4) * RECORD_BYTES;
const BLOCKS_AHEAD = 32;

/**
 * References to data blocks, in pages that each list blocks which were written together, and a table of
 * their fingerprints. A tree lists the blocks of both.
 */
export interface PagedRun {
  dot: Dot;
  /** How many entries its table has. */
  count: number;
  tree: Ref;
}

export const pagedRunCodec = tuple<PagedRun>({ dot: dotCodec, count: uint, tree: refCodec });
export const pagedRunKey = (run: PagedRun) => addressOf(run.tree);

const PARTS = { page: 'p', table: 't' };
type Part = keyof typeof PARTS;

export const partKey = (part: Part, number: number) => PARTS[part] + number.toString(16).padStart(4, '0');

export async function partsOf(trees: BTrees, run: PagedRun, part: Part, end = Infinity): Promise<Ref[]> {
  const refs: Ref[] = [];
  for await (const item of trees.withPrefix(run.tree, PARTS[part]))
    if (refs.push(childOf(item)) >= end) break;
  return refs;
}

/** Every block that a run is made of. */
export async function blocksOfRun(trees: BTrees, root: Ref): Promise<Ref[]> {
  const { height, items } = await trees.node(root);
  const refs = [root];
  for (const child of items.map(childOf))
    refs.push(...(height > 0 ? await blocksOfRun(trees, child) : [child]));
  return refs;
}

/** Each block with its plaintext, or without it if it is damaged. */
export async function* readEach(blocks: Blocks, refs: Ref[]): AsyncGenerator<[Ref, Uint8Array | undefined]> {
  for (const [i, ref] of refs.entries()) {
    if (i % BLOCKS_AHEAD === 0) await blocks.reader.prefetch(refs.slice(i, i + BLOCKS_AHEAD)).catch(ignore);
    yield [ref, await blocks.read(ref).catch(ignoring('damaged'))];
  }
}

class RunWriter {
  readonly #trees: BTrees;
  readonly #pages: Ref[] = [];
  readonly table = new TableBuilder();

  constructor(trees: BTrees) {
    this.#trees = trees;
  }

  /** Gives the page's number. */
  addPage(page: Ref, records: Uint8Array[] = []): number {
    for (const record of records) this.table.add(fingerprintOf(record), this.#pages.length);
    return this.#pages.push(page) - 1;
  }

  /** Writes pages of even size. */
  async writePages(records: Uint8Array[]): Promise<void> {
    const perPage = Math.ceil(records.length / Math.ceil(records.length / PAGE_RECORDS));
    for (let at = 0; at < records.length; at += perPage) {
      const page = records.slice(at, at + perPage);
      this.addPage(await this.#trees.blocks.write('metadata', sortedList(page)), page);
    }
  }

  /** No run if it has no entries. */
  async finish(dot: Dot): Promise<PagedRun[]> {
    const { count } = this.table;
    if (count === 0) return [];
    const items: Changes = new Map(
      this.#pages.map((page, i) => [partKey('page', i), encode(refCodec, page)]),
    );
    let number = 0;
    for (const block of this.table.blocks()) {
      const ref = await this.#trees.blocks.write('metadata', block);
      items.set(partKey('table', number++), encode(refCodec, ref));
    }
    return [{ dot, count, tree: (await this.#trees.apply(undefined, items)) as Ref }];
  }
}

/** `records` are in the order in which their blocks were written. */
export async function writeRun(trees: BTrees, records: Uint8Array[], dot: Dot): Promise<PagedRun[]> {
  const writer = new RunWriter(trees);
  await writer.writePages(records);
  return writer.finish(dot);
}

/** One run with the pages of all these, which are neither read nor written. What is damaged is left out. */
export async function mergeRuns(trees: BTrees, runs: PagedRun[], dot: Dot): Promise<PagedRun[]> {
  const writer = new RunWriter(trees);
  // Two writers that merged the same runs at once have left two runs with the same pages.
  const taken = new Set<string>();
  for (const run of runs) {
    const parts = Promise.all([partsOf(trees, run, 'page'), partsOf(trees, run, 'table')]);
    const [pages, table] = (await parts.catch(ignoring('damaged'))) ?? [[], []];
    const numbers = pages.map((page) => (taken.has(addressOf(page)) ? undefined : writer.addPage(page)));
    for (const page of pages) taken.add(addressOf(page));
    for await (const [, block] of readEach(trees.blocks, table))
      if (block) writer.table.addBlock(block, numbers);
  }
  return writer.finish(dot);
}

export interface Sieve {
  /** Whether a data block stays in the index. */
  keeps(ref: Ref): boolean;
  /** Whether a block of the index itself is about to be given up. */
  isLost?(ref: Ref): boolean;
  /** Waits until more may be written. */
  room(): Promise<void>;
}

/** What is left of a run. Nothing is written until it is wanted, since it may be far larger than memory. */
export interface Sifted<T> {
  /** The stored blocks of the index that the result will go on using. */
  staying: Ref[];
  write(dot: Dot): Promise<T>;
}

/** A run that loses nothing and is whole stays as it is. Otherwise only the pages that lose nothing do. */
export async function siftRun(trees: BTrees, run: PagedRun, sieve: Sieve): Promise<Sifted<PagedRun[]>> {
  const { keeps, isLost = () => false } = sieve;
  const own = await blocksOfRun(trees, run.tree).catch(ignoring('damaged'));
  if (!own) return { staying: [], write: async () => [] };
  const pages = await partsOf(trees, run, 'page');
  const staying = new Set<Ref>();
  const left: Ref[] = [];
  let count = 0;
  let isWhole = !own.some(isLost);
  for await (const [page, list] of readEach(trees.blocks, pages)) {
    const kept = recordsIn(list).filter((record) => keeps(refIn(record))).length;
    count += kept;
    if (kept > 0) left.push(page);
    if (kept * RECORD_BYTES !== page.size) isWhole = false;
    else if (page.size >= SMALL_PAGE_BYTES && !isLost(page)) staying.add(page);
  }
  if (isWhole && count === run.count && pages.length - staying.size <= 1)
    return { staying: own, write: async () => [run] };

  const write = async (dot: Dot) => {
    const writer = new RunWriter(trees);
    const loose: Uint8Array[] = [];
    for await (const [page, list] of readEach(trees.blocks, left)) {
      if (list && staying.has(page)) writer.addPage(page, recordsIn(list));
      else loose.push(...recordsIn(list).filter((record) => keeps(refIn(record))));
      if (loose.length >= PAGE_RECORDS) await writer.writePages(loose.splice(0, PAGE_RECORDS));
      await sieve.room();
    }
    await writer.writePages(loose);
    return writer.finish(dot);
  };
  return { staying: [...staying], write };
}
