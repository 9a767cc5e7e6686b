import { partitionPoint } from '../collections.ts';

// A table says which page of a run lists a block. Each entry is the first four bytes of the block's hash and
// a page number of two. It is sorted, so any start of it is a fair sample of the run.
export const ENTRY_BYTES = 6;
export const ENTRIES_PER_BLOCK = 4096;
export const TABLE_BLOCK_BYTES = ENTRY_BYTES * ENTRIES_PER_BLOCK;
const PAGE_NUMBERS = 2 ** 16;

export function fingerprintOf(bytes: Uint8Array, at = 0): number {
  return ((bytes[at] << 24) | (bytes[at + 1] << 16) | (bytes[at + 2] << 8) | bytes[at + 3]) >>> 0;
}

const pageAt = (block: Uint8Array, at: number) => (block[at + 4] << 8) | block[at + 5];

/** The pages that may list a block, by the first blocks of a table. */
export function pagesWith(table: Uint8Array[], fingerprint: number): number[] {
  const pages: number[] = [];
  const first = Math.max(partitionPoint(table.length, (i) => fingerprintOf(table[i]) < fingerprint) - 1, 0);
  for (let i = first; i < table.length; i++) {
    const block = table[i];
    const isBefore = (entry: number) => fingerprintOf(block, entry * ENTRY_BYTES) < fingerprint;
    let at = partitionPoint(Math.floor(block.length / ENTRY_BYTES), isBefore) * ENTRY_BYTES;
    for (; at < block.length; at += ENTRY_BYTES) {
      if (fingerprintOf(block, at) !== fingerprint) return pages;
      pages.push(pageAt(block, at));
    }
  }
  return pages;
}

/** Gathers a table's entries in any order. */
export class TableBuilder {
  count = 0;
  #entries = new Float64Array(ENTRIES_PER_BLOCK);

  add(fingerprint: number, page: number): void {
    if (this.count === this.#entries.length) {
      const grown = new Float64Array(this.count * 2);
      grown.set(this.#entries);
      this.#entries = grown;
    }
    this.#entries[this.count++] = fingerprint * PAGE_NUMBERS + page;
  }

  /** Takes the entries of another table's block, for those of its pages that have a new number. */
  addBlock(block: Uint8Array, numbers: (number | undefined)[]): void {
    for (let at = 0; at < block.length; at += ENTRY_BYTES) {
      const page = numbers[pageAt(block, at)];
      if (page !== undefined) this.add(fingerprintOf(block, at), page);
    }
  }

  *blocks(): Generator<Uint8Array> {
    const sorted = this.#entries.subarray(0, this.count).sort();
    for (let first = 0; first < sorted.length; first += ENTRIES_PER_BLOCK) {
      const entries = sorted.subarray(first, first + ENTRIES_PER_BLOCK);
      const view = new DataView(new ArrayBuffer(entries.length * ENTRY_BYTES));
      for (let i = 0; i < entries.length; i++) {
        view.setUint32(i * ENTRY_BYTES, Math.floor(entries[i] / PAGE_NUMBERS));
        view.setUint16(i * ENTRY_BYTES + 4, entries[i] % PAGE_NUMBERS);
      }
      yield new Uint8Array(view.buffer);
    }
  }
}
