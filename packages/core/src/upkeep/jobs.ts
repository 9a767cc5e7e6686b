export { check } from './check.ts';
export { collect } from './collect.ts';
export { presentBlocks } from './liveness.ts';
export { repair } from './repair.ts';
export { measureSpace } from './space.ts';
