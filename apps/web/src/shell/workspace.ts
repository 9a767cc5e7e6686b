import type { NextStep } from '@ffs/core';
import { createContext, type ReactNode, useContext } from 'react';
import { describeError } from '../errors.ts';
import type { Session, VolumeApi } from '../session/session.ts';
import { isPending, Steps } from '../steps/steps.ts';
import { isActive, TransferQueue } from '../transfers/queue.ts';
import { type Loaded, useLoad } from '../ui/hooks.ts';
import { Observable, useObservable } from '../ui/observable.ts';
import type { Halt } from '../worker/types.ts';
import { Router } from './router.ts';
import type { UpkeepState } from './upkeep-state.ts';

/** A passing message, or the id of a step whose state it follows. */
export type Toast = { text: string; failed?: boolean; next?: NextStep } | { step: string };

/** Draws a dialog or a menu. */
export type Overlay = (close: () => void) => ReactNode;

/** All that the page holds of one unlocked volume. Locking drops it whole. */
export class Workspace {
  readonly session: Session;
  readonly api: VolumeApi;
  readonly router: Router;
  readonly steps: Steps;
  readonly transfers = new TransferQueue();
  /** Goes up whenever the volume may have changed, so that views load again. */
  readonly revision = new Observable(0);
  readonly toast = new Observable<Toast | undefined>(undefined);
  readonly upkeep = new Observable<UpkeepState>({});
  readonly overlay = new Observable<{ key: number; draw: Overlay } | undefined>(undefined);
  /** Set while the volume takes no changes, because of what has happened to its store. */
  readonly halt = new Observable<Halt | undefined>(undefined);
  private overlays = 0;
  private holds = 0;

  constructor(session: Session) {
    this.session = session;
    this.api = session.api;
    this.router = new Router(session.places, session.closed, session.isAlbum ? 'photos' : 'files');
    this.steps = new Steps(session.api, (step) => this.toast.set({ step }));
    let revision = 0;
    this.steps.subscribe(() => {
      if (revision !== this.steps.get().revision) this.changed();
      revision = this.steps.get().revision;
    });
    this.router.subscribe(() => {
      this.transfers.clearSettled();
      this.steps.unlist((step) => !isPending(step) && step.error === undefined);
    });
  }

  /** Whether leaving now would lose a change or cut a transfer. */
  get busy(): boolean {
    return this.holds > 0 || this.steps.get().steps.some(isPending) || this.transfers.get().some(isActive);
  }

  show(draw: Overlay): void {
    this.router.addSheet();
    this.overlay.set({ key: this.overlays++, draw });
  }

  readonly report = (error: unknown): void => {
    const { message, next } = describeError(error);
    this.toast.set({ text: message, failed: true, next });
  };

  async checkHalt(): Promise<void> {
    const halt = await this.api.halt();
    // The volume's own warning says the same, and would cover the notice on a phone.
    if (halt && !this.halt.get()) this.toast.set(undefined);
    this.halt.set(halt);
  }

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
