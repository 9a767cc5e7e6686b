import { hasCode, type Volume } from '@ffs/core';
import { describeError } from '../../errors.ts';
import type { Label } from '../../steps/labels.ts';
import type { Step, StepsState } from '../../steps/types.ts';
import type { Journals, StepJournal } from './journal.ts';
import { Losses } from './losses.ts';
import { type Note, Notes } from './notes.ts';
import { type Product, removerOf } from './products.ts';
import { Retries } from './retries.ts';

/** Older steps that have ended are forgotten, and can no longer be undone. */
const MOST_ENDED = 50;
const INTERRUPTED = 'The tab was closed or locked meanwhile, so it may not be done, or only in part.';
const UNSEEN_LINK = 'The tab was closed or locked before it showed the link, so the link was revoked.';
export const NOTHING_TO_DO: Step['can'] = { cancel: false, undo: false, retry: false };

const ignore = () => {};

/** The list of steps, and their way from the open volume to the browser's storage and on to the store. */
export class Ledger {
  readonly retries = new Retries(() => this.publish());
  readonly losses = new Losses();
  steps: Step[] = [];
  listener: (state: StepsState) => void = ignore;
  onStored: () => void = ignore;
  readonly #volume: Volume;
  readonly #journals: Journals | undefined;
  readonly #notes: Notes | undefined;
  readonly #adopted = new Set<StepJournal>();
  readonly #products = new WeakMap<Step, Product>();
  #isAnyKept: boolean | undefined;
  #revision = 0;
  #toldLosses: string[] = [];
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
    this.listener({
      steps: this.steps,
      problem: message,
      isFull,
      next,
      isAnyKept: this.#isAnyKept,
      revision: this.#revision,
    });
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
    if (step.state === 'stored') step.error = this.losses.errorOf(step);
    if (step.state === 'stored' && this.losses.isTotal(step))
      Object.assign(step, { state: 'failed', remark: undefined, can: NOTHING_TO_DO });
    await this.#note().catch(ignore);
    this.publish(true);
  }

  async #note(): Promise<void> {
    await this.#notes?.write(() => {
      const pending = this.steps.filter(({ state, recovered }) => state === 'pending' && !recovered);
      if (this.#isDiscarded || (pending.length === 0 && !this.#volume.activity().dirty)) return undefined;
      return pending.map((step) => {
        const { id, label, phase, kept, remark } = step;
        const error = this.losses.errorOf(step);
        return { id, label, phase, kept, remark, error, product: this.#products.get(step) };
      });
    });
    await this.#lookAtStorage();
  }

  async #lookAtStorage(): Promise<void> {
    const isAnyKept = await this.#notes?.hasAny();
    if (isAnyKept === this.#isAnyKept) return;
    this.#isAnyKept = isAnyKept;
    this.publish();
  }

  /** Leaves word of how far a step has come, and of what it makes, in case the tab is closed. */
  async remember(step: Step, product = this.#products.get(step)): Promise<void> {
    if (product) this.#products.set(step, product);
    await this.#note().catch(ignore);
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

  /** Runs a call that commits. If that finds files whose data is gone, the steps that they belong to say so. */
  async #notingLosses(commit: () => Promise<void>): Promise<void> {
    const lostFiles = () => this.#volume.activity().lostFiles ?? [];
    // What an accepted rollback has taken is named only until the next commit.
    const before = lostFiles();
    await commit().catch((error) => {
      if (error.reason !== 'writes-lost') throw error;
    });
    const lost = [...new Set([...before, ...lostFiles()])].filter((path) => !this.#toldLosses.includes(path));
    this.#toldLosses = lostFiles();
    if (lost.length === 0) return;
    const pending = this.steps.filter(({ state }) => state === 'pending');
    await this.losses.add(pending, lost);
  }

  /** Stores what closed tabs have left. */
  async recover(): Promise<void> {
    await this.#notes?.adopt((journal, notes) => void this.#recover(journal, notes));
    await this.#lookAtStorage();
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
      for (const [index, { kept, phase, remark, error, product }] of notes.entries()) {
        if (product) {
          await this.end(steps[index], await this.#settle(product, phase === 'cancelling'));
          continue;
        }
        const state = phase === 'cancelling' ? 'cancelled' : 'stored';
        await this.end(
          steps[index],
          kept ? { state, remark, error } : { state: 'failed', error: INTERRUPTED },
        );
      }
      await journal.remove();
      this.#adopted.delete(journal);
      await this.#lookAtStorage();
      this.publish(true);
      this.onStored();
    } catch (error) {
      for (const step of steps.filter(({ state }) => state === 'pending'))
        await this.end(step, { state: 'failed', error: (error as Error).message });
    }
  }

  /** For a closed tab's link or snapshot, which the store may or may not have taken. */
  async #settle(product: Product, isCancelled: boolean): Promise<Partial<Step> & Pick<Step, 'state'>> {
    const isWanted = !isCancelled && 'snapshot' in product;
    let isThere = false;
    await this.retries.persist(
      async () => {
        await this.#volume.refresh();
        const remove = await removerOf(this.#volume, product);
        isThere ||= remove !== undefined;
        if (!isWanted) await remove?.();
        await this.#volume.commit();
      },
      (error) => hasCode(error, 'damaged'),
    );
    if (isCancelled) return { state: 'cancelled' };
    if (!isThere) return { state: 'failed', error: INTERRUPTED };
    return isWanted ? { state: 'stored' } : { state: 'failed', error: UNSEEN_LINK };
  }

  /** Empties the browser's storage of all that waits. The volume must be locked next. */
  async discard(): Promise<void> {
    this.#isDiscarded = true;
    await this.#note();
    for (const journal of [...this.#adopted, this.#journals?.own]) await journal?.remove();
    await this.#lookAtStorage();
  }
}
