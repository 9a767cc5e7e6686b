import type { Journal } from '../api/local.ts';
import type { Platform } from '../api/platform.ts';
import { BLOCK_BYTES, type Ref } from '../blocks/ref.ts';
import { concat, equalBytes, toHex, viewOf } from '../bytes.ts';
import { addTo, sumOf } from '../collections.ts';
import { deriveKey, mask } from '../crypto/sealing.ts';
import { ignoring } from '../errors.ts';
import type { Spool } from '../segments/spool.ts';
import type { Environment } from './environment.ts';

// A write that reuses a stored block has no bytes of its own in the journal. If another device removes the block's
// last file and rekeys or collects, the block is gone. So the journal holds a spare until the write is committed.

/** No segment's name is this long. */
const NAME_DIGITS = 40;
const TAG_BYTES = 16;
const HEADER_BYTES = TAG_BYTES + 4;

/** Each key masks only the one plaintext that has this hash. */
const keyOf = (journalKey: Uint8Array, hash: Uint8Array) => deriveKey(journalKey, 'spare', hash);
const tagOf = (key: Uint8Array) => deriveKey(key, 'spare tag').subarray(0, TAG_BYTES);

/** Keeps the spares in one file of the journal for each commit. */
export class Spares {
  /** Those of a dead process's journal that is being published. */
  borrowed: SpareSource | undefined;
  readonly #platform: Platform;
  readonly #journalKey: Uint8Array;
  readonly #spool: Spool;
  readonly #mostBytes: number;
  /** The length of each file, by its number. */
  readonly #files = new Map<number, number>();
  #current = 0;
  #hashes = new Set<string>();

  constructor(
    { platform, keyring }: Pick<Environment, 'platform' | 'keyring'>,
    spool: Spool,
    mostBytes: number,
  ) {
    this.#platform = platform;
    this.#journalKey = keyring.key('journal');
    this.#spool = spool;
    this.#mostBytes = mostBytes;
  }

  /** False if the journal has no room for it. `plain` may be reused once this resolves. */
  async keep(hash: Uint8Array, plain: Uint8Array): Promise<boolean> {
    let isKept = !this.#spool.journal;
    const write = async (journal: Journal) => {
      const [number, hashes] = [this.#current, this.#hashes];
      if (!hashes.has(toHex(hash))) {
        if (this.#spool.bytes + sumOf(this.#files.values(), (bytes) => bytes) > this.#mostBytes) return;
        const key = keyOf(this.#journalKey, hash);
        const header = concat([tagOf(key), new Uint8Array(4)]);
        viewOf(header).setUint32(TAG_BYTES, plain.length);
        const offset = this.#files.get(number) ?? 0;
        this.#files.set(number, offset);
        await journal.write(nameOf(number), offset, [header, await mask(this.#platform, key, 0, plain)]);
        this.#files.set(number, offset + HEADER_BYTES + plain.length);
        hashes.add(toHex(hash));
      }
      isKept = true;
    };
    await this.#spool.withJournal(write).catch(ignoring('full'));
    return isKept;
  }

  /** Takes over those among the files of a dead process's journal, until the next commit. */
  inherit(from: Journal, names: string[]): Promise<void> {
    return this.#spool.withJournal(async (journal) => {
      for (const name of names.filter(({ length }) => length === NAME_DIGITS)) {
        this.cut();
        const number = this.cut();
        this.#files.set(number, 0);
        await journal.link?.(from, name, nameOf(number));
      }
    });
  }

  async source(): Promise<SpareSource> {
    const { journal } = this.#spool;
    const names = [...this.#files.keys()].map(nameOf);
    const own = journal && (await sparesIn(this.#platform, journal, names, this.#journalKey));
    return async (ref) => (await own?.(ref)) ?? this.borrowed?.(ref);
  }

  /** Ends the file of a commit, and gives its number. */
  cut(): number {
    this.#hashes = new Set();
    return this.#current++;
  }

  /** Drops the files up to that of a commit which is stored. */
  release(last: number): Promise<void> {
    return this.#spool.withJournal(async (journal) => {
      for (const number of this.#files.keys()) {
        if (number > last) continue;
        await journal.drop(nameOf(number));
        this.#files.delete(number);
      }
    });
  }
}

const nameOf = (number: number) => number.toString(16).padStart(NAME_DIGITS, '0');

/** Gives the plaintext of a block, if there is a spare of it. */
export type SpareSource = (ref: Ref) => Promise<Uint8Array | undefined>;

/** Reads the spares among the files of a dead process's journal. */
export async function sparesIn(
  platform: Platform,
  journal: Journal,
  names: string[],
  journalKey: Uint8Array,
): Promise<SpareSource> {
  const places = new Map<string, { name: string; offset: number }[]>();
  for (const name of names.filter(({ length }) => length === NAME_DIGITS)) {
    for (let offset = 0; ; ) {
      const header = await journal.read(name, offset, HEADER_BYTES);
      const length = header.length === HEADER_BYTES ? viewOf(header).getUint32(TAG_BYTES) : 0;
      if (length === 0 || length > BLOCK_BYTES) break;
      addTo(places, toHex(header.subarray(0, TAG_BYTES)), { name, offset: offset + HEADER_BYTES });
      offset += HEADER_BYTES + length;
    }
  }
  return async ({ hash, size }) => {
    const key = keyOf(journalKey, hash);
    for (const { name, offset } of places.get(toHex(tagOf(key))) ?? []) {
      const plain = await mask(platform, key, 0, await journal.read(name, offset, size));
      if (equalBytes(await platform.sha256(plain), hash)) return plain;
    }
    return undefined;
  };
}
