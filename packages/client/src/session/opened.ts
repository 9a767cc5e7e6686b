import type { OpenOptions, Unlocked, Volume } from '@ffs/core';

/** Opens the newest state that can be read, for one piece of work. */
export async function withOpened<T>(
  unlocked: Unlocked,
  options: OpenOptions,
  work: (volume: Volume) => Promise<T>,
): Promise<T> {
  const volume = await unlocked.open({ ...options, salvage: true });
  try {
    return await work(volume);
  } finally {
    await volume.close();
  }
}
