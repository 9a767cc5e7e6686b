import type { LongTask } from '../api/volume.ts';
import type { StateReader } from '../engine/engine.ts';
import { hasCode, throwIfCancelled } from '../errors.ts';
import { uploadImage } from '../images/batch.ts';
import { type ImageEntry, idOf } from '../images/image-entry.ts';
import { ParitySums } from '../images/parity.ts';
import type { Survey } from './survey.ts';

/** One copy of an image that is lost, or that shares a pool's member with too many of its own group. */
interface Misplaced {
  entry: ImageEntry;
  id: string;
  /** How many of its group each member has. */
  load: Map<string | undefined, number>;
}

/** The images that protect each other. */
function groupsOf({ entries, stripes }: Survey): ImageEntry[][] {
  const byId = new Map(entries.map((entry) => [idOf(entry), entry]));
  const groups = stripes.map(({ members, parity }) => [
    ...members.flatMap((member) => byId.get(idOf(member)) ?? []),
    ...parity,
  ]);
  const striped = new Set(groups.flat());
  return [...groups, ...entries.filter((entry) => !striped.has(entry)).map((entry) => [entry])];
}

export function misplacedImages({ catalog }: StateReader, survey: Survey): Misplaced[] {
  const misplaced = new Map<string, Misplaced>();
  for (const group of groupsOf(survey)) {
    const copies = group.flatMap((entry) => entry.ids.map((id) => ({ entry, id })));
    const share = Math.ceil(copies.length / catalog.members.length);
    const load = new Map(catalog.members.map((member) => [member, 0]));
    for (const { entry, id } of copies) {
      const home = catalog
        .uploadsOf(id)
        .find((image) => survey.isSound(image) && (load.get(image.member) ?? 0) < share);
      if (home) load.set(home.member, (load.get(home.member) ?? 0) + 1);
      else if (survey.canRead(entry)) misplaced.set(id, { entry, id, load });
    }
  }
  return [...misplaced.values()];
}

async function bodyOf({ reader }: StateReader, survey: Survey, entry: ImageEntry): Promise<Uint8Array> {
  if (!entry.stripe || survey.isGood(idOf(entry))) return reader.body(entry);
  const sums = new ParitySums(entry.stripe.row + 1, entry.size);
  for (const [index, member] of entry.stripe.members.entries()) {
    sums.add(index, [await reader.fetcher.body(member, async () => survey.stripes)]);
  }
  return sums.rows[entry.stripe.row];
}

/** Stores lost images again, exactly as they were, and spreads each group over a pool. Gives how many. */
export async function placeImages(engine: StateReader, survey: Survey, task: LongTask): Promise<number> {
  const { catalog, environment } = engine;
  const misplaced = misplacedImages(engine, survey);
  let done = 0;
  for (const { entry, id, load } of misplaced) {
    throwIfCancelled(task.signal);
    const old = catalog.uploadsOf(id);
    const body = [await bodyOf(engine, survey, entry)];
    const members = [...load].sort(([, a], [, b]) => a - b);
    for (const [i, [member, count]] of members.entries()) {
      // No member with a smaller share of the group has taken it, so it may as well stay.
      if (old.some((image) => image.member === member && survey.isSound(image))) break;
      const stored = await uploadImage(environment, { ...entry, id, body }, { member }).catch((error) => {
        if (i === members.length - 1 || !hasCode(error, 'full', 'EROFS')) throw error;
      });
      if (!stored) continue;
      load.set(member, count + 1);
      survey.corrupt.delete(stored.locator);
      // In a folder or bucket the new file has taken the place of the old.
      for (const image of old) if (image.locator !== stored.locator) await catalog.delete(image);
      done++;
      task.onProgress?.({ step: 'Rebuilding images', done, total: misplaced.length });
      break;
    }
  }
  return done;
}
