export { cacheDirectory, configDirectory, stateDirectory } from './directories.ts';
export * from './disk-cache.ts';
export * from './journal/index.ts';
export { localStateOf } from './local-state.ts';
export { findOwnFiles } from './own-files.ts';
export { hasErrno, makePrivateDirectory, writePrivateFile } from './private-files.ts';
export { serveSecret } from './serve-secret.ts';
export { readConfig, readSettings, savedNames, updateSettings, writeConfig } from './settings.ts';
export { writeAll } from './write-all.ts';
