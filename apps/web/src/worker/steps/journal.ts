import { FfsError, type Journal } from '@ffs/core';
import { type IDBPDatabase, openDB } from 'idb';
import type { Destination } from './destination.ts';

const DATABASE = 'ffs-pending';
const TABLE = 'journals';
/** A read fetches whole pieces. */
const PIECE_BYTES = 1 << 20;

/** Keys are `[journal, 'cover']`, `[journal, 'record']` and `[journal, 'segment', name, offset]`. */
type Key = (string | number)[];

/** Arrays sort after strings and numbers. */
const below = (...prefix: string[]) => IDBKeyRange.bound(prefix, [...prefix, []]);

/** Says whose journal it is, and what the changes in it are. */
export interface Cover {
  volumeId: string;
  /** The store, or the members of its pool. A cover without it suits any store. */
  stores?: string[];
  sealed: string;
}

export interface StepJournal extends Journal {
  cover(): Promise<Cover | undefined>;
  setCover(cover: Cover): Promise<void>;
  /** Drops the cover and the record. The volume drops its segments itself. */
  clear(): Promise<void>;
  remove(): Promise<void>;
}

/** This tab's journal, and the way to those of tabs that have gone. */
export interface Journals {
  own: StepJournal;
  destination?: Destination;
  covers(): Promise<Cover[]>;
  /** Offers each journal that no tab holds. One for which `wants` resolves with true stays this tab's. */
  adopt(wants: (journal: StepJournal) => Promise<boolean>): Promise<void>;
}

class BrowserJournal implements StepJournal {
  /** The way to a folder store is `ffs serve`, which may stop at any time. */
  readonly takesEverything = true;
  readonly #database: IDBPDatabase;
  readonly #id: string;

  constructor(database: IDBPDatabase, id: string) {
    this.#database = database;
    this.#id = id;
  }

  async #put(entries: [Key, Uint8Array | Cover][], durability: IDBTransactionDurability): Promise<void> {
    try {
      const { store, done } = this.#database.transaction(TABLE, 'readwrite', { durability });
      await Promise.all([...entries.map(([key, value]) => store.put(value, key)), done]);
    } catch (cause) {
      throw new FfsError('full', 'This browser has no room left for changes that wait for the store.', {
        cause,
      });
    }
  }

  async write(segment: string, offset: number, pieces: Uint8Array[]): Promise<void> {
    const entries: [Key, Uint8Array][] = [];
    let at = offset;
    let filled = 0;
    const end = pieces.reduce((sum, piece) => sum + piece.length, offset);
    let bytes = new Uint8Array();
    for (let piece of pieces) {
      while (piece.length > 0) {
        if (filled === bytes.length) {
          [bytes, filled] = [new Uint8Array(Math.min(PIECE_BYTES, end - at)), 0];
          entries.push([[this.#id, 'segment', segment, at], bytes]);
        }
        const part = piece.subarray(0, bytes.length - filled);
        bytes.set(part, filled);
        filled += part.length;
        at += part.length;
        piece = piece.subarray(part.length);
      }
    }
    await this.#put(entries, 'relaxed');
  }

  async read(segment: string, offset: number, length: number): Promise<Uint8Array> {
    const keyAt = (at: number): Key => [this.#id, 'segment', segment, at];
    const range = IDBKeyRange.bound(keyAt(offset - PIECE_BYTES), keyAt(offset + length), true, true);
    const { store } = this.#database.transaction(TABLE);
    const [keys, pieces] = await Promise.all([store.getAllKeys(range), store.getAll(range)]);
    const bytes = new Uint8Array(length);
    let filled = 0;
    for (const [index, key] of keys.entries()) {
      const skip = offset + filled - Number((key as Key)[3]);
      if (skip < 0) break;
      const part: Uint8Array = pieces[index].subarray(skip, skip + length - filled);
      bytes.set(part, filled);
      filled += part.length;
    }
    return bytes.subarray(0, filled);
  }

  save(record: Uint8Array): Promise<void> {
    return this.#put([[[this.#id, 'record'], record.slice()]], 'strict');
  }

  async load() {
    const keys = (await this.#database.getAllKeys(TABLE, below(this.#id, 'segment'))) as Key[];
    const segments = [...new Set(keys.map(([, , segment]) => String(segment)))];
    return { record: await this.#database.get(TABLE, [this.#id, 'record']), segments };
  }

  drop(segment: string): Promise<void> {
    return this.#database.delete(TABLE, below(this.#id, 'segment', segment));
  }

  cover(): Promise<Cover | undefined> {
    return this.#database.get(TABLE, [this.#id, 'cover']);
  }

  setCover(cover: Cover): Promise<void> {
    return this.#put([[[this.#id, 'cover'], cover]], 'relaxed');
  }

  clear(): Promise<void> {
    return this.#database.delete(TABLE, IDBKeyRange.bound([this.#id, 'cover'], [this.#id, 'record']));
  }

  remove(): Promise<void> {
    return this.#database.delete(TABLE, below(this.#id));
  }
}

/** Takes a journal's lock if it is free, and holds it for the life of the worker if `wants` says so. */
function claim(id: string, wants: () => Promise<boolean>): Promise<void> {
  return new Promise((resolve, reject) => {
    const hold = async (lock: Lock | null) => {
      if (!lock || !(await wants())) return;
      resolve();
      await new Promise(() => {});
    };
    navigator.locks.request(`${DATABASE} ${id}`, { ifAvailable: true }, hold).then(() => resolve(), reject);
  });
}

/** Undefined where the browser gives this page no storage. */
export async function openJournals(): Promise<Journals | undefined> {
  const ownId = crypto.randomUUID();
  let database: IDBPDatabase;
  try {
    database = await openDB(DATABASE, 1, { upgrade: (created) => void created.createObjectStore(TABLE) });
    await claim(ownId, async () => true);
  } catch {
    return undefined;
  }
  const ids = async () => new Set(((await database.getAllKeys(TABLE)) as Key[]).map(([id]) => String(id)));
  return {
    own: new BrowserJournal(database, ownId),
    async covers() {
      const covers = await Promise.all(
        [...(await ids())].map((id) => new BrowserJournal(database, id).cover()),
      );
      return covers.filter((cover) => cover !== undefined);
    },
    async adopt(wants) {
      for (const id of await ids()) {
        await claim(id, () => wants(new BrowserJournal(database, id)));
      }
    },
  };
}
