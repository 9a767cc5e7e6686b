import type { StateReader } from '../engine/engine.ts';
import { FfsError } from '../errors.ts';
import type { ImageEntry } from '../images/image-entry.ts';
import { noteImages } from '../keys/notes.ts';
import { RangeSet } from '../segments/ranges.ts';
import { holdsContents } from './collection-plan.ts';
import { findRetired } from './retired.ts';
import { findOrphans } from './strays.ts';
import { mayLag, type Survey } from './survey.ts';

/**
 * With no note, only the images that it lacks tell a member of a pool from a whole store. Commits may be where those
 * are, and use what seems unused here. Gives the reason not to collect, if there is one. `listedBefore`
 * has the ids that the store showed when the collection began, since other writers fold commits meanwhile.
 */
export async function doubtOfWholeness(
  engine: StateReader,
  survey: Survey,
  ripe: RangeSet,
  listedBefore: Set<string>,
) {
  const { catalog, environment } = engine;
  if (noteImages(environment).length > 0) return undefined;
  const isListed = (id: string) => listedBefore.has(id) || catalog.has(id);
  // A writer that is killed between a commit's copies leaves it one short.
  const isThere = ({ kind, ids }: ImageEntry) =>
    kind === 'commit' ? ids.some(isListed) : ids.every(isListed);
  if (survey.entries.every(isThere)) return undefined;
  const held = new RangeSet(survey.entries.filter(isThere).flatMap(({ extents }) => extents));
  // Another collector may have repacked it, or one in a full store have deleted it ahead of its commit.
  const isCollected = (entry: ImageEntry) => {
    const kept = entry.extents.flatMap((extent) => ripe.outside(extent));
    return kept.length > 0 ? kept.every((part) => held.outside(part).length === 0) : holdsContents(entry);
  };
  const retired = await findRetired(engine, survey);
  // Redundancy makes up for one member, but perhaps not for its share of an unseen commit's uploads.
  const hasOrphans = (await findOrphans(engine, survey.entries)).length > 0;
  // Where there is no room to rebuild an image, only a collection can make some.
  const { freeBytes = Infinity } = await catalog.store.space();
  const mayWait = (entry: ImageEntry) => survey.canRead(entry) && (!hasOrphans || entry.size > freeBytes);
  const missing = survey.entries.filter(
    (entry) => !(isThere(entry) || isCollected(entry) || retired.has(entry) || mayWait(entry)),
  );
  if (missing.length === 0) return undefined;
  const message = `${catalog.store.address} lacks ${missing.length} of the volume's images, so nothing is collected.`;
  if (mayLag(engine))
    return new FfsError('unreachable', `${message} Its listings can lag, so try again later.`);
  return new FfsError('damaged', `${message} If it is a member of a pool, open the whole pool instead.`, {
    next: 'check',
  });
}
