import { nodePlatform } from '@ffs/core/node';
import { mountVolume, requireFuse, withPrimitives } from '@ffs/daemon/mount';
import { withThreads } from '../threads/pool.ts';
import { isBackgroundProcess, leaveParent, reportMounted } from './background.ts';
import type { MountFlags } from './open.ts';
import type { Front } from './run.ts';

export async function fuseFront(mountPoint: string, flags: MountFlags): Promise<Front> {
  const addon = await requireFuse(flags.trace);
  return {
    mountPoint,
    platform: withPrimitives(withThreads(nodePlatform), addon.primitives),
    show: (options) => mountVolume(addon, options),
    announce: (out) => (isBackgroundProcess() ? leaveParent() : reportMounted(out, mountPoint, process.pid)),
  };
}
