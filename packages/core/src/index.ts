export type * from './api/files.ts';
export type * from './api/local.ts';
export type * from './api/offline.ts';
export type * from './api/options.ts';
export type { Platform } from './api/platform.ts';
export type * from './api/store.ts';
export type * from './api/volume.ts';
export { isWellFormed, nameFromBytes, nameToBytes } from './byte-names.ts';
export { openWithPassword, sealWithPassword } from './crypto/passwords.ts';
export { seal, unseal } from './crypto/sealing.ts';
export { checkDeviceName, isDeviceName } from './device-name.ts';
export {
  type ErrorCode,
  type ErrorReason,
  FfsError,
  hasCode,
  needsFormat2,
  refusal,
  throwIfCancelled,
} from './errors.ts';
export { isLabel, isPrivateLabel, mayHoldLabel as looksLikePng, readLabel } from './images/label.ts';
export { membersAway } from './images/members-away.ts';
export { INDEX_FOLDER, labelOfPath, pathOfLabel } from './images/names.ts';
export type { NextStep } from './next-step.ts';
export { isWithin, joinPath, splitPath } from './paths.ts';
export { fileLengthOf } from './png/layout.ts';
export { shareNeedsPassword } from './shares/token.ts';
export { conflictNameFor, conflictStem } from './tree/conflicts.ts';
export { addChaff } from './volume/create.ts';
export { createVolume } from './volume/late-create.ts';
export { findCopy } from './volume/offline/find.ts';
export { openPairing, pairingNeedsRecoveryKey, sealPairing } from './volume/pairing.ts';
export { openVolume, unlock } from './volume/unlock.ts';
