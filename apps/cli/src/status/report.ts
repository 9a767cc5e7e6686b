import type { Status, StoreSpace } from '@ffs/core';
import { withAdvice } from '../frame/advice.ts';
import { singleCopyWarnings } from '../frame/safety.ts';
import type { Session } from '../frame/session.ts';
import { formatRedundancy } from '../frame/units.ts';

export type Report = Awaited<ReturnType<typeof reportOf>>;

/** What `status` shows, in the form of its JSON. */
export async function reportOf(session: Session, options: { quick?: boolean }) {
  const { volume, store } = session;
  const [status, space, pending] = await Promise.all([
    volume.status({ gains: !options.quick }),
    store.space(),
    session.pending(),
  ]);
  const settings = volume.upkeep?.settings();
  const redundancy = settings?.redundancy ?? { data: 1, parity: 0 };
  return {
    store: store.address,
    format: volume.format,
    formatVersion: volume.formatVersion,
    ...status,
    time: new Date(status.time).toISOString(),
    redundancy: formatRedundancy(redundancy),
    compression: settings?.compression ?? false,
    space,
    pendingBytes: pending.pendingBytes,
    mounts: pending.mounts.map(({ mountPoint, pendingBytes, failure }) => ({
      mountPoint,
      pendingBytes,
      failure,
    })),
    warnings: [
      ...status.warnings.map((warning, i, { length }) =>
        withAdvice(warning, i === length - 1 ? status.next : undefined),
      ),
      ...limitWarnings(status, space),
      ...(store.traits.writable ? singleCopyWarnings(store, redundancy) : []),
    ],
  };
}

function limitWarnings({ storeImages }: Status, { maxImages }: StoreSpace): string[] {
  if (maxImages === undefined || storeImages < maxImages * 0.9) return [];
  return ['The store is near its limit of images. Free some with "ffs gc", or add a store with "ffs pool".'];
}
