import { setFlagsFromString } from 'node:v8';
import { nodePlatform } from '@ffs/core/node';
import { mountVolume, requireFuse, withPrimitives } from '@ffs/daemon/mount';
import { withThreads } from '../threads/pool.ts';
import { isBackgroundProcess, leaveParent, reportMounted } from './background.ts';
import type { MountFlags } from './open.ts';
import type { Front } from './run.ts';

/**
 * A copy of some thousand files is over before V8 would have optimised the code for it. These skip the interpreter,
 * and make the optimiser quicker.
 */
const QUICK_START =
  '--always-sparkplug --no-lazy-feedback-allocation --max-inlined-bytecode-size-cumulative=200';

export async function fuseFront(mountPoint: string, flags: MountFlags): Promise<Front> {
  const addon = await requireFuse(flags.trace);
  return {
    mountPoint,
    platform: withPrimitives(withThreads(nodePlatform), addon.primitives),
    show(options) {
      setFlagsFromString(QUICK_START);
      return mountVolume(addon, options);
    },
    announce: (out) => (isBackgroundProcess() ? leaveParent() : reportMounted(out, mountPoint, process.pid)),
  };
}
