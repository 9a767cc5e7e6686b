import type { FoundVolume } from '../session/find.ts';

/** Throws if a pool with no note was made around stores that must not be merged. Call it before any write there. */
export async function vetUnrecordedPool(found: FoundVolume, pool = found.pool): Promise<void> {
  if (!found.note && pool?.traits.writable && found.unlocked.format === 'native')
    await (await import('./joining.ts')).refuseMisfits(found, pool);
}
