import type { Session } from '../frame/session.ts';

/** After images were deleted on purpose: says if the host may still have them. The work is done, so this cannot fail. */
export async function tellOfKeptImages({ store, out }: Session, as: 'warn' | 'note' = 'warn'): Promise<void> {
  const kept = await store.keepsDeleted?.().catch(() => undefined);
  for (const line of kept?.split('\n') ?? []) out[as](line);
}
