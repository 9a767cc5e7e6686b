export { isLink, resolveStore, withMachineSettings } from './addresses.ts';
export { sealCredentials } from './credentials.ts';
export { deviceName } from './device-name.ts';
export { nodeFiles } from './files/node-files.ts';
export { forgetCredentials, knownMembersOf, refuseLoneMember, savePool } from './known-pools.ts';
export { withLibrarySums } from './library-sums.ts';
export { type MachineOptions, thisMachine } from './machine.ts';
export { ownFoldersOf } from './own-folders.ts';
export { readPicture } from './thumbnails.ts';
