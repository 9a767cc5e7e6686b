export { parseAddress, parseWebAddress } from './address.ts';
export { copyImages } from './copy/images.ts';
export { labelsOf, listImages } from './copy/inventory.ts';
export { publishSite } from './copy/publish.ts';
export { type CopyReport, copyStore, planFirstCopy } from './copy/store.ts';
export type { Credentials, HostStore } from './host.ts';
export { buildLink, parseLink } from './links.ts';
export { absoluteAddress, openLinkedStore, openStore, type StoreOptions } from './open.ts';
export {
  checkPool,
  formatPool,
  type MemberDefinition,
  type PoolDefinition,
  parsePool,
} from './pool/definition.ts';
export { followNotes } from './pool/follow.ts';
export { decodePoolNote, encodePoolNote, type PoolNote, publicPoolSource } from './pool/note.ts';
export { isPool, type MemberReport, type PoolStore, poolOf, proveWithCopy } from './pool/store.ts';
export { refuseTwins } from './pool/twins.ts';
