export { KIB, MIB, seededBytes, sha256, writeSeededFile, writeTree } from './data.ts';
export { CLI, Machine, PASSWORD, REPOSITORY, type Result, type Running, Sandbox } from './sandbox.ts';
export { describeTree, imagesIn, namesIn, storedBytes } from './trees.ts';
export { typist, waitFor } from './waiting.ts';
export { boundByModes, inShell, onTerminal } from './wrappers.ts';
