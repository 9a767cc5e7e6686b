import type { OfflineCopy, PinnedPath } from '@ffs/core';
import type { SessionOptions } from '../session/options.ts';
import type { Session } from '../session/session.ts';
import { shared } from '../session/shared.ts';
import type { Contact } from './contact.ts';
import { factsOf } from './facts.ts';

/** An idle session does not write its copy's record at every poll. */
const CONTACT_STEP_MS = 10 * 60_000;

/** Keeps a session's offline copy current, and brings the session up to a store that has come back. */
export class CopyTender {
  readonly #session: Session;
  readonly #copy: OfflineCopy;
  readonly #contact: Contact;
  #notedContact = -Infinity;

  constructor(session: Session, copy: OfflineCopy, contact: Contact) {
    this.#session = session;
    this.#copy = copy;
    this.#contact = contact;
  }

  readonly #saveFolders = shared(() => {
    const { lastContact = this.#notedContact, away } = this.#contact;
    if (away || lastContact - this.#notedContact > CONTACT_STEP_MS) this.#notedContact = lastContact;
    return this.#copy.update(factsOf(this.#session, this.#notedContact));
  });

  readonly #saveContents = shared(async () => {
    // Pruning comes first, since it may make the room that a pin lacks.
    if (this.#copy.isUntidy && (await this.#isAlone())) await this.#copy.prune();
    await this.#copy.fetchPinned();
  });

  /** Call after each commit and each poll. */
  async tend(): Promise<void> {
    const failure = await this.#saveFolders().catch((error) => error);
    await this.#saveContents();
    if (failure) throw failure;
  }

  /** What the next start needs, with the exact time of the last contact. */
  async finish(): Promise<void> {
    this.#notedContact = -Infinity;
    await this.#saveFolders();
    await this.#copy.fetchPinned();
    this.#requireUnhalted();
  }

  /** The copy does not follow a halted volume. */
  #requireUnhalted(): void {
    const { halt } = this.#session.volume;
    if (halt) throw halt;
  }

  /** Resolves once all of it can be read without the store. It stays pinned if that fails. */
  async pin(path: string): Promise<PinnedPath | undefined> {
    await this.#copy.pin(path);
    for (;;) {
      await this.#saveFolders();
      await this.#copy.fetchPinned(path);
      this.#requireUnhalted();
      const pin = (await this.#copy.pins()).find((pin) => pin.path === path);
      // More may have come to the path during the download.
      if (pin && !pin.complete) continue;
      // What was just written to the path may be only in memory.
      const { volume } = this.#session;
      if (!volume.readOnly && volume.activity().dirty) await volume.sync();
      return pin;
    }
  }

  /** Merges what others did meanwhile, and publishes the journals that had to wait for the store. */
  async catchUp({ onRecoveryFailure }: SessionOptions = {}): Promise<void> {
    await this.#session.volume.refresh();
    await this.#session.publishLeftJournals().catch(onRecoveryFailure);
  }

  /** Another mount or a left journal may build on blocks that this session no longer needs. */
  async #isAlone(): Promise<boolean> {
    const { found, volume } = this.#session;
    for (const id of [volume.id, ...(volume.formerIds ?? [])]) {
      const others = await found.device.journals?.pending(id, found.addresses);
      if (!others) continue;
      if (others.abandonedJournals || others.busyJournals) return false;
      if (others.mounts.length > (id === volume.id ? 1 : 0)) return false;
    }
    return true;
  }
}
