import { FfsError, type Store, type Unlocked } from '@ffs/core';
import { decodePoolNote, type PoolNote } from './note.ts';

export interface Found<S extends Store> {
  store: S;
  unlocked: Unlocked;
}

export interface Guide<S extends Store> {
  /** Opens the pool that a note describes, once the user agrees. Undefined stays with `current`. */
  open(note: PoolNote, current: S): Promise<S | undefined>;
  unlock(store: S): Promise<Unlocked>;
}

/** False for a copy, which carries the note of the pool that it was made from and yet stands alone. */
function isPartOf(note: PoolNote, store: Store): boolean {
  const own = store.traits.members ?? [store.address];
  return note.members.some(
    ({ address, source }) => own.includes(address) || own.includes(source?.address ?? address),
  );
}

/**
 * Goes from the store where a volume was found to its whole pool. The pool may hold a newer note than
 * that store, so this repeats. Stores that it leaves behind are closed. If it throws, the first stays open.
 */
export async function followNotes<S extends Store>(start: Found<S>, guide: Guide<S>) {
  let { store, unlocked } = start;
  let followed: PoolNote | undefined;
  const opened: S[] = [];
  try {
    for (;;) {
      const note = decodePoolNote(await unlocked.readNote());
      if (!note || (followed && note.revision <= followed.revision)) break;
      if (!followed && !isPartOf(note, store)) break;
      followed = note;
      const pool = await guide.open(note, store);
      if (!pool) break;
      opened.push(pool);
      store = pool;
      unlocked = await guide.unlock(pool);
      if (unlocked.id !== start.unlocked.id) {
        throw new FfsError(
          'usage',
          `This password opens another volume in a member of ${pool.address}. Use the recovery key.`,
        );
      }
    }
  } catch (error) {
    for (const pool of opened) await pool.close?.();
    throw error;
  }
  for (const left of [start.store, ...opened].slice(0, -1)) await left.close?.();
  return { store, unlocked, note: followed };
}
