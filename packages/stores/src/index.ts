export { buildLink, parseLink } from './address/links.ts';
export { parseAddress, parseWebAddress } from './address/parse.ts';
export type { Credentials, HostStore } from './contract/host-store.ts';
export { copyImages } from './copy/images.ts';
export { labelsOf, listImages } from './copy/inventory.ts';
export { publishSite } from './copy/publish.ts';
export { type CopyReport, copyStore, planFirstCopy } from './copy/store.ts';
export { absoluteAddress, openLinkedStore, openStore } from './open/node.ts';
export type { StoreOptions } from './open/setup.ts';
export {
  checkPool,
  formatPool,
  type MemberDefinition,
  type PoolDefinition,
  parsePool,
} from './pool/definition.ts';
export { refuseTwins } from './pool/duplicates.ts';
export { decodePoolNote, encodePoolNote, type PoolNote, publicPoolSource } from './pool/note.ts';
export { isPool, type MemberReport, type PoolStore, poolOf, proveWithCopy } from './pool/store.ts';
