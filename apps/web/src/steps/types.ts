import type { NextStep } from '@ffs/core';
import type { Progress, Upload } from '../worker/types.ts';
import type { Label } from './labels.ts';

/** What to do where a name is taken. Uploaded folders are merged unless both are kept. */
export type OnClash = 'replace' | 'keep-both' | 'skip';

/** What the user saw that a change would take away: stamps of files, or for a restore paths. It takes no more. */
type Shown = { shown?: string[] };

/** A change to files that is made whole or not at all. */
export type Edit = Shown &
  (
    | { kind: 'mkdir'; path: string }
    /** Without `onClash`, a taken name refuses all the moves. With `taken`, both are kept at any other name. */
    | { kind: 'move'; moves: { from: string; to: string }[]; onClash?: OnClash; taken?: string[] }
    | { kind: 'remove'; paths: string[] }
    /** An item's own `moment` comes first. What is at a target is replaced, unless both are kept. */
    | {
        kind: 'restore';
        moment?: string;
        /** The time that `moment` was shown with. */
        time?: number;
        items: { path: string; target?: string; moment?: string }[];
        onClash?: 'replace' | 'keep-both';
        /** In place of targets: each goes into the folder that it was in, wherever that is now. */
        followsFolders?: boolean;
      }
  );

export interface UploadRequest extends Shown {
  folder: string;
  uploads: Upload[];
  /** The names in `folder` that `onClash` was chosen for. Any other clash keeps both. */
  taken: string[];
  onClash: OnClash;
  /** Files each one by its month, unless the volume has it already. */
  asPhotos?: boolean;
}

/** One change that the user asked for, as the page shows it. */
export interface Step {
  id: string;
  label: Label;
  /** `stored` means that the store has it; `failed` and `cancelled`, that it is not done and never will be. */
  state: 'pending' | 'stored' | 'failed' | 'cancelled';
  /** What a pending step is at. */
  phase: 'waiting' | 'working' | 'storing' | 'cancelling';
  /** Whether the browser's storage has all of it, so that it outlives the tab. */
  kept: boolean;
  /** Set for a step that a closed tab left behind. */
  recovered?: boolean;
  progress?: Progress;
  /** How the result differs from the label, such as by files that were skipped. */
  remark?: string;
  /** Why it failed, or why a part of it did. */
  error?: string;
  can: { cancel: boolean; undo: boolean; retry: boolean };
}

export interface StepsState {
  /** Oldest first. */
  steps: Step[];
  /** Why the last try to store failed, until one succeeds. */
  problem?: string;
  /** Whether the problem is that the store is full. */
  isFull?: boolean;
  /** What can be done about that. */
  next?: NextStep;
  /** Whether the browser's storage has changes to this volume, of any tab. Unset until that is known. */
  isAnyKept?: boolean;
  /** Goes up whenever the files may have changed. */
  revision: number;
}
