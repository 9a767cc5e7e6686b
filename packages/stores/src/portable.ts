// What runs in Node and in browsers alike, and opens no store.
export { buildLink, parseLink } from './address/links.ts';
export { type BucketAddress, formatBucket, parseAddress, parseWebAddress } from './address/parse.ts';
export { type Credentials, type HostStore, overriding, type PublicSource } from './contract/host-store.ts';
export { copyImages } from './copy/images.ts';
export { CLASSIC_TABLE, labelsOf, listImages, ownImages, saltOf } from './copy/inventory.ts';
export { isIndexLabel } from './names/image-names.ts';
export { requireOpenToBrowsers, type StoreAccess } from './open/access.ts';
export {
  checkPool,
  formatPool,
  type MemberDefinition,
  type PoolDefinition,
  parsePool,
} from './pool/definition.ts';
export { refuseTwins } from './pool/duplicates.ts';
export { isPool, isPooled } from './pool/is-pool.ts';
export { decodePoolNote, encodePoolNote, type PoolNote, publicPoolSource } from './pool/note.ts';
export {
  type MemberReport,
  type Pooled,
  type PoolStore,
  poolOf,
  proveWithCopy,
} from './pool/store.ts';
