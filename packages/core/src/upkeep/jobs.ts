export { check } from './check.ts';
export { collect } from './collect.ts';
export { lostAmong } from './copied.ts';
export { presentBlocks } from './liveness.ts';
export { repair } from './repair.ts';
export { measureSpace } from './space.ts';
