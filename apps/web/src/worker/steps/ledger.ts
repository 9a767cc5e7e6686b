import { hasCode, type Volume } from '@ffs/core';
import { describeError } from '../../errors.ts';
import { formatCount } from '../../format.ts';
import type { Label } from '../../steps/labels.ts';
import type { Step, StepsState } from '../../steps/types.ts';
import type { Journals, StepJournal } from './journal.ts';
import { type Note, Notes } from './notes.ts';
import { Retries } from './retries.ts';

/** Older steps that have ended are forgotten, and can no longer be undone. */
const MOST_ENDED = 50;
const INTERRUPTED = 'The tab was closed or locked meanwhile, so it may not be done, or only in part.';
export const NOTHING_TO_DO: Step['can'] = { cancel: false, undo: false, retry: false };

const ignore = () => {};

/** The list of steps, and their way from the open volume to the browser's storage and on to the store. */
export class Ledger {
  readonly retries = new Retries(() => this.publish());
  steps: Step[] = [];
  listener: (state: StepsState) => void = ignore;
  onStored: () => void = ignore;
  readonly #volume: Volume;
  readonly #journals: Journals | undefined;
  readonly #notes: Notes | undefined;
  readonly #adopted = new Set<StepJournal>();
  #revision = 0;
  #isDiscarded = false;
  /** The commit under way, and the one that will take whatever changes meanwhile. */
  #commit: Promise<void> = Promise.resolve();
  #nextCommit: Promise<void> | undefined;

  constructor(volume: Volume, journals: Journals | undefined) {
    this.#volume = volume;
    this.#journals = journals;
    this.#notes = journals && volume.format === 'native' ? new Notes(journals, volume) : undefined;
  }

  publish(filesChanged = false): void {
    if (filesChanged) this.#revision++;
    const { message, next } = this.retries.problem ? describeError(this.retries.problem) : {};
    const isFull = hasCode(this.retries.problem, 'full');
    this.listener({ steps: this.steps, problem: message, isFull, next, revision: this.#revision });
  }

  begin(id: string, label: Label, rest: Partial<Step> = {}): Step {
    const step: Step = {
      id,
      label,
      state: 'pending',
      phase: 'working',
      kept: false,
      can: NOTHING_TO_DO,
      ...rest,
    };
    const forgotten = new Set(this.steps.filter(({ state }) => state !== 'pending').slice(0, -MOST_ENDED));
    this.steps = [...this.steps.filter((other) => !forgotten.has(other)), step];
    this.#note().catch(ignore);
    this.publish();
    return step;
  }

  update(step: Step, change: Partial<Step>, filesChanged = false): void {
    Object.assign(step, change);
    this.publish(filesChanged);
  }

  async end(step: Step, outcome: Partial<Step> & Pick<Step, 'state'>): Promise<void> {
    Object.assign(step, { progress: undefined, can: NOTHING_TO_DO }, outcome);
    await this.#note().catch(ignore);
    this.publish(true);
  }

  async #note(): Promise<void> {
    await this.#notes?.write(() => {
      const pending = this.steps.filter(({ state, recovered }) => state === 'pending' && !recovered);
      if (this.#isDiscarded || (pending.length === 0 && !this.#volume.activity().dirty)) return undefined;
      return pending.map(({ id, label, phase, kept, remark, error }) => ({
        id,
        label,
        phase,
        kept,
        remark,
        error,
      }));
    });
  }

  /** Puts every change so far in the browser's storage, where there is any. `step` is one that is now whole. */
  async keep(step?: Step): Promise<void> {
    if (!this.#notes) return;
    const phase = step?.phase;
    try {
      await this.#note();
      await this.#volume.sync();
      if (!step || step.phase !== phase) return;
      step.kept = true;
      await this.#note();
    } catch {
      // The storage may have been cleared, with what it had taken before.
      for (const other of this.steps) if (other.state === 'pending') other.kept = false;
    }
    this.publish();
  }

  /** Resolves once the store has every change made so far, however long that takes. */
  store(): Promise<void> {
    this.#nextCommit ??= this.#commit.then(async () => {
      this.#commit = this.#nextCommit ?? this.#commit;
      this.#nextCommit = undefined;
      await this.retries.persist(() =>
        this.#notingLosses(() => this.#volume.commit({ message: 'Changed in the browser' })),
      );
      this.#note().catch(ignore);
      this.onStored();
    });
    return this.#nextCommit;
  }

  /** Runs a call that commits. If that finds files whose data is gone, the pending steps say so. */
  async #notingLosses(commit: () => Promise<void>): Promise<void> {
    const lostFiles = () => this.#volume.activity().lostFiles ?? [];
    const known = lostFiles();
    await commit().catch((error) => {
      if (error.reason !== 'writes-lost') throw error;
    });
    const lost = lostFiles().filter((path) => !known.includes(path));
    if (lost.length === 0) return;
    const error = `${formatCount(lost.length, 'file')} cannot be read, since another device has freed the data: ${lost[0]}`;
    for (const step of this.steps) if (step.state === 'pending') step.error ??= error;
  }

  /** Stores what closed tabs have left. */
  async recover(): Promise<void> {
    await this.#notes?.adopt((journal, notes) => void this.#recover(journal, notes));
  }

  async #recover(journal: StepJournal, notes: Note[]): Promise<void> {
    this.#adopted.add(journal);
    const steps = notes.map((note) =>
      this.begin(note.id, note.label, { recovered: true, kept: true, phase: 'storing' }),
    );
    try {
      await this.retries.persist(
        () => this.#notingLosses(() => this.#volume.recover(journal)),
        (error) => hasCode(error, 'damaged'),
      );
      for (const [index, { kept, phase, remark, error }] of notes.entries()) {
        const state = phase === 'cancelling' ? 'cancelled' : 'stored';
        await this.end(
          steps[index],
          kept
            ? { state, remark, error: error ?? steps[index].error }
            : { state: 'failed', error: INTERRUPTED },
        );
      }
      await journal.remove();
      this.#adopted.delete(journal);
      this.publish(true);
      this.onStored();
    } catch (error) {
      for (const step of steps.filter(({ state }) => state === 'pending'))
        await this.end(step, { state: 'failed', error: (error as Error).message });
    }
  }

  /** Empties the browser's storage of all that waits. The volume must be locked next. */
  async discard(): Promise<void> {
    this.#isDiscarded = true;
    await this.#note();
    for (const journal of [...this.#adopted, this.#journals?.own]) await journal?.remove();
  }
}
