import { FfsError, hasCode, type LongTask, type Secret, type Store, type StoredImage } from '@ffs/core';
import type { HostStore } from '@ffs/stores/portable';
import { upkeepOf } from '../pool/record.ts';
import { borrowed } from '../session/borrowed.ts';
import type { Device } from '../session/device.ts';
import { openSession, type Session } from '../session/session.ts';

/** Undefined if the secret opens nothing. It goes by the store alone: no mark, journal or further member counts. */
async function look<T>(
  { platform, canonicalAddress }: Device,
  store: HostStore,
  secret: Secret,
  at: (session: Session) => Promise<T>,
) {
  const device = { platform, canonicalAddress, openPool: async () => undefined };
  const session = await openSession(device, borrowed(store), secret, {
    readOnly: true,
    format: 'native',
  }).catch((error) => (hasCode(error, 'no-volume') ? undefined : Promise.reject(error)));
  return session && at(session).finally(() => session.close());
}

/**
 * Only the password tells an image that a store has deleted from one that it has lost. This throws unless `source`
 * can do without the `outdated` images of `target`, and is false if the secret is for neither.
 */
export async function approvePruning(
  device: Device,
  secret: Secret,
  { source, target, outdated }: { source: HostStore; target: Store; outdated: StoredImage[] },
  task: LongTask = {},
): Promise<boolean> {
  const labels = new Set(outdated.map(({ label }) => label));
  const lost = await look(device, source, secret, (session) => {
    session.requireNewestState('nothing was deleted from the target');
    return upkeepOf(session.volume).lostAmong([...labels], task);
  });
  if (lost?.length === 0) return true;
  if (lost) {
    throw new FfsError(
      'damaged',
      `${source.address} has lost ${lost.length} of the images that ${target.address} holds, so nothing was deleted there. ` +
        'Copy the other way to restore them.',
      { next: 'accept-rollback' },
    );
  }
  const images = await look(device, target, secret, ({ volume }) => volume.images());
  if (!images?.some(({ role, label }) => role !== 'other' && !labels.has(label))) return false;
  throw new FfsError(
    'damaged',
    `The password opens the volume in ${target.address} but not in ${source.address}, so nothing was deleted. ` +
      'If it was changed, give the new one. Otherwise copy the other way to restore the key images.',
  );
}
