export { publishSite } from './copy/publish.ts';
export { type CopyOptions, type CopyReport, copyStore, planFirstCopy } from './copy/store.ts';
export { absoluteAddress, openLinkedStore, openStore } from './open/node.ts';
export type { StoreOptions } from './open/setup.ts';
export * from './portable.ts';
