export type { OwnedJournal } from './journal-folder.ts';
export {
  type LiveMount,
  listMounts,
  type MountControl,
  type MountStanding,
  type MountStatus,
  type Outcome,
  registerMount,
} from './mounts.ts';
export {
  hasBusyJournals,
  hasWorkElsewhere,
  listJournals,
  type PendingWork,
  pendingWork,
  publishDeadJournals,
  takeOverDeadJournals,
} from './pending.ts';
