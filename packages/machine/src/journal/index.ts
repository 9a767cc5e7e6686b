export type { OwnedJournal } from './journal-folder.ts';
export {
  type LiveMount,
  listMounts,
  type MountControl,
  type MountStatus,
  type Outcome,
  registerMount,
} from './mounts.ts';
export { listJournals, pendingWork, publishDeadJournals } from './pending.ts';
