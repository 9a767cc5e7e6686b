export type { OwnedJournal } from './journal-folder.ts';
export {
  type LiveMount,
  listMounts,
  type MountControl,
  type MountStatus,
  type Outcome,
  registerMount,
} from './mounts.ts';
export {
  hasWorkElsewhere,
  listJournals,
  type PendingWork,
  pendingWork,
  publishDeadJournals,
} from './pending.ts';
