import { FfsError, isLabel, type LongTask, type StoredImage } from '@ffs/core';
import { type HostStore, isIndexLabel, labelsOf, listImages, ownImages, saltOf } from '@ffs/stores/portable';
import { upkeepOf } from '../pool/record.ts';
import type { Session } from '../session/session.ts';
import type { Onlooker } from './onlooker.ts';

interface Pruning {
  source: HostStore;
  target: HostStore;
  /** The images of the target that the source lacks. */
  outdated: StoredImage[];
}

function lossIn({ source, target }: Pruning, what: string): FfsError {
  return new FfsError(
    'damaged',
    `${source.address} has lost ${what} that ${target.address} holds, so nothing was deleted there. ` +
      'Copy the other way to restore them.',
    { next: 'accept-rollback' },
  );
}

/**
 * The `outdated` images of a volume, and of the one that a rekey has replaced. No key to that one is left, so it is
 * known by its salt, and by having reached the target first.
 */
async function ofLineage(isOwn: (image: StoredImage) => boolean, { target, outdated }: Pruning) {
  if (outdated.every(isOwn)) return outdated;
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

async function spareOfNative(session: Session, pruning: Pruning, task: LongTask): Promise<StoredImage[]> {
  const { volume } = session;
  const { source, outdated } = pruning;
  const isOwn = ({ label }: StoredImage) => upkeepOf(volume).recognises(label);
  session.requireNewestState('nothing was deleted from the target');
  const lost = await upkeepOf(volume).lostAmong([...labelsOf(outdated)], task);
  if (lost.length > 0) throw lossIn(pruning, `${lost.length} of the images`);
  // Beside another volume, images that this one does not know may be what that has lost.
  const isAlone = (await ownImages(source, await volume.images())).every(isOwn);
  return isAlone && volume.formerIds?.length ? ofLineage(isOwn, pruning) : outdated.filter(isOwn);
}

/** For a source in which the secret opens no native volume: throws if it has images of the one in the target. */
async function requireNoLostKeys(onlooker: Onlooker, { source, target, outdated }: Pruning): Promise<void> {
  const lacked = labelsOf(outdated);
  const images = await onlooker.look(target, ({ volume }) => volume.images());
  if (!images?.some(({ role, label }) => role !== 'other' && !lacked.has(label))) return;
  throw new FfsError(
    'damaged',
    `The password opens the volume in ${target.address} but not in ${source.address}, so nothing was deleted. ` +
      'If it was changed, give the new one. Otherwise copy the other way to restore the key images.',
  );
}

async function spareOfClassic(onlooker: Onlooker, pruning: Pruning, task: LongTask): Promise<StoredImage[]> {
  const classic = pruning.outdated.filter(({ label }) => !isLabel(label));
  if (classic.length === 0) return [];
  const report = await onlooker.look(pruning.source, ({ volume }) => volume.check(task), 'classic');
  if (report?.ok === false) throw lossIn(pruning, 'images, and perhaps some');
  return report ? classic : [];
}

/**
 * Only the password tells an image that a store has deleted from one that it has lost. This gives those of the
 * outdated images that it shows the source can do without, and throws if it shows a loss.
 */
export async function approvePruning(onlooker: Onlooker, pruning: Pruning, task: LongTask = {}) {
  const spare = await onlooker.look(pruning.source, (session) => spareOfNative(session, pruning, task));
  if (spare) return spare;
  await requireNoLostKeys(onlooker, pruning);
  return spareOfClassic(onlooker, pruning, task);
}
