export type { GetOptions } from './download-file.ts';
export { get } from './get.ts';
export type { LocalFiles } from './local-files.ts';
export { lookAhead } from './look-ahead.ts';
export { put, putStream } from './put.ts';
export { inspectSource, measureSource, refuseEmptySource, type Source } from './source-tree.ts';
export { type Entry, makeParents, statOrFail, walk } from './stored-tree.ts';
export { type Change, type Notice, Tally, type TransferObserver } from './tally.ts';
export type { PutOptions } from './upload.ts';
