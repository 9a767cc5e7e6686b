import { borrowed, FoundVolume } from '@ffs/client';
import type { CommonOptions } from '../frame/command.ts';
import { deviceOf, findOptionsOf } from '../frame/device.ts';
import { readSecret } from '../frame/session.ts';
import { withStore } from '../frame/store.ts';

/** It does not open the volume, whose newest state may be on the very member that is gone. */
export function withFoundVolume(
  address: string,
  options: CommonOptions,
  work: (found: FoundVolume) => Promise<void>,
): Promise<void> {
  return withStore(address, options, {}, async (store) => {
    const secret = await readSecret(undefined, options);
    const found = await FoundVolume.in(deviceOf(options), borrowed(store), secret, findOptionsOf(options));
    await work(found).finally(() => found.close());
  });
}
