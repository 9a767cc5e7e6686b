export { isLink, localNameOf, resolveStore, withMachineSettings } from './addresses.ts';
export { sealCredentials } from './credentials.ts';
export { deviceName } from './device-name.ts';
export { nodeFiles } from './files/node-files.ts';
export {
  expandPool,
  forgetCredentials,
  knownMembersOf,
  memberCheckOf,
  refuseLoneMember,
  savePool,
} from './known-pools.ts';
export { withLibraryPrimitives } from './library-primitives.ts';
export { type MachineOptions, thisMachine } from './machine.ts';
export { ownFoldersOf } from './own-folders.ts';
export { FolderSync } from './sync/folder-sync.ts';
export type { SyncChange, SyncNotice, SyncOptions, SyncQuestion, SyncReport } from './sync/options.ts';
export { scanSyncedFolder } from './sync/standing.ts';
export { watchFolder } from './sync/watch.ts';
export { readPicture } from './thumbnails.ts';
