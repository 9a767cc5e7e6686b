export type * from './api/files.ts';
export type * from './api/local.ts';
export type * from './api/options.ts';
export type { Platform } from './api/platform.ts';
export type * from './api/store.ts';
export type * from './api/volume.ts';
export { type ErrorCode, FfsError, hasCode } from './errors.ts';
export { joinPath, splitPath } from './paths.ts';
