import { inParallel } from '../async.ts';
import { KIB, MIB } from '../bytes.ts';
import { sumOf } from '../collections.ts';
import type { StateReader } from '../engine/engine.ts';
import { FfsError, ignoring } from '../errors.ts';
import type { OwnImage } from '../images/catalog.ts';
import { type ImageEntry, idOf } from '../images/image-entry.ts';
import { stripesOf } from '../images/stripes.ts';
import { holdsContents } from './collection-plan.ts';

/** Room for a commit's own record and metadata. */
const COMMIT_BYTES = 512 * KIB;

/** The images of file contents among `dead`, less those that are needed to rebuild another. */
async function expendable({ reader }: StateReader, entries: ImageEntry[], dead: ImageEntry[]) {
  const found = new Map(dead.filter(holdsContents).map((image) => [idOf(image), image]));
  const deadIds = new Set(dead.map(idOf));
  for (const { members } of stripesOf(entries)) {
    if (!members.some((member) => found.has(idOf(member)))) continue;
    for (const member of members.filter((member) => !deadIds.has(idOf(member)))) {
      if (await reader.fetcher.copy(member).catch(ignoring('damaged'))) continue;
      for (const other of members) found.delete(idOf(other));
    }
  }
  return [...found.values()];
}

/**
 * In a store that takes no commit, deletes ahead of the commit what that is about to drop. After a crash these
 * images are missing, but the tree is whole and the same collection finishes the job.
 */
export async function makeRoom(
  engine: StateReader,
  entries: ImageEntry[],
  dead: ImageEntry[],
  orphans: OwnImage[],
) {
  const { catalog, state } = engine;
  const ids = (await expendable(engine, entries, dead)).flatMap((image) => image.ids);
  const images = [...ids.flatMap((id) => catalog.uploadsOf(id)), ...orphans.map(({ image }) => image)];
  await inParallel(images, 4, (image) => catalog.delete(image));
  const { freeBytes = sumOf(images, ({ size }) => size ?? 0) } = await catalog.store.space();
  // What is written takes its redundancy too, and the padding of its images.
  const room = freeBytes / (state.settings.redundancy.parity + 1) / 1.15 - COMMIT_BYTES;
  return { deleted: images.length, room };
}

/** `keptBytes` is what the smallest repack would have to write. */
export function tooFull({ state }: StateReader, keptBytes: number, cause?: unknown): FfsError {
  const needed = Math.ceil(
    ((keptBytes + COMMIT_BYTES) * 1.15 * (state.settings.redundancy.parity + 1)) / MIB,
  );
  const message = `The store is too full to be collected: no whole image can go yet, and the rest takes about ${needed} MiB of room.`;
  if (keptBytes > 0)
    return new FfsError('full', `${message} Make that much there for a moment, and try again.`);
  return new FfsError('full', message, { cause, next: 'free-space' });
}
