export { readCamera } from './media/exif.ts';
export {
  factsOf,
  type PictureFacts,
  type PictureReader,
  type Thumbnailer,
} from './media/facts.ts';
export { decodeHeic, type Pixels } from './media/heic.ts';
export {
  hasPictureName,
  hasVideoName,
  MAX_PICTURE_BYTES,
  mayHaveThumbnail,
  THUMBNAIL_EDGE,
} from './media/kinds.ts';
export { addFacts, missingFacts, storedPicture } from './media/stored.ts';
export { Contact, within } from './offline/contact.ts';
export { openAnywhere } from './offline/open.ts';
export { CopyTender } from './offline/tender.ts';
export { joinsAnotherVolume, requireSafeTarget } from './policy/copy-target.ts';
export { isHiddenFromVisitors, shareLink } from './policy/links.ts';
export { Onlooker } from './policy/onlooker.ts';
export { ABOUT_PAIRING, accessTo, sealAccess, unsealAccess } from './policy/pairing.ts';
export { checkNewPassword, generatePassphrase } from './policy/passwords.ts';
export { approvePruning } from './policy/pruning.ts';
export { defaultRedundancy, isFlickr, outlastsAMember } from './policy/redundancy.ts';
export { AFTER_UPGRADE, BEFORE_UPGRADE } from './policy/upgrade.ts';
export { addMembers, definitionOf } from './pool/add.ts';
export { wholePoolOf } from './pool/change.ts';
export { detachFromPool } from './pool/detach.ts';
export { partialViewNotice } from './pool/membership.ts';
export { recordPool } from './pool/record.ts';
export { removeMember } from './pool/remove.ts';
export { borrowed } from './session/borrowed.ts';
export { createSession, makeVolume } from './session/create.ts';
export type { Device, Journals } from './session/device.ts';
export { FoundVolume, unlockOptionsFor } from './session/find.ts';
export { createVolume, openVolume } from './session/given-store.ts';
export type { FindOptions, JoinRequest, SessionOptions } from './session/options.ts';
export { openSession, type Session } from './session/session.ts';
export { stretchingOnce } from './session/stretch-once.ts';
export * from './transfer/index.ts';
