import { fileURLToPath } from 'node:url';
import { nodePlatform } from '@ffs/core/node';
import { loadAddon, mountVolume, withPrimitives } from '@ffs/daemon/mount';
import { withThreads } from '../threads/pool.ts';
import { isBackgroundProcess, leaveParent, reportMounted } from './background.ts';
import type { MountFlags } from './open.ts';
import type { Front } from './run.ts';

/** The build puts the binding's source beside the bundle. */
const BINDING_SOURCE = fileURLToPath(new URL('fuse', import.meta.url));

export async function fuseFront(mountPoint: string, flags: MountFlags): Promise<Front> {
  const addon = await loadAddon(BINDING_SOURCE, flags.trace);
  return {
    mountPoint,
    platform: withPrimitives(withThreads(nodePlatform), addon.primitives),
    show: (options) => mountVolume(addon, options),
    announce: (out) => (isBackgroundProcess() ? leaveParent() : reportMounted(out, mountPoint, process.pid)),
  };
}
