import { FfsError, hasCode, type Unlocked } from '@ffs/core';
import { decodePoolNote, type HostStore, type PoolNote } from '@ffs/stores/portable';
import type { Device } from '../session/device.ts';
import type { FindOptions } from '../session/options.ts';
import { LiveStore, membersOf, type Place } from './live-store.ts';
import { isCopyOfPool, membersIn, partialViewNotice } from './membership.ts';

/** Stands for the pool's name where its note cannot be read. */
const UNNAMED = 'that its damaged note names';

export async function placeOf(device: Device, host: HostStore): Promise<Place> {
  return { host, wrapped: (await device.wrapStore?.(host)) ?? host };
}

/** Keeps a store on the members that its volume's note names, while the volume is found and while it is open. */
export class PoolFollower {
  readonly store: LiveStore;
  /** The newest note of the pool that the store belongs to. Undefined for a copy, which carries another's. */
  note: PoolNote | undefined;
  /** The highest revision of any note read. */
  revision = 0;
  /** Whether a newer note, which is about other stores, hides this pool's own. */
  isOverlaid = false;
  readonly #device: Device;
  readonly #options: FindOptions;
  readonly #agreed = new Set<string>();
  /** The ids of the note's images when it was last read. */
  #readIds = '';
  #rememberedIds = '';
  #askedAt: PoolNote | undefined;
  /** The pool that the store was last moved to. */
  #followed = '';
  #warnedOf: string | undefined;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(device: Device, place: Place, options: FindOptions) {
    this.store = new LiveStore(place, () => device.platform.now());
    this.#device = device;
    this.#options = options;
  }

  /** For members that the user has named. */
  agreeTo(addresses: string[]): void {
    for (const address of addresses) this.#agreed.add(address);
  }

  /** Starts from what was known when the store last answered. */
  resume(note: PoolNote | undefined, partOfPool: string | undefined): void {
    this.note = note;
    this.revision = note?.revision ?? 0;
    this.store.partOfPool = partOfPool;
  }

  /** Goes by the listing that `unlocked` has. True if the store has moved, and must be listed again. */
  async follow(unlocked: Unlocked, isOpen: boolean): Promise<boolean> {
    await this.#readNote(unlocked, isOpen);
    const hasMoved = this.note !== undefined && (await this.#moveTo(this.note, isOpen));
    if (isOpen || !hasMoved) this.#warnIfPartial();
    if (!hasMoved) await this.#rememberNote();
    return hasMoved;
  }

  afterListing(unlocked: Unlocked): Promise<void> {
    const done = this.#turn.then(async () => {
      const before = membersOf(this.store).join('\n');
      await this.follow(unlocked, true);
      if (membersOf(this.store).join('\n') !== before) this.#options.onPoolChange?.(membersOf(this.store));
      await this.store.rescueUploads();
    });
    this.#turn = done.catch(() => {});
    return done;
  }

  async #readNote(unlocked: Unlocked, isOpen: boolean): Promise<void> {
    const { store } = this;
    const ids = unlocked.noteIds?.() ?? [];
    if (ids.length === 0 || ids.join() === this.#readIds) return;
    let note: PoolNote | undefined;
    try {
      note = decodePoolNote(await unlocked.readNote());
      store.partOfPool = undefined;
    } catch (error) {
      // A new note may say that a member has left, so nothing is stored until it has been read.
      if (isOpen || !hasCode(error, 'damaged')) throw error;
      store.partOfPool = UNNAMED;
    }
    this.revision = Math.max(this.revision, note?.revision ?? 0);
    const own = await this.#hiddenNote(unlocked, note);
    this.isOverlaid = own !== undefined;
    note = own ?? note;
    this.revision = Math.max(this.revision, note?.revision ?? 0);
    // A member that missed a change must not lead back.
    if (note && note.revision >= (this.note?.revision ?? 0)) {
      // A session that has missed every earlier note is in no copy.
      const hasLeft = isOpen && note.formerMembers?.includes(store.address);
      const isMember = this.note || hasLeft || (await membersIn(this.#device, note, store)).length > 0;
      if (isMember) this.note = note;
      else if (!isCopyOfPool(store, note, ids.length)) store.partOfPool = note.name;
    }
    this.#readIds = ids.join();
  }

  /** A copy that was detached, or is a pool itself, has a note of its own. Copying it back brings that in. */
  async #hiddenNote(unlocked: Unlocked, newest: PoolNote | undefined): Promise<PoolNote | undefined> {
    const hasLeft = membersOf(this.store).some((member) => newest?.formerMembers?.includes(member));
    if (hasLeft || this.store.partOfPool === UNNAMED || (newest && (await this.#holds(newest)))) return;
    for (let skipped = 1; ; skipped++) {
      const bytes = await unlocked.readNote(skipped).catch((error) => {
        if (!hasCode(error, 'damaged')) throw error;
      });
      if (!bytes) return;
      const note = decodePoolNote(bytes);
      if (note && (await this.#holds(note))) return note;
    }
  }

  /** It is a safeguard, so a disk that does not take it fails nothing. */
  async #rememberNote(): Promise<void> {
    if (!this.note || this.store.partOfPool !== undefined || this.#readIds === this.#rememberedIds) return;
    this.#rememberedIds = this.#readIds;
    await this.#device.rememberNote?.(this.note, this.#readIds.split(',')).catch(() => {});
  }

  async #moveTo(note: PoolNote, isOpen: boolean): Promise<boolean> {
    const { store } = this;
    const device = this.#device;
    if (this.#followed === JSON.stringify(note)) return false;
    const { members, joined } = await this.#usableMembers(note, isOpen);
    const isWhole = members.length === note.members.length;
    if (!isWhole) store.partOfPool = note.name;
    if (members.length === 0) {
      const message = `The volume has left ${store.address}, for other members of the pool ${note.name}.`;
      throw new FfsError('no-volume', message, { next: 'open-pool' });
    }
    const pool = { ...note, members };
    const isAlone = !isWhole && members.length === 1 && !store.traits.members && (await this.#holds(pool));
    if (isAlone || this.#followed === JSON.stringify(pool)) return false;
    const host = await device.openPool(pool, { current: store.host, isWhole, joined, isOpen });
    if (host) store.moveTo(await placeOf(device, host));
    if (!isOpen) await store.closeEarlier();
    if (isWhole && store.partOfPool !== UNNAMED) store.partOfPool = undefined;
    this.#followed = JSON.stringify(pool);
    return host !== undefined;
  }

  async #holds(pool: PoolNote): Promise<boolean> {
    return (await membersIn(this.#device, pool, this.store)).length > 0;
  }

  /** It asks once for each note. */
  async #usableMembers(note: PoolNote, isOpen: boolean) {
    const trusted = (await this.#device.trustedMembers?.()) ?? [];
    const known = await membersIn(this.#device, note, this.store, [...this.#agreed, ...trusted]);
    const members = note.members.filter((member) => !known.includes(member));
    const mayAsk = members.length > 0 && this.#askedAt?.revision !== note.revision;
    const agrees = mayAsk && (await this.#options.joinPool?.({ pool: note.name, members, isOpen }));
    this.#askedAt = note;
    const joined = agrees ? members.map(({ address }) => address) : [];
    this.agreeTo(joined);
    return { members: agrees ? note.members : known, joined };
  }

  #warnIfPartial(): void {
    const { writable } = this.store.traits;
    // A store that the note does not name may be a published copy, whose readers can do nothing about it.
    const notice = writable || this.note ? partialViewNotice(this.store) : undefined;
    if (notice && notice !== this.#warnedOf) this.#options.onWarning?.(notice, 'open-pool');
    this.#warnedOf = notice;
  }
}
