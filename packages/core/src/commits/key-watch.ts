import { FfsError } from '../errors.ts';
import { deliversAny } from '../images/lag.ts';
import type { Environment } from './environment.ts';
import { isMarkedRetired } from './mark.ts';

/** Tells whether an open volume's keys still hold, or a rekey has replaced them. */
export class KeyWatch {
  readonly #environment: Environment;
  /** When the newest password seen was set. A volume that is being made has none yet. */
  #passwordSetAt = 0;
  /** The newest image of another volume that has turned out to be no rekey's. */
  #clearedUntil: number;
  #wasReplaced = false;

  constructor(environment: Environment) {
    this.#environment = environment;
    this.#clearedUntil = this.#newestOfOthers();
    this.#slots();
  }

  #slots() {
    const { catalog, keyring } = this.#environment;
    const slots = catalog.own(keyring).filter(({ kind }) => kind === 'slot');
    const setAt = Math.max(...slots.map(({ dot }) => dot.clock));
    // No backup holds a later password, so the earlier slots went in a change of password.
    if (setAt > this.#passwordSetAt) [this.#passwordSetAt, this.#wasReplaced] = [setAt, false];
    return slots;
  }

  #newestOfOthers(): number {
    const { catalog, keyring } = this.#environment;
    const own = new Set(catalog.own(keyring).map(({ label }) => label));
    return catalog
      .all()
      .reduce(
        (newest, { label, image }) => (label && !own.has(label) ? Math.max(newest, image.time) : newest),
        0,
      );
  }

  /**
   * A lagging listing, and this machine's notes of its uploads, can show a whole volume that has been deleted.
   * But a rekey deletes nothing until the new volume's images are listed, so those give it away.
   */
  get mayBeRekeyed(): boolean {
    const { lagMs, store, absentMembers, showsDeletions } = this.#environment.catalog;
    // A part of a pool may lack the commit that began the rekey.
    const isWhole = store.traits.partOfPool === undefined && absentMembers.length === 0;
    const seemsAlive = this.#slots().length > 0 && isWhole;
    if (seemsAlive && lagMs === 0 && showsDeletions) return false;
    const clearedUntil = seemsAlive ? this.#clearedUntil : 0;
    return this.hasHadSlots && this.#newestOfOthers() > clearedUntil;
  }

  /** The recovery key also opens what is left of a volume that a rekey has begun to delete. */
  requirePassword(): void {
    if (!this.#environment.wasUnlocked || this.#slots().length > 0) return;
    if (this.hasHadSlots || this.#newestOfOthers() === 0) return;
    throw new FfsError(
      'no-volume',
      'No password opens this volume, so a rekey may be deleting it, and it takes no changes. If it has been ' +
        'rekeyed, open it with the new password. If its key images were lost, set a password first.',
      { next: 'set-password' },
    );
  }

  /** False for a volume that is being made, or whose recovery key has opened it without any. */
  get hasHadSlots(): boolean {
    return this.#passwordSetAt > 0;
  }

  /** Every member has slots, so those that answer without any have left the pool. */
  get hasLostSlots(): boolean {
    return this.#slots().length === 0 && this.hasHadSlots;
  }

  /** Call when the slots have outlasted the listing of a commit, and no rekey is under way. */
  clear(): void {
    this.#clearedUntil = this.#newestOfOthers();
  }

  async isDeleted(isRekeying: boolean): Promise<boolean> {
    const { catalog } = this.#environment;
    // Only then, since a change of password also leaves a listing with slots that are all gone.
    const mustAskHost = catalog.lagMs > 0 && (isRekeying || this.mayBeRekeyed);
    const hasSlot = async () =>
      mustAskHost ? deliversAny(catalog, this.#slots()) : this.#slots().length > 0;
    if (await hasSlot()) return false;
    await catalog.refreshUntilStable();
    if (await hasSlot()) return false;
    // A disk that is unplugged shows no other volume either, and may come back.
    this.#wasReplaced ||= this.#newestOfOthers() > this.#clearedUntil;
    return true;
  }

  /** Whether these keys were replaced, though a backup may have brought their images back. */
  async isRetired(isRekeying: boolean): Promise<boolean> {
    const { local, keyring, isSuperseded } = this.#environment;
    if (this.#wasReplaced) return true;
    // A rekey that is still at work takes in what is committed, and uses the old volume itself.
    return !isRekeying && ((await isMarkedRetired(local, keyring.volumeId)) || !!(await isSuperseded?.()));
  }
}
