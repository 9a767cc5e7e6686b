import { FfsError, hasCode } from '@ffs/core';
import { copyImages, decodePoolNote, isPool, labelsOf, type PoolStore } from '@ffs/stores';
import { quote } from '../frame/quote.ts';
import type { Session } from '../frame/session.ts';

const NOTICE = "The pool's members have changed. Mount again to use them, and to see all that others write.";

/**
 * Keeps a mount safe when `pool add` or `pool remove` runs beside it. The mount cannot take on a new member,
 * since none is touched before the user has seen it, but it must leave nothing on one that has gone.
 */
export class MemberWatch {
  /** What to tell the user, once the members differ from those that the mount started with. */
  notice: string | undefined;
  readonly #gone = new Set<string>();
  /** A listing may not show these copies yet. */
  readonly #rescued = new Set<string>();

  readonly #hadKeyImages: Promise<boolean>;

  constructor(private readonly session: Session) {
    this.#hadKeyImages = this.#hasKeyImages();
  }

  /** Goes by the volume's last listing. */
  async check(): Promise<void> {
    const { volume, store, unlocked, note: known, out } = this.session;
    const note = decodePoolNote(await unlocked.readNote().catch(unlessReplaced));
    const own = store.traits.members ?? [store.address];
    const noted = note && note.revision > (known?.revision ?? 0) ? note.members : [];
    const kept = own.filter((member) => noted.some(({ address }) => address === member));
    // With no member in common this store is a copy, which carries the note of another.
    if (kept.length > 0 && (kept.length < own.length || kept.length < noted.length)) {
      if (!this.notice) out.warn(NOTICE);
      this.notice = NOTICE;
      for (const member of own) if (!kept.includes(member)) this.#gone.add(member);
    }
    if (this.#gone.size > 0 && isPool(store) && !volume.readOnly) await this.#leave(store);
  }

  /** After the last commit: either `pool remove` lists that commit, or this listing shows its note. */
  async checkAfresh(): Promise<void> {
    const { volume, store } = this.session;
    try {
      await volume.refresh();
      await this.check();
    } catch (error) {
      // The commit is stored, so a listing that fails matters only where a member may have left.
      if (isPool(store) || hasCode(error, 'no-volume')) throw error;
    }
    if ((await this.#hadKeyImages) && !(await this.#hasKeyImages())) {
      throw new FfsError(
        'no-volume',
        `The volume has left ${quote(store.address)}, where this mount wrote its last changes. ` +
          'If "ffs pool remove" moved it, "ffs copy MEMBER POOL" brings them along.',
      );
    }
  }

  async #hasKeyImages(): Promise<boolean> {
    const { volume } = this.session;
    return volume.format === 'native' && (await volume.images()).some(({ role }) => role === 'key');
  }

  /** Copies what is only on members that have gone. An upload may have been under way, so this is repeated. */
  async #leave(pool: PoolStore): Promise<void> {
    for (const member of this.#gone) pool.retire(member);
    const images = (await this.session.volume.images()).filter(
      ({ role }) => role !== 'other' && role !== 'note',
    );
    const safe = labelsOf(images.filter(({ member = '' }) => !this.#gone.has(member)));
    const stranded = images.filter(({ label }) => !safe.has(label) && !this.#rescued.has(label));
    for (const label of (await copyImages(pool, pool, stranded)).copied) this.#rescued.add(label);
  }
}

/** A note that is being replaced may be gone by the time that it is fetched. The next listing has the new one. */
function unlessReplaced(error: unknown): undefined {
  if (!hasCode(error, 'image-missing', 'damaged')) throw error;
}
