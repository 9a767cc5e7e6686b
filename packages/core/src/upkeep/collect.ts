import type { CollectReport, Upkeep } from '../api/volume.ts';
import { inParallel } from '../async.ts';
import { MIB } from '../bytes.ts';
import { sumOf } from '../collections.ts';
import type { Draft, Engine, JobEngine } from '../engine/engine.ts';
import { FfsError } from '../errors.ts';
import { lengthOf, RangeSet } from '../segments/ranges.ts';
import { GRACE_MS } from '../time.ts';
import { planCollection } from './collection-plan.ts';
import { liveBlocks } from './liveness.ts';
import { Marks } from './marks.ts';
import { placeImages } from './placement.ts';
import { rearrange } from './rearrange.ts';
import { findDuplicates, findOrphans } from './strays.ts';
import { Survey } from './survey.ts';
import { thinVersions } from './thinning.ts';

type Options = NonNullable<Parameters<Upkeep['collect']>[0]>;

/** Collecting unasked pays when it marks or frees this much, and this share of what is stored. */
const WORTHWHILE_BYTES = 8 * MIB;
const WORTHWHILE_SHARE = 0.05;

async function collectOnce(engine: JobEngine, options: Options & { graceMs: number }) {
  const { catalog, trees, reader, index } = engine;
  const { graceMs, signal } = options;
  if (engine.view.behind === 'incomplete') {
    throw new FfsError(
      'unreachable',
      'The newest commit has not arrived whole, so nothing is collected. Try again later.',
    );
  }
  if (engine.view.behind) {
    throw new FfsError('damaged', 'The newest commit is corrupt, so nothing is collected.', {
      next: 'check',
    });
  }
  const began = catalog.listedAt;
  const droppedVersions = options.keepVersions ? [] : await thinVersions(engine);
  options.onProgress?.({ step: 'Finding what is in use', done: 0, total: 0 });
  const { live, pinned } = await liveBlocks(engine, signal);
  const runs = await index.filter(engine.state.index, engine.dot, (ref) => live.inside(ref).length > 0);
  for (const ref of runs.flatMap((run) => run.blocks)) live.add(ref);

  const entries = await reader.pages.expand(engine.state.map);
  const dead = new RangeSet(
    entries.flatMap((entry) => entry.extents).flatMap((extent) => live.outside(extent)),
  );
  const orphans = await findOrphans(engine, entries);
  const marks = await Marks.read(trees.blocks, engine.state.collection);
  marks.update(dead, pinned, new Set(orphans.map(({ id }) => id)));
  const ripe = marks.ripe(began, graceMs);
  const plan = planCollection(engine, entries, ripe.ranges, graceMs === 0);
  const ripeOrphans = orphans.filter(({ id }) => ripe.orphans.has(id));
  const bytesOf = (images: typeof orphans) => sumOf(images, ({ image }) => image.size ?? 0);
  const report: CollectReport = {
    versionsDropped: droppedVersions.length,
    droppedVersions,
    imagesDeleted: sumOf([...plan.dropped, ...plan.repacked], ({ ids }) => ids.length) + ripeOrphans.length,
    imagesWritten: 0,
    freedBytes: plan.freedBytes + bytesOf(ripeOrphans),
    waitingBytes: lengthOf(dead) - lengthOf(ripe.ranges) + bytesOf(orphans) - bytesOf(ripeOrphans),
  };
  const worthwhile = Math.max(WORTHWHILE_BYTES, sumOf(entries, ({ size }) => size) * WORTHWHILE_SHARE);
  if (
    options.onlyIfItPays &&
    report.freedBytes + lengthOf(marks.fresh) < worthwhile &&
    ripeOrphans.length === 0
  ) {
    return undefined;
  }
  if (options.dryRun) return { report, isPartial: false };

  const lagMs = Math.min(catalog.lagMs, graceMs);
  const beforeCommit = async (draft: Draft) => {
    const collection = { dot: draft.dot, marks: await marks.write(trees.blocks), time: catalog.now() };
    draft.amend({ collection, index: runs, pins: [] });
  };
  const survey = await Survey.of(engine, { signal });
  const moves = {
    entries,
    ...plan,
    keep: ripe.ranges.outside.bind(ripe.ranges),
    isUnreadable: (entry: (typeof entries)[0]) => !survey.canRead(entry),
  };
  const outcome = await rearrange(engine, moves, { ...options, lagMs, beforeCommit });
  const strays = new Set([...ripeOrphans, ...(await findDuplicates(engine))].map(({ image }) => image));
  await inParallel(strays, 4, (image) => catalog.delete(image));
  // New stripes over images that were already stored may have several of them on one member.
  if (catalog.members.length > 1) await placeImages(engine, await Survey.of(engine, { signal }), options);
  await catalog.handOver();
  const counts = { imagesDeleted: outcome.deleted + strays.size, imagesWritten: outcome.written };
  return { report: { ...report, ...counts }, isPartial: plan.isPartial };
}

/** Thins versions, marks what nothing uses, and drops what has been marked for the whole grace period. */
export async function collect(opened: Engine, options: Options): Promise<CollectReport | undefined> {
  const { catalog } = opened;
  const { graceMs = GRACE_MS, dryRun } = options;
  if (!(graceMs >= 0)) throw new FfsError('usage', 'The grace period cannot be negative.');
  let total: CollectReport | undefined;
  for (let isPartial = true; isPartial; ) {
    await catalog.refreshUntilStable();
    catalog.requireWhole('nothing is collected');
    const pass = await opened.runJob({ readOnly: dryRun }, (engine) =>
      collectOnce(engine, { ...options, graceMs }),
    );
    if (!pass) break;
    const { report } = pass;
    for (const key of ['versionsDropped', 'imagesDeleted', 'imagesWritten', 'freedBytes'] as const)
      report[key] += total?.[key] ?? 0;
    report.droppedVersions.push(...(total?.droppedVersions ?? []));
    total = report;
    isPartial = pass.isPartial;
  }
  return total;
}
