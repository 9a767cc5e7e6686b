import {
  FfsError,
  hasCode,
  isLabel,
  type LongTask,
  type Secret,
  type Store,
  type StoredImage,
  type Volume,
} from '@ffs/core';
import { type HostStore, isIndexLabel, labelsOf, listImages, ownImages, saltOf } from '@ffs/stores/portable';
import { upkeepOf } from '../pool/record.ts';
import { borrowed } from '../session/borrowed.ts';
import type { Device } from '../session/device.ts';
import { FoundVolume } from '../session/find.ts';
import { openSession, type Session } from '../session/session.ts';

/** It goes by the store alone: no mark, journal or further member counts. */
function confined({ platform, canonicalAddress }: Device): Device {
  return { platform, canonicalAddress, openPool: async () => undefined };
}

/** The volume that the secret finds in `store`, already closed. */
export async function glance(device: Device, secret: Secret, store: HostStore) {
  const found = await FoundVolume.in(confined(device), borrowed(store), secret, { format: 'native' }).catch(
    // A store is copied whether it opens or not.
    (error) =>
      error instanceof FfsError && error.code !== 'unreachable' ? undefined : Promise.reject(error),
  );
  await found?.close();
  return found;
}

/** The pool of which `store` is only a part, as far as the secret shows. */
export async function poolBeyond(device: Device, secret: Secret, store: HostStore) {
  return (await glance(device, secret, store))?.store.traits.partOfPool;
}

/** Undefined if the secret opens nothing. */
export async function look<T>(
  device: Device,
  store: HostStore,
  secret: Secret,
  at: (session: Session) => Promise<T>,
  format: 'native' | 'classic' = 'native',
) {
  const session = await openSession(confined(device), borrowed(store), secret, {
    readOnly: true,
    format,
  }).catch((error) => (hasCode(error, 'no-volume') ? undefined : Promise.reject(error)));
  return session && at(session).finally(() => session.close());
}

/**
 * The `outdated` images of `volume`, and of the one that a rekey has replaced. No key to that one is left, so it is
 * known by its salt, and by having reached the target first.
 */
async function ofLineage(volume: Volume, target: Store, outdated: StoredImage[]): Promise<StoredImage[]> {
  const isOwn = ({ label }: StoredImage) => upkeepOf(volume).recognises(label);
  if (!volume.formerIds?.length || outdated.every(isOwn)) return outdated.filter(isOwn);
  const own = (await listImages(target)).images.filter(isOwn);
  const salts = new Set(own.map(({ label }) => saltOf(label)));
  const arrivalOf = (images: StoredImage[]) =>
    images.reduce((first, { time }) => Math.min(first, time), Infinity);
  const arrival = arrivalOf(own);
  const related = outdated.filter(({ label }) => isLabel(label) && salts.has(saltOf(label)));
  if (!related.some((image) => !isOwn(image) && image.time <= arrival)) return outdated.filter(isOwn);
  // A copy of both volumes brings the new one's data before the old one's index.
  const index = own.filter(({ label }) => isIndexLabel(label));
  const latest = index.length > 0 ? arrivalOf(index) : arrival;
  return related.filter((image) => isOwn(image) || image.time <= latest);
}

/**
 * Only the password tells an image that a store has deleted from one that it has lost. This gives those of the
 * `outdated` images of `target` that the secret shows `source` can do without, and throws if it shows a loss.
 */
export async function approvePruning(
  device: Device,
  secret: Secret,
  { source, target, outdated }: { source: HostStore; target: Store; outdated: StoredImage[] },
  task: LongTask = {},
): Promise<StoredImage[]> {
  const labels = new Set(outdated.map(({ label }) => label));
  const refusal = (what: string) =>
    new FfsError(
      'damaged',
      `${source.address} has lost ${what} that ${target.address} holds, so nothing was deleted there. ` +
        'Copy the other way to restore them.',
      { next: 'accept-rollback' },
    );
  const going = await look(device, source, secret, async (session) => {
    session.requireNewestState('nothing was deleted from the target');
    const lost = await upkeepOf(session.volume).lostAmong([...labels], task);
    if (lost.length > 0) throw refusal(`${lost.length} of the images`);
    const own = labelsOf((await session.volume.images()).filter(({ role }) => role !== 'other'));
    const all = await ownImages(source, (await listImages(source)).images);
    // Beside another volume, images that this one does not know may be what that has lost.
    return all.every(({ label }) => own.has(label)) && ofLineage(session.volume, target, outdated);
  });
  if (going) return going;
  const images = await look(device, target, secret, ({ volume }) => volume.images());
  const own = labelsOf(images?.filter(({ role }) => role !== 'other') ?? []);
  if (going === false) return outdated.filter(({ label }) => own.has(label));
  if ([...own].some((label) => !labels.has(label))) {
    throw new FfsError(
      'damaged',
      `The password opens the volume in ${target.address} but not in ${source.address}, so nothing was deleted. ` +
        'If it was changed, give the new one. Otherwise copy the other way to restore the key images.',
    );
  }
  const classic = outdated.filter(({ label }) => !isLabel(label));
  if (classic.length === 0) return [];
  const report = await look(device, source, secret, ({ volume }) => volume.check(task), 'classic');
  if (report?.ok === false) throw refusal('images, and perhaps some');
  return report ? classic : [];
}
