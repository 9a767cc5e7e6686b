import { toHex } from '../bytes.ts';
import { compareText, groupBy } from '../collections.ts';
import { Seen } from '../commits/seen.ts';
import { MAPPED_KINDS } from '../commits/sweep.ts';
import type { StateReader } from '../engine/engine.ts';
import { ignoring } from '../errors.ts';
import type { OwnImage } from '../images/catalog.ts';
import type { ImageEntry } from '../images/image-entry.ts';
import { INDEX_FOLDER, pathOfLabel } from '../images/names.ts';
import { LEASE_MS } from '../time.ts';

const PNG_END = '49454e44ae426082';

/** Images that were uploaded for a commit which has not come. */
export async function findOrphans(engine: StateReader, entries: ImageEntry[]): Promise<OwnImage[]> {
  const mapped = new Set(entries.flatMap(({ ids }) => ids));
  const seen = new Seen(engine.trees, engine.state.seen);
  const orphans: OwnImage[] = [];
  for (const own of engine.catalog.own(engine.environment.keyring)) {
    const isCandidate = own.kind !== 'commit' && MAPPED_KINDS.includes(own.kind) && !mapped.has(own.id);
    if (isCandidate && !(await seen.has(own.dot))) orphans.push(own);
  }
  return orphans;
}

/**
 * Deletes what a killed upload left cut short under its final name, as release 1 did through rclone. It would fail
 * every copy. Within the lease it may still be under way.
 */
export async function deleteCutOrphans(engine: StateReader, entries: ImageEntry[]): Promise<void> {
  const { catalog, environment, reader } = engine;
  for (const { id, image } of await findOrphans(engine, entries)) {
    if (catalog.now() - image.time < LEASE_MS) continue;
    const fetched = await catalog.store.get(image.locator).catch(ignoring('image-missing'));
    if (!fetched || toHex(fetched.bytes.subarray(-8)) === PNG_END) continue;
    if (await reader.fetcher.verifiedPayload({ id, image }).catch(ignoring('damaged', 'image-missing')))
      continue;
    await catalog.delete(image);
    environment.warn(`Image ${id} was an upload that never finished, and is deleted. No file used it.`);
  }
}

const isMisnamed = ({ format, image }: OwnImage) => format === 2 && image.name !== pathOfLabel(image.label);

/** Whether a head lies outside an index that opens by itself, as when an export is put into an older copy. */
export function hasHeadOutsideIndex({ catalog, environment, view }: StateReader): boolean {
  const own = catalog.own(environment.keyring);
  const index = own.filter(({ image }) => image.name.startsWith(`${INDEX_FOLDER}/`));
  if (!['slot', 'commit'].every((kind) => index.some((image) => image.kind === kind))) return false;
  const indexed = new Set(index.map(({ image }) => image.member));
  const isOutside = (upload: OwnImage) =>
    upload.format === 2 && indexed.has(upload.image.member) && !index.includes(upload);
  return view.heads.some(({ entry }) => {
    const uploads = own.filter(({ id }) => entry.ids.includes(id));
    return uploads.length > 0 && uploads.every(isOutside);
  });
}

/** Second uploads of an image. Every collector keeps the same one, once it has proved good. */
export async function findDuplicates(engine: StateReader): Promise<OwnImage[]> {
  const { catalog, environment, reader } = engine;
  // An upload on another member is no spare: the first member may be leaving the pool.
  const groups = groupBy(catalog.own(environment.keyring), (own) => `${own.image.label} ${own.image.member}`);
  const duplicates: OwnImage[] = [];
  for (const group of groups.values()) {
    if (group.length === 1) continue;
    const [lowest, ...others] = group.sort(
      (a, b) => +isMisnamed(a) - +isMisnamed(b) || compareText(a.image.locator, b.image.locator),
    );
    const isGood = await reader.fetcher.verifiedPayload(lowest).catch(ignoring('damaged', 'image-missing'));
    if (isGood) duplicates.push(...others);
  }
  return duplicates;
}
