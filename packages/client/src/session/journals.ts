import type { Volume } from '@ffs/core';
import type { FoundVolume } from './find.ts';
import type { SessionOptions } from './options.ts';

export async function hasLeftJournals(
  { device, store, addresses }: FoundVolume,
  ids: string[],
): Promise<boolean> {
  if (!device.journals || !store.traits.writable) return false;
  for (const id of ids) if ((await device.journals.pending(id, addresses)).abandonedJournals > 0) return true;
  return false;
}

export async function publishLeftJournals(
  { device, addresses }: FoundVolume,
  volume: Volume,
  { onRecovering, onRecoveryFailure, onWarning }: SessionOptions,
): Promise<void> {
  await device.journals?.publish(volume, addresses, onRecovering).catch((error) => {
    if (onRecoveryFailure) return onRecoveryFailure(error);
    onWarning?.(`What an interrupted mount wrote is still waiting on this machine. ${error.message}`);
  });
}

export async function warnOfOtherJournals(
  { device, unlocked, addresses }: FoundVolume,
  { onWarning }: SessionOptions,
): Promise<void> {
  if (!(await device.journals?.hasWorkElsewhere?.(unlocked.id, addresses))) return;
  onWarning?.(
    'An interrupted mount of this volume left changes on this machine, for another path to the store or for a copy of it.',
    'sync-mounted-address',
  );
}
