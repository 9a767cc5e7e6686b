export { withPrimitives } from './binding/primitives.ts';
export { COMMIT_MESSAGE, publish, startHousekeeping } from './housekeeping.ts';
export { type Mount, type MountOptions, mountVolume } from './mount.ts';
export {
  canonicalPath,
  detach,
  hasJournal,
  isMounted,
  isStale,
  prepareMountPoint,
} from './mount-point.ts';
export { requireFuse } from './requirements.ts';
export { deadWithoutJournal, hasDetachedTracelessMount, tracelessMountPoints } from './traceless.ts';
