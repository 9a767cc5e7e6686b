import type { NextStep } from '@ffs/core';
import type { Losses } from '../worker/manage.ts';
import type { Progress } from '../worker/types.ts';

export type Subject = 'damage' | 'space';

/** How a check, a repair or a collection ended, in words. */
export interface Outcome {
  tone: 'good' | 'warning' | 'error';
  text: string;
  details?: string[];
  /** What `text` and `details` name as lost. */
  losses?: Losses;
  next?: NextStep;
  /** Such a task says nothing outside Health unless it fails. */
  isRoutine?: boolean;
}

/** The one check, repair or collection of a workspace. It goes on whichever view is open. */
export interface UpkeepState {
  subject?: Subject;
  running?: { title: string; progress?: Progress; stop(): void };
  outcome?: Outcome;
  error?: unknown;
  /** A step that a button elsewhere has asked Health to take. */
  asked?: NextStep;
}
