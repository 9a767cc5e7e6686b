import { throwIfCancelled } from '@ffs/core';
import type { VolumeApi } from '../session/session.ts';
import { Observable } from '../ui/observable.ts';
import { type Label, verbOf } from './labels.ts';
import type { Edit, Step, StepsState, UploadRequest } from './types.ts';

export const isPending = ({ state }: Step) => state === 'pending';

export interface PerformOptions<Result> {
  /** Cancels the step. */
  signal?: AbortSignal;
  /** Reverses the call, if it is cancelled too late to be stopped. Without it, the step then counts as stored. */
  takeBack?(result: Result): Promise<unknown>;
}

/** The page's side of the steps, which the worker carries out. Every change to the volume goes through here. */
export class Steps extends Observable<StepsState> {
  readonly #api: VolumeApi;
  readonly #announce: (id: string) => void;
  /** The steps that have been in the list of transfers, and whether each still is. */
  readonly #listed = new Map<string, boolean>();

  /** `announce` is told of each step that the user should be told about in passing. */
  constructor(api: VolumeApi, announce: (id: string) => void) {
    super({ steps: [], revision: 0 });
    this.#api = api;
    this.#announce = announce;
    api.followSteps((state) => {
      for (const step of state.steps) {
        const isStuck = isPending(step) && step.phase !== 'working' && state.problem !== undefined;
        const isNotable = verbOf(step.label) === 'Upload' || step.recovered || isStuck;
        if (isNotable && !this.#listed.has(step.id)) this.#listed.set(step.id, true);
      }
      this.set(state);
    });
  }

  /** Uploads, and any other step that the store has held up. Newest first. */
  get listed(): Step[] {
    return this.get()
      .steps.filter(({ id }) => this.#listed.get(id))
      .reverse();
  }

  unlist(which: (step: Step) => boolean): void {
    for (const { id } of this.listed.filter(which)) this.#listed.set(id, false);
    this.set({ ...this.get() });
  }

  /** Resolves once listings show the change, which is then stored in the background. If it throws, none was made. */
  async edit(label: Label, edit: Edit, signal?: AbortSignal): Promise<void> {
    throwIfCancelled(signal);
    const id = crypto.randomUUID();
    await this.#api.edit(id, label, edit);
    this.#announce(id);
    if (signal?.aborted) await this.cancel(id);
  }

  upload(label: Label, request: UploadRequest): Promise<void> {
    return this.#api.upload(crypto.randomUUID(), label, request);
  }

  /** For a call that commits by itself, such as making a share. It resolves once that is stored. */
  async perform<Result>(
    label: Label,
    run: () => Promise<Result>,
    { signal, takeBack }: PerformOptions<Result> = {},
  ): Promise<Result> {
    throwIfCancelled(signal);
    const id = crypto.randomUUID();
    const cancel = () => this.cancel(id);
    let result: Result | undefined;
    signal?.addEventListener('abort', cancel);
    try {
      await this.#api.perform(
        id,
        label,
        async () => {
          result = await run();
        },
        takeBack && (async () => void (await takeBack(result as Result))),
      );
      return result as Result;
    } finally {
      signal?.removeEventListener('abort', cancel);
      // Whoever asked has gone, and would not see how it ended.
      if (signal?.aborted) this.#announce(id);
    }
  }

  /** Undoes a step, or without `which` the newest. False if there is nothing to undo. */
  async undo(which?: string): Promise<boolean> {
    const id = crypto.randomUUID();
    const isUndone = await this.#api.undo(id, which);
    if (isUndone) this.#announce(id);
    return isUndone;
  }

  cancel(id: string): Promise<void> {
    return this.#api.cancel(id);
  }

  repeat(which: string): Promise<void> {
    return this.#api.repeat(crypto.randomUUID(), which);
  }
}
