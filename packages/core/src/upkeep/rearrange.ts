import type { LongTask } from '../api/volume.ts';
import { compareText } from '../collections.ts';
import { sweep } from '../commits/sweep.ts';
import type { Draft, JobEngine } from '../engine/engine.ts';
import { ignoring, throwIfCancelled } from '../errors.ts';
import { uploadImage } from '../images/batch.ts';
import { type Extent, type ImageEntry, idOf } from '../images/image-entry.ts';
import { type Parcel, Repacker } from '../segments/parcel.ts';
import { RangeSet, type SegmentRange } from '../segments/ranges.ts';
import { writePages } from '../segments/segment-map.ts';
import { updateShareImages } from '../shares/publish.ts';
import { planProtection } from './protection.ts';

export interface Moves {
  /** Every image of the map. */
  entries: ImageEntry[];
  /** Images that go, with nothing copied out of them. */
  dropped: ImageEntry[];
  /** Images that go, after what `keep` gives of each extent has been copied. */
  repacked: ImageEntry[];
  keep(extent: Extent): SegmentRange[];
  /** Images that cannot be read, and so stay as they are. */
  isUnreadable(entry: ImageEntry): boolean;
  /** Blocks that were saved from dropped images. */
  rescued?: Parcel;
}

/** Copies the kept ranges into new images, and gives what was left over. */
async function repack(
  engine: JobEngine,
  images: ImageEntry[],
  keep: Moves['keep'],
  step: () => void,
): Promise<Parcel> {
  const { outbox, commits } = engine;
  const repacker = new Repacker(outbox);
  const copied = new RangeSet();
  const firstSegment = (image: ImageEntry) => image.extents[0]?.segment ?? '';
  for (const image of images.toSorted((a, b) => compareText(firstSegment(a), firstSegment(b)))) {
    step();
    const parts = image.extents.flatMap((extent, index) =>
      keep(extent)
        .flatMap((part) => copied.outside(part))
        .map((part) => ({ index, part })),
    );
    if (parts.length === 0) continue;
    const body = await commits.body(image);
    for (const { index, part } of parts) {
      repacker.copy(image, body, index, part);
      copied.add(part);
    }
    await outbox.drain();
  }
  return repacker.finish();
}

/** The body of an image that is about to lose its parity. If only that parity could give it, it is stored again. */
async function soundBody(
  { reader, catalog, environment }: JobEngine,
  image: ImageEntry,
): Promise<Uint8Array> {
  const copy = await reader.fetcher.copy(image).catch(ignoring('damaged'));
  if (copy) return copy;
  const id = idOf(image);
  const [body, bad] = [await reader.body(image), catalog.uploadsOf(id)];
  const stored = await uploadImage(environment, { ...image, id, body: [body] });
  for (const upload of bad) if (upload.locator !== stored.locator) await catalog.delete(upload);
  return body;
}

/** A page that lists a removed image is replaced. Its other entries go to a new page, never into the commit. */
async function replacePages(engine: JobEngine, removed: Set<string>, lost: ImageEntry[]): Promise<void> {
  const remaining = new Map<string, ImageEntry>();
  for (const page of engine.state.map.filter((entry) => entry.span)) {
    const entries = lost.includes(page) ? [] : await engine.reader.pages.read(page);
    if (![page, ...entries].some((entry) => removed.has(idOf(entry)))) continue;
    removed.add(idOf(page));
    for (const entry of entries) if (!removed.has(idOf(entry))) remaining.set(idOf(entry), entry);
  }
  writePages(engine.outbox.batch, [...remaining.values()]);
}

/**
 * Carries out the moves, brings redundancy to its setting, commits, renews the shares, and only then deletes.
 * `beforeCommit` makes the job's own changes to the state.
 */
export async function rearrange(
  engine: JobEngine,
  moves: Moves,
  options: LongTask & { lagMs: number; beforeCommit(draft: Draft): Promise<void> },
) {
  const { outbox } = engine;
  const removed = new Set([...moves.dropped, ...moves.repacked].map(idOf));
  const plan = planProtection(engine, moves.entries, removed);
  const readable = (entries: ImageEntry[]) => entries.filter((entry) => !moves.isUnreadable(entry));
  const [toRewrite, toStripe] = [readable(plan.toRewrite), readable(plan.toStripe)];
  // Parity is what may yet rebuild an unreadable image, should its other members come back.
  const stuck = new Set(
    moves.entries.filter((entry) => moves.isUnreadable(entry) && !removed.has(idOf(entry))).map(idOf),
  );
  const obsolete = plan.obsoleteParity.filter(
    ({ stripe }) => !stripe?.members.some((member) => stuck.has(idOf(member))),
  );
  for (const entry of [...toRewrite, ...obsolete]) removed.add(idOf(entry));

  const exposed = new Set(obsolete.flatMap(({ stripe }) => stripe?.members.map(idOf) ?? []));
  const leftBare = moves.entries.filter(
    (entry) => exposed.has(idOf(entry)) && !removed.has(idOf(entry)) && !toStripe.includes(entry),
  );

  const total = moves.repacked.length + toRewrite.length + toStripe.length + leftBare.length;
  let done = 0;
  const step = () => {
    throwIfCancelled(options.signal);
    options.onProgress?.({ step: 'Rewriting images', done: ++done, total });
  };
  const leftover = await repack(engine, [...moves.repacked, ...toRewrite], moves.keep, step);
  if (moves.rescued) leftover.append(moves.rescued);
  for (const image of toStripe) {
    step();
    await outbox.batch.protect(image, async () => [await soundBody(engine, image)]);
    await outbox.drain();
  }
  for (const image of leftBare) {
    step();
    await soundBody(engine, image);
  }
  await replacePages(engine, removed, moves.dropped);
  await engine.prepare(options.beforeCommit);
  const written = outbox.batch.entries;
  await engine.rearrange({ removed, leftover });

  await updateShareImages(engine, engine.state);
  const { deleted, keptForRepair } = engine.view.behind
    ? { deleted: [], keptForRepair: [] }
    : await sweep(engine, engine.state, { lagMs: options.lagMs, thorough: true, base: moves.entries });
  await engine.catalog.handOver();
  return {
    written: written.length + 1,
    protectedImages: toRewrite.length + toStripe.length,
    deleted: deleted.length,
    keptForRepair,
  };
}
