import { hasCode } from '@ffs/core';
import { Observable } from '../ui/observable.ts';
import type { Progress } from '../worker/types.ts';

export interface Job {
  kind: 'upload' | 'download';
  name: string;
  run(signal: AbortSignal, onProgress: (progress: Progress) => void): Promise<void>;
}

export interface Transfer extends Progress {
  id: number;
  job: Job;
  state: 'waiting' | 'running' | 'done' | 'failed' | 'cancelled';
  startedAt: number;
  error?: unknown;
  cancel(): void;
}

export const isActive = ({ state }: Transfer) => state === 'waiting' || state === 'running';

/** Downloads start at once. Uploads take turns, since each one fills the line. */
export class TransferQueue extends Observable<Transfer[]> {
  private nextId = 0;
  private lastUpload: Promise<void> = Promise.resolve();

  constructor() {
    super([]);
  }

  add(job: Job): void {
    const id = this.nextId++;
    const controller = new AbortController();
    const { signal } = controller;
    // Whatever is reported after the end, or after a cancellation, is stale.
    const update = (change: Partial<Transfer>) =>
      this.set(this.get().map((each) => (each.id === id && isActive(each) ? { ...each, ...change } : each)));
    const cancel = () => {
      controller.abort();
      update({ state: 'cancelled' });
    };
    const run = async () => {
      if (signal.aborted) return;
      update({ state: 'running', startedAt: performance.now() });
      try {
        await job.run(signal, update);
        update({ state: 'done' });
      } catch (error) {
        update({ state: hasCode(error, 'cancelled') ? 'cancelled' : 'failed', error });
      }
    };
    this.set([{ id, job, state: 'waiting', done: 0, total: 0, startedAt: 0, cancel }, ...this.get()]);
    if (job.kind === 'upload') this.lastUpload = this.lastUpload.then(run);
    else run();
  }

  retry({ id, job }: Transfer): void {
    this.set(this.get().filter((each) => each.id !== id));
    this.add(job);
  }

  /** Drops all that needs no more attention. */
  clearSettled(): void {
    this.set(this.get().filter((transfer) => isActive(transfer) || transfer.state === 'failed'));
  }

  clearFinished(): void {
    this.set(this.get().filter(isActive));
  }
}
