import type { Volume } from '@ffs/core';
import type { Step } from '../../steps/types.ts';
import { sealing } from '../sealing.ts';
import type { Cover, Journals, StepJournal } from './journal.ts';
import type { Product } from './products.ts';
import { Turns } from './turns.ts';

/** What the next tab must know to tell of a pending step. */
export type Note = Pick<Step, 'id' | 'label' | 'phase' | 'kept' | 'remark' | 'error'> & { product?: Product };

/** Keeps the list of pending steps beside the journal, sealed. */
export class Notes {
  readonly #journals: Journals;
  readonly #volume: Volume;
  readonly #turns = new Turns();

  constructor(journals: Journals, volume: Volume) {
    this.#journals = journals;
    this.#volume = volume;
  }

  /** `current` is asked when it is this write's turn. Undefined means that nothing waits for the store. */
  write(current: () => Note[] | undefined): Promise<void> {
    const { own, destination } = this.#journals;
    return this.#turns.run(async () => {
      const notes = current();
      if (!notes) return own.clear();
      const sealed = await sealing(this.#volume).seal(notes);
      await own.setCover({ volumeId: this.#volume.id, stores: destination?.members(), sealed });
    });
  }

  /** Whether any tab, open or closed, has left changes to this volume here. */
  async hasAny(): Promise<boolean> {
    return (await this.#journals.covers()).some((cover) => this.#isOwn(cover));
  }

  #isOwn({ volumeId }: Cover): boolean {
    return [this.#volume.id, ...(this.#volume.formerIds ?? [])].includes(volumeId);
  }

  /** Takes over the journals that closed tabs left for this volume. */
  adopt(take: (journal: StepJournal, notes: Note[]) => void): Promise<void> {
    return this.#journals.adopt(async (journal) => {
      const cover = await journal.cover();
      // The cover is written before the first record, so nothing in this one waits for the store.
      if (!cover) await journal.remove();
      if (!cover || !this.#isOwn(cover) || this.#journals.destination?.takes(cover) === false) return false;
      const notes = (await sealing(this.#volume).unseal(cover.sealed)) as Note[] | undefined;
      // A rekeyed volume can read its former journals, but not their notes.
      const label = 'Keep the changes from before the rekey';
      take(journal, notes ?? [{ id: crypto.randomUUID(), label, phase: 'storing', kept: true }]);
      return true;
    });
  }
}
