import { type Deleted, type ShareOptions, throwIfCancelled } from '@ffs/core';
import type { VolumeApi } from '../session/session.ts';
import { Observable } from '../ui/observable.ts';
import { type Label, verbOf } from './labels.ts';
import type { Edit, Step, StepsState, UploadRequest } from './types.ts';

export const isPending = ({ state }: Step) => state === 'pending';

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

  share(
    label: Label,
    path: string,
    options: Pick<ShareOptions, 'follow' | 'password' | 'only'>,
    signal: AbortSignal,
  ) {
    return this.#await((id) => this.#api.share(id, label, path, options), signal);
  }

  snapshot(label: Label, name: string, signal: AbortSignal): Promise<void> {
    return this.#await((id) => this.#api.snapshot(id, label, name), signal);
  }

  deleteForGood(label: Label, rows: Deleted[], signal: AbortSignal) {
    return this.#await((id) => this.#api.deleteForGood(id, label, rows), signal);
  }

  /** For any other call that commits by itself. */
  perform(
    label: Label,
    run: () => Promise<unknown>,
    { signal }: { signal?: AbortSignal } = {},
  ): Promise<void> {
    return this.#await((id) => this.#api.perform(id, label, async () => void (await run())), signal);
  }

  /** Resolves once the step is stored. `signal` cancels it, if it can be. */
  async #await<Result>(start: (id: string) => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    throwIfCancelled(signal);
    const id = crypto.randomUUID();
    const cancel = () => this.cancel(id);
    signal?.addEventListener('abort', cancel);
    try {
      return await start(id);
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
