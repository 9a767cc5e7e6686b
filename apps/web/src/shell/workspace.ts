import { createContext, type ReactNode, useContext } from 'react';
import { describeError } from '../errors.ts';
import type { Session, VolumeApi } from '../session/session.ts';
import { isActive, TransferQueue } from '../transfers/queue.ts';
import { type Loaded, useLoad } from '../ui/hooks.ts';
import { Observable, useObservable } from '../ui/observable.ts';
import { Router } from './router.ts';

export interface Toast {
  text: string;
  failed?: boolean;
  undo?(): void;
}

/** Draws a dialog or a menu. */
export type Overlay = (close: () => void) => ReactNode;

/** All that the page holds of one unlocked volume. Locking drops it whole. */
export class Workspace {
  readonly session: Session;
  readonly api: VolumeApi;
  readonly router: Router;
  readonly transfers = new TransferQueue();
  /** Goes up whenever the volume may have changed, so that views load again. */
  readonly revision = new Observable(0);
  /** Changes on their way to the store, and why the last ones did not get there. */
  readonly saving = new Observable<{ pending: number; error?: unknown }>({ pending: 0 });
  readonly toast = new Observable<Toast | undefined>(undefined);
  readonly overlay = new Observable<{ key: number; draw: Overlay } | undefined>(undefined);
  private overlays = 0;
  private holds = 0;

  constructor(session: Session) {
    this.session = session;
    this.api = session.api;
    this.router = new Router(session.places, session.closed);
    this.router.subscribe(() => this.transfers.clearSettled());
  }

  /** Whether leaving now would lose a change or cut a transfer. */
  get busy(): boolean {
    const { pending, error } = this.saving.get();
    return this.holds + pending > 0 || error !== undefined || this.transfers.get().some(isActive);
  }

  show(draw: Overlay): void {
    this.router.addSheet();
    this.overlay.set({ key: this.overlays++, draw });
  }

  readonly report = (error: unknown): void => {
    this.toast.set({ text: describeError(error).message, failed: true });
  };

  changed(): void {
    this.revision.set(this.revision.get() + 1);
  }

  /** Keeps the volume from locking itself, and the page from being left unasked, while `work` runs. */
  async hold<Result>(work: () => Promise<Result>): Promise<Result> {
    this.holds++;
    try {
      return await work();
    } finally {
      this.holds--;
    }
  }

  /** Shows an edit at once, and stores it in the background. So is whatever part of a failed edit was made. */
  async edit<Result>(message: string, work: () => Promise<Result>): Promise<Result> {
    this.count(1);
    try {
      return await work();
    } finally {
      this.changed();
      this.save(message);
      this.count(-1);
    }
  }

  /** Resolves with whether the store has everything. A failure stays on show until a save succeeds. */
  async save(message: string): Promise<boolean> {
    this.count(1);
    const error = await this.api.commit(message).catch((error: unknown) => error);
    this.saving.set({ pending: this.saving.get().pending - 1, error });
    this.changed();
    return error === undefined;
  }

  private count(step: number): void {
    const saving = this.saving.get();
    this.saving.set({ ...saving, pending: saving.pending + step });
  }
}

export const WorkspaceContext = createContext<Workspace | undefined>(undefined);

export function useWorkspace(): Workspace {
  return useContext(WorkspaceContext) as Workspace;
}

export function useRoute() {
  return useObservable(useWorkspace().router);
}

/** Like `useLoad`, and loads again when the volume changes. */
export function useVolume<Value>(load: (signal: AbortSignal) => Promise<Value>): Loaded<Value> {
  return useLoad(load, useObservable(useWorkspace().revision));
}
