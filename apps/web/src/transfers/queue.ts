import { hasCode } from '@ffs/core';
import { Observable } from '../ui/observable.ts';
import type { Progress } from '../worker/types.ts';

export interface Job {
  name: string;
  run(signal: AbortSignal, onProgress: (progress: Progress) => void): Promise<void>;
}

export interface Transfer extends Progress {
  id: number;
  job: Job;
  state: 'running' | 'done' | 'failed' | 'cancelled';
  error?: unknown;
  cancel(): void;
}

export const isActive = ({ state }: Transfer) => state === 'running';

/** The downloads of this visit. Uploads are steps. */
export class TransferQueue extends Observable<Transfer[]> {
  private nextId = 0;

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
      try {
        await job.run(signal, update);
        update({ state: 'done' });
      } catch (error) {
        update({ state: hasCode(error, 'cancelled') ? 'cancelled' : 'failed', error });
      }
    };
    this.set([{ id, job, state: 'running', done: 0, total: 0, cancel }, ...this.get()]);
    run();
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
