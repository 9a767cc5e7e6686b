import {
  type Deleted,
  FfsError,
  hasCode,
  type ShareOptions,
  type Stat,
  type Upkeep,
  type Volume,
} from '@ffs/core';
import { formatCount } from '../../format.ts';
import { asDone, type Label, verbOf } from '../../steps/labels.ts';
import type { Edit, Step, UploadRequest } from '../../steps/types.ts';
import { partOf } from '../parts.ts';
import { Changes } from './changes.ts';
import { applyEdit } from './edits.ts';
import type { Journals } from './journal.ts';
import { Ledger, NOTHING_TO_DO } from './ledger.ts';
import { type Folder, Places } from './places.ts';
import { type Product, removerOf } from './products.ts';
import { Turns } from './turns.ts';
import { Uploader } from './upload.ts';

const REFRESH_PATIENCE_MS = 3000;
const PROGRESS_MS = 250;
/** How often a long upload shows in listings, and goes to the browser's storage as far as it has come. */
const TICKS_PER_CHECKPOINT = 12;

/** What can still be done to a step. */
interface Handles {
  changes?: Changes;
  cancel?(): Promise<void> | void;
  retry?(id: string): void;
}

const isUpload = ({ label }: Step) => verbOf(label) === 'Upload';

const builtOnBy = ({ label, can }: Step) =>
  new FfsError(
    'EBUSY',
    `A later change builds on this one${can.cancel ? '. Cancel that first' : ''}: ${label}.`,
  );

const stayedRemark = (stayed: number) =>
  stayed > 0
    ? `Left as they are, since they have changed meanwhile: ${formatCount(stayed, 'item')}.`
    : undefined;

/** Carries out what the user asks for as steps. The page chooses their ids, so that it can follow them at once. */
export class Steps {
  readonly ledger: Ledger;
  readonly #volume: Volume;
  readonly #places: Places;
  readonly #turns = new Turns();
  readonly #uploads = new Turns();
  readonly #handles = new WeakMap<Step, Handles>();
  /** The calls that commit by themselves, and the last collection without a wait. Neither kind runs beside the other. */
  readonly #performing = new Set<Promise<unknown>>();
  #freeing: Promise<unknown> = Promise.resolve();
  /** The upload that is reading its files. */
  #reading: { step: Step; changes: Changes } | undefined;

  constructor(volume: Volume, journals?: Journals) {
    this.#volume = volume;
    this.#places = new Places(volume);
    this.ledger = new Ledger(volume, journals);
  }

