import { FfsError } from '../errors.ts';
import { SECOND } from '../time.ts';
import type { Replica } from './replica.ts';

/** Notices what has happened to an open volume's store behind its back. */
export class Watch {
  readonly #replica: Replica;
  #headVanishedAt: number | undefined;

  constructor(replica: Replica) {
    this.#replica = replica;
  }

  /** While a rekey runs, the volume may be deleted at any moment, and only a full listing shows that. */
  get isOnAlert(): boolean {
    return this.#replica.state.settings.rekeyNonce !== undefined;
  }

  get #lacksHead(): boolean {
    const { catalog, view } = this.#replica;
    return view.heads.some(({ entry }) => !entry.ids.some((id) => catalog.has(id)));
  }

  get #isDeleted(): boolean {
    const { catalog, environment } = this.#replica;
    return (
      (this.isOnAlert || this.#lacksHead) &&
      !catalog.own(environment.keyring).some(({ kind }) => kind === 'slot')
    );
  }

  /** Call after each listing has been merged. Throws if nothing that is written could be opened again. */
  async look(): Promise<void> {
    const { catalog, environment } = this.#replica;
    if (catalog.absentMembers.length > 0) return;
    if (this.#isDeleted) await catalog.refreshUntilStable();
    if (this.#isDeleted) {
      const message =
        'This volume has been rekeyed or deleted. Copy out your latest changes, and open it again.';
      throw new FfsError('no-volume', message);
    }
    // A head vanishes when it is folded, but only until the commit that folded it is listed.
    this.#headVanishedAt = this.#lacksHead ? (this.#headVanishedAt ?? catalog.listedAt) : undefined;
    if (catalog.listedAt - (this.#headVanishedAt ?? Infinity) <= 2 * catalog.lagMs + SECOND) return;
    environment.warn(
      'The store has been rolled back: a commit that this volume builds on is gone. Bring back the missing ' +
        'images, or copy out what can still be read.',
      'check',
    );
  }
}
