import { Signal } from '../async.ts';
import { FfsError } from '../errors.ts';

export interface UploadJob {
  readonly bytes: number;
  /** May be called again after a failure. */
  run(signal: AbortSignal): Promise<void>;
}

/** Runs uploads in order, several at once. A failure pauses the queue and keeps the job. */
export class UploadQueue {
  /** Why the last upload failed, until one succeeds. */
  failure: Error | undefined;
  uploadedBytes = 0;
  readonly changed = new Signal();
  readonly #parallel: number;
  readonly #unfinished = new Set<UploadJob>();
  readonly #running = new Set<UploadJob>();
  #stop = new AbortController();
  #isClosed = false;
  #suspensions = 0;
  #paused = false;

  constructor(parallel: number) {
    this.#parallel = parallel;
  }

  get waitingBytes(): number {
    let sum = 0;
    for (const job of this.#unfinished) sum += job.bytes;
    return sum;
  }

  /** An urgent job, such as a commit, does not wait behind data that was written after it. */
  add(job: UploadJob, urgent = false): void {
    this.#unfinished.add(job);
    if (urgent && !this.#paused) void this.#run(job);
    this.#pump();
  }

  cancel(jobs: UploadJob[]): void {
    for (const job of jobs) this.#unfinished.delete(job);
  }

  /** Resumes if need be, and throws if the queue pauses before `isDone`. */
  async until(isDone: () => boolean): Promise<void> {
    if (isDone()) return;
    this.#resume();
    while (!isDone()) {
      if (this.#paused && this.#running.size === 0) throw this.failure;
      await this.changed.wait();
    }
  }

  #resume(): void {
    this.#paused = this.#isClosed || this.#suspensions > 0;
    this.#pump();
  }

  /** Breaks off the running uploads, and starts none during `task`. Whoever waits for one fails. */
  async suspended(task: (stopped: Promise<void>) => Promise<void>): Promise<void> {
    this.#suspensions++;
    const interruption = new FfsError('cancelled', 'Another change was withdrawn meanwhile. Try again.');
    try {
      await task(this.#stopAll(interruption));
    } finally {
      if (--this.#suspensions === 0 && !this.#isClosed) this.failure = undefined;
      this.#resume();
    }
  }

  /** Waits until every job that is queued now has at least begun. */
  begin(): Promise<void> {
    const jobs = [...this.#unfinished];
    return this.until(() => jobs.every((job) => this.#running.has(job) || !this.#unfinished.has(job)));
  }

  finish(jobs: UploadJob[]): Promise<void> {
    return this.until(() => !jobs.some((job) => this.#unfinished.has(job)));
  }

  close(): Promise<void> {
    this.#isClosed = true;
    return this.#stopAll(this.failure ?? new FfsError('cancelled', 'The volume is closed.'));
  }

  async #stopAll(reason: Error): Promise<void> {
    this.#paused = true;
    this.failure = reason;
    this.#stop.abort();
    this.#stop = new AbortController();
    while (this.#running.size > 0) await this.changed.wait();
    this.changed.notify();
  }

  #pump(): void {
    for (const job of this.#unfinished) {
      if (this.#paused || this.#running.size >= this.#parallel) return;
      if (!this.#running.has(job)) void this.#run(job);
    }
  }

  async #run(job: UploadJob): Promise<void> {
    this.#running.add(job);
    try {
      await job.run(this.#stop.signal);
      this.#unfinished.delete(job);
      this.uploadedBytes += job.bytes;
      if (!this.#paused) this.failure = undefined;
    } catch (error) {
      if (this.#suspensions === 0) this.failure = error instanceof Error ? error : new Error(String(error));
      this.#paused = true;
    }
    this.#running.delete(job);
    this.#pump();
    this.changed.notify();
  }
}
