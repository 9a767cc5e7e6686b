import { requireSafeTarget } from '@ffs/client';
import type { HostStore } from '@ffs/stores';
import type { CommonOptions } from '../frame/command.ts';
import { deviceOf } from '../frame/device.ts';
import { givenPassword, mainPassword } from '../frame/password.ts';

/** Goes by a given password, and asks for none. */
export async function checkTarget(
  copy: { source: HostStore; target: HostStore; prune?: boolean },
  options: CommonOptions,
): Promise<void> {
  const password = await givenPassword(mainPassword(options));
  if (password && !options.acceptRollback) await requireSafeTarget(deviceOf(options), { password }, copy);
}
