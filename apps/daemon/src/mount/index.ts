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
  sourceAt,
} from './mount-point.ts';
export { requireFuse } from './requirements.ts';
export {
  deadWithoutJournal,
  detachedTracelessMounts,
  endsInFailure,
  runningTracelessMounts,
  tracelessMountPoints,
} from './traceless.ts';