  /** Resolves once listings show the change. If it throws, nothing has changed. */
  edit(id: string, label: Label, edit: Edit): Promise<void> {
    return this.#turns.run(async () => {
      if (edit.kind === 'restore') await this.#catchUp();
      // A classic volume catches up within a change, which would be after the look at what was shown.
      else if (edit.shown && !this.#volume.history) await this.#volume.refresh();
      await this.#apply(id, label, (changes) => applyEdit(changes, edit));
    });
  }

  /** Before going back to the past: another device may have dropped that version, and freed its data. */
  async #catchUp(): Promise<void> {
    if (this.ledger.retries.problem) return;
    const late = new Promise((resolve) => setTimeout(resolve, REFRESH_PATIENCE_MS));
    await Promise.race([this.#volume.refresh().catch(() => {}), late]);
  }

  /** Undoes a step, or the newest that can be undone, by a step of its own. False if there is none. */
  undo(id: string, which?: string): Promise<boolean> {
    return this.#turns.run(async () => {
      const step = this.ledger.steps.findLast((step) => step.can.undo && step.id === (which ?? step.id));
      const made = step && this.#handles.get(step)?.changes;
      if (!made) return false;
      // An undo keeps the files in the history, so their data would go on blocking the way.
      if (isUpload(step) && step.can.cancel && hasCode(this.ledger.retries.problem, 'full'))
        throw new FfsError('EBUSY', 'The store has no room for this upload. Cancel it instead.');
      this.#requireNotRewritten(made);
      await this.#catchUp();
      const reverse = async (changes: Changes) => stayedRemark(await changes.reverse(made));
      try {
        await this.#apply(id, `Undo: ${step.label}`, reverse, false);
      } catch (error) {
        // A step that can never be undone must not block those before it.
        if (!hasCode(error, 'unreachable', 'restricted', 'full')) this.#forbidUndo(step);
        throw error;
      }
      this.#forbidUndo(step);
      return true;
    });
  }

  /** A file that is uploaded twice looks unchanged, so reversing the first upload would take it from the second. */
  #requireNotRewritten(changes: Changes): void {
    if (this.#reading?.changes.rewrite(changes)) throw builtOnBy(this.#reading.step);
  }

  #forbidUndo(step: Step): void {
    this.#handles.delete(step);
    this.ledger.update(step, { can: NOTHING_TO_DO });
  }

  async #apply(
    id: string,
    label: Label,
    make: (changes: Changes) => Promise<string | undefined>,
    mayReverse = true,
  ) {
    const step = this.ledger.begin(id, label);
    const changes = new Changes(this.#volume, this.#places);
    this.ledger.losses.follow(step, changes);
    try {
      step.remark = await make(changes);
    } catch (error) {
      await this.#takeBack(step, changes, { state: 'failed', error: (error as Error).message });
      throw error;
    }
    await this.#complete(step, changes, mayReverse);
  }

  /** With the turn held: sends a step that is whole on its way. Until it is stored it can be cancelled. */
  async #complete(step: Step, changes: Changes, mayReverse = true): Promise<void> {
    const { ledger } = this;
    if (changes.isEmpty) return ledger.end(step, { state: step.error ? 'failed' : 'cancelled' });
    // Failing that, the commit makes a version under a general message.
    changes.result = await this.#volume.history?.keepPresent(asDone(step.label)).catch(() => undefined);
    const reversible = mayReverse && changes.isReversible;
    // Without a history, to undo an upload would be to delete its files for good, unasked.
    const undo = reversible && (this.#volume.history !== undefined || !isUpload(step));
    const stands = (other: Step) => other.can.undo || (isUpload(other) && other.phase === 'storing');
    const cancel = () =>
      this.#turns.run(async () => {
        if (!step.can.cancel) return;
        const later = ledger.steps.slice(ledger.steps.indexOf(step) + 1);
        const next = later.find(
          (other) => stands(other) && this.#handles.get(other)?.changes?.buildOn(changes),
        );
        if (next) throw builtOnBy(next);
        this.#requireNotRewritten(changes);
        await this.#takeBack(step, changes, { state: 'cancelled', error: undefined });
      });
    this.#handles.set(step, { changes, cancel });
    ledger.update(step, { phase: 'storing', can: { cancel: reversible, undo, retry: false } }, true);
    ledger.keep(step);
    ledger.retries.wake();
    ledger.store().then(() =>
      this.#turns.run(async () => {
        if (step.phase === 'storing')
          await ledger.end(step, { state: 'stored', can: { ...step.can, cancel: false } });
      }),
    );
  }

  /**
   * With the turn held: reverses what a step has changed. A commit may have taken some of that already, so the
   * step ends only when the reversal is stored too.
   */
  async #takeBack(step: Step, changes: Changes, outcome: Partial<Step> & Pick<Step, 'state'>): Promise<void> {
    const { ledger } = this;
    if (changes.isEmpty) {
      if (isUpload(step) || this.#volume.activity().dirty) this.#storeWithout(step, []);
      return ledger.end(step, outcome);
    }
    const reversal = new Changes(this.#volume, this.#places);
    ledger.update(step, { phase: 'cancelling', kept: false, can: NOTHING_TO_DO, progress: undefined });
    const remark = await reversal.reverse(changes, true).then(
      (stayed) =>
        changes.isReversible
          ? stayedRemark(stayed)
          : isUpload(step)
            ? 'The files that it had replaced stay replaced, as there is no history.'
            : 'What it had replaced or deleted is gone, as there is no history.',
      (error) => `A part of it could not be taken back. ${error.message}`,
    );
    ledger.update(step, { remark, error: outcome.error }, true);
    ledger.keep(step);
    this.#storeWithout(step, reversal.takenAway).then(() => ledger.end(step, outcome));
  }

  /** Stores the reversal of a step. What an upload has yet to send is dropped first, since it may not fit. */
  async #storeWithout(step: Step, files: Stat[]): Promise<void> {
    if (isUpload(step)) {
      await this.#volume.withdraw?.(files).catch(() => {});
      this.ledger.retries.wake();
    }
    await this.ledger.store();
  }

  /** Queues an upload. Uploads take turns, since each one fills the line. */
  async upload(id: string, label: Label, request: UploadRequest): Promise<void> {
    this.#queue(id, label, request, await this.#turns.run(() => this.#places.folder(request.folder)));
  }

  #queue(id: string, label: Label, request: UploadRequest, destination: Folder): void {
    const { ledger } = this;
    const step = ledger.begin(id, label, { phase: 'waiting', can: { ...NOTHING_TO_DO, cancel: true } });
    const controller = new AbortController();
    const { signal } = controller;
    const cancel = () => {
      controller.abort();
      if (step.phase === 'waiting') return ledger.end(step, { state: 'cancelled' });
      ledger.update(step, { phase: 'cancelling', can: NOTHING_TO_DO });
    };
    this.#handles.set(step, { cancel, retry: (again) => this.#queue(again, label, request, destination) });
    this.#uploads.run(async () => {
      if (signal.aborted) return;
      const changes = new Changes(this.#volume, this.#places);
      this.#reading = { step, changes };
      ledger.losses.follow(step, changes);
      const outwait = async (error: Error) => {
        ledger.store();
        await ledger.retries.pause(error, signal);
        ledger.store();
      };
      const store = () => ledger.store();
      const uploader = new Uploader(request, { changes, turns: this.#turns, signal, outwait, store });
      const stopFollowing = this.#follow(step, uploader);
      const failure = await uploader.run(destination).then(
        () => undefined,
        (error: Error) => error,
      );
      await this.#turns.run(() => {
        this.#reading = undefined;
        if (signal.aborted) return this.#takeBack(step, changes, { state: 'cancelled' });
        const can = { ...NOTHING_TO_DO, retry: true };
        if (failure) return this.#takeBack(step, changes, { state: 'failed', error: failure.message, can });
        Object.assign(step, { remark: uploader.remark, error: uploader.error });
        return this.#complete(step, changes);
      });
      stopFollowing();
    });
  }

  /** Progress is what the store has taken, so it goes on while the step is being stored. */
  #follow(step: Step, uploader: Uploader): () => void {
    const { ledger } = this;
    let ticks = 0;
    let isReading = true;
    const timer = setInterval(() => {
      if (step.state !== 'pending' || step.phase === 'cancelling') return clearInterval(timer);
      const { pendingBytes, failure } = this.#volume.activity();
      const done = Math.max(0, uploader.bytesRead - pendingBytes);
      const isCheckpoint = isReading && ++ticks % TICKS_PER_CHECKPOINT === 0;
      if (isCheckpoint) ledger.keep();
      // Only a commit starts uploads again after one has failed.
      if (failure && isReading) ledger.store();
      if (isCheckpoint || done !== step.progress?.done)
        ledger.update(step, { progress: { done, total: uploader.total } }, isCheckpoint);
    }, PROGRESS_MS);
    ledger.update(step, { phase: 'working' });
    return () => {
      isReading = false;
    };
  }

  share(id: string, label: Label, path: string, options: Pick<ShareOptions, 'follow' | 'password' | 'only'>) {
    const shares = partOf(this.#volume, 'shares');
    return this.#make(id, label, (note, signal) =>
      shares.create(path, { ...options, signal, onMade: (share) => note({ share }) }),
    );
  }

  snapshot(id: string, label: Label, name: string): Promise<void> {
    const history = partOf(this.#volume, 'history');
    return this.#make(id, label, (note) =>
      history.createSnapshot(name, { onMade: (time) => note({ snapshot: name, time }) }),
    );
  }

  deleteForGood(id: string, label: Label, rows: Deleted[]) {
    const { ledger } = this;
    const step = ledger.begin(id, label, { phase: 'storing', can: { ...NOTHING_TO_DO, cancel: true } });
    const controller = new AbortController();
    const { signal } = controller;
    const cancel = () => {
      controller.abort();
      ledger.update(step, { can: NOTHING_TO_DO });
    };
    this.#handles.set(step, { cancel });
    return this.#perform(step, async () => {
      const leftovers = await partOf(this.#volume, 'history').deleteForGood(rows, { signal });
      if (signal.aborted) step.error = 'It could not be cancelled, since it was on its way to the store.';
      if (leftovers.length > 0)
        step.remark = `Not all is gone: ${formatCount(leftovers.length, 'item')} stayed.`;
      return leftovers;
    });
  }

  /** Without its wait, a collection frees all that no file uses, so none may begin to use anything meanwhile. */
  collect(options: Parameters<Upkeep['collect']>[0]) {
    const collect = () => partOf(this.#volume, 'upkeep').collect(options);
    if (options?.graceMs === undefined) return collect();
    const earlier = Promise.allSettled(this.#performing);
    const freeing = this.#turns.run(() => earlier.then(collect));
    this.#freeing = freeing.catch(() => {});
    return freeing;
  }

  /** A step whose product is removed again if it is cancelled too late to be stopped. */
  #make<Result>(
    id: string,
    label: Label,
    make: (note: (product: Product) => Promise<void>, signal: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    const { ledger } = this;
    const step = ledger.begin(id, label, { phase: 'storing', can: { ...NOTHING_TO_DO, cancel: true } });
    const controller = new AbortController();
    const cancel = async () => {
      controller.abort();
      step.phase = 'cancelling';
      await ledger.remember(step);
      if (step.state === 'pending') ledger.update(step, { can: NOTHING_TO_DO });
    };
    this.#handles.set(step, { cancel });
    return this.#perform(step, async () => {
      let made: Product | undefined;
      const result = await make((product) => {
        made = product;
        return ledger.remember(step, product);
      }, controller.signal);
      step.can = NOTHING_TO_DO;
      if (!controller.signal.aborted || !made) return result;
      try {
        await (await removerOf(this.#volume, made))?.();
      } catch (error) {
        step.error = `It could not be cancelled. ${(error as Error).message}`;
        return result;
      }
      throw new FfsError('cancelled', 'Cancelled.');
    });
  }

  /** For a call that commits by itself, and changes nothing if it fails. */
  async perform(id: string, label: Label, run: () => Promise<unknown>): Promise<void> {
    await this.#perform(this.ledger.begin(id, label, { phase: 'storing' }), () => run());
  }

  async #perform<Result>(step: Step, run: (step: Step) => Promise<Result>): Promise<Result> {
    const { ledger } = this;
    let outcome: Partial<Step> & Pick<Step, 'state'> = { state: 'stored' };
    const running = this.#freeing.then(() => run(step));
    this.#performing.add(running);
    try {
      return await running;
    } catch (error) {
      const isCancelled = step.phase === 'cancelling' || hasCode(error, 'cancelled');
      outcome = isCancelled ? { state: 'cancelled' } : { state: 'failed', error: (error as Error).message };
      // A failed commit may yet arrive, so the volume's own reversal of it is kept before the failure is told.
      ledger.update(step, { phase: 'cancelling', can: NOTHING_TO_DO });
      if (this.#volume.activity().dirty) await ledger.keep();
      throw error;
    } finally {
      this.#performing.delete(running);
      ledger.store();
      await ledger.end(step, outcome);
    }
  }

  async cancel(id: string): Promise<void> {
    const step = this.ledger.steps.find((step) => step.id === id);
    if (step?.can.cancel) await this.#handles.get(step)?.cancel?.();
  }

  /** Starts a failed upload afresh, as the step `id`. */
  repeat(id: string, which: string): void {
    const step = this.ledger.steps.find((step) => step.id === which);
    if (!step?.can.retry) return;
    this.ledger.steps = this.ledger.steps.filter((other) => other !== step);
    this.#handles.get(step)?.retry?.(id);
  }
}
