export { parseAddress, type StoreAddress } from './address.ts';
export type { HostStore, PublicSource } from './host.ts';
export { buildLink, type Link, parseLink } from './links.ts';
export { absoluteAddress, openStore, type StoreOptions } from './open.ts';
export { withRetries } from './retry.ts';
