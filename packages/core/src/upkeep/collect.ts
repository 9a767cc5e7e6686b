import type { CollectReport, Upkeep } from '../api/volume.ts';
import { inParallel } from '../async.ts';
import { MIB } from '../bytes.ts';
import { sumOf } from '../collections.ts';
import type { Draft, Engine, JobEngine } from '../engine/engine.ts';
import { FfsError, hasCode } from '../errors.ts';
import { deleteForGood } from '../history/deletion.ts';
import { forgetPaths, forgettable } from '../history/forget.ts';
import type { OwnImage } from '../images/catalog.ts';
import { markIfEmptied, requireIndex } from '../keys/fence.ts';
import { deleteRemovedSlots } from '../keys/removed.ts';
import { lengthOf, RangeSet } from '../segments/ranges.ts';
import { GRACE_MS } from '../time.ts';
import { holdsContents, planCollection } from './collection-plan.ts';
import { doubtOfWholeness } from './elsewhere.ts';
import { makeRoom, tooFull } from './full-store.ts';
import { Grace } from './grace.ts';
import { liveBlocks } from './liveness.ts';
import { Marks } from './marks.ts';
import { placeImages } from './placement.ts';
import { rearrange } from './rearrange.ts';
import { findDuplicates, findOrphans } from './strays.ts';
import { Survey } from './survey.ts';
import { thinVersions } from './thinning.ts';

type Options = NonNullable<Parameters<Upkeep['collect']>[0]>;

interface Pass extends Options {
  graceMs: number;
  /** What changes that wait for room still need. */
  spared: RangeSet | undefined;
  /** The writers of earlier passes that found the store full. If there are any, this one deletes before it writes. */
  refused: Set<string>;
  /** The caller's writer, if all that it had is stored. Its orphans are then of writes under way. */
  caller: string | undefined;
}

/** Collecting unasked pays when it marks or frees this much, and this share of what is stored. */
const WORTHWHILE_BYTES = 8 * MIB;
const WORTHWHILE_SHARE = 0.05;

const bytesOf = (images: OwnImage[]) => sumOf(images, ({ image }) => image.size ?? 0);

function requireNewest({ view, state, environment }: JobEngine): void {
  requireIndex(environment, state, 'nothing is collected');
  if (view.behind === 'incomplete') {
    throw new FfsError(
      'unreachable',
      'The newest commit has not arrived whole, so nothing is collected. Try again later.',
    );
  }
  if (view.behind) {
    throw new FfsError('damaged', 'The newest commit is corrupt, so nothing is collected.', {
      next: 'check',
    });
  }
}

/** Finds what nothing uses, and which of that has waited out the grace period. */
async function findUnused(engine: JobEngine, pass: Pass) {
  const { reader, outbox } = engine;
  const grace = await Grace.of(engine, pass.graceMs, pass);
  pass.onProgress?.({ step: 'Finding what is in use', done: 0, total: 0 });
  const { live, pinned } = await liveBlocks(engine, pass.signal);
  const index = await engine.index.sift(engine.state, {
    keeps: (ref) => live.inside(ref).length > 0,
    room: () => outbox.drain(),
  });
  for (const ref of index.staying) live.add(ref);

  const entries = await reader.pages.expand(engine.state.map);
  const dead = new RangeSet(
    entries
      .flatMap((entry) => entry.extents)
      .flatMap((extent) => live.outside(extent))
      .flatMap((extent) => pass.spared?.outside(extent) ?? extent),
  );
  const orphans = (await findOrphans(engine, entries)).filter(({ dot }) => dot.writer !== pass.caller);
  const marks = await Marks.read(engine, grace);
  marks.update(dead, pinned, new Set(orphans.map(({ id }) => id)));
  const { ripe } = marks;
  const ripeOrphans = orphans.filter(({ id, dot }) => ripe.orphans.has(id) || pass.refused.has(dot.writer));
  const waitingBytes = lengthOf(dead) - lengthOf(ripe.ranges) + bytesOf(orphans) - bytesOf(ripeOrphans);
  return { entries, index, marks, ripe: ripe.ranges, ripeOrphans, waitingBytes };
}

async function collectOnce(engine: JobEngine, pass: Pass) {
  const { catalog, trees } = engine;
  const { graceMs, signal, forget = [], deleteForGood: rows } = pass;
  requireNewest(engine);
  const listed = new Set(catalog.own(engine.environment.keyring).map(({ id }) => id));
  if (!pass.dryRun && (await engine.rescueCollected())) await engine.commit({ version: 'none' });
  const statesForgotten =
    forget.length > 0 ? await engine.prepare((draft) => forgetPaths(draft, forgettable(forget))) : 0;
  if (statesForgotten === 0 && forget.length > 0) return undefined;
  const leftovers = rows && (await engine.prepare((draft) => deleteForGood(draft, rows)));
  const droppedVersions = pass.keepVersions ? [] : await thinVersions(engine, pass.onlyVersions);
  const { entries, index, marks, ripe, ripeOrphans, waitingBytes } = await findUnused(engine, pass);
  const survey = await Survey.of(engine, { signal });
  const doubt = await doubtOfWholeness(engine, survey, ripe, listed);
  if (doubt && !pass.onlyIfItPays) throw doubt;
  if (doubt) return void engine.environment.warn(doubt.message, doubt.next);
  const planFor = (room?: number) =>
    planCollection(engine, entries, ripe, { everything: graceMs === 0, room });
  const made =
    pass.refused.size > 0 ? await makeRoom(engine, entries, planFor(0).dropped, ripeOrphans) : undefined;
  const plan = planFor(made?.room);
  const report: CollectReport = {
    versionsDropped: droppedVersions.length,
    droppedVersions,
    imagesDeleted: sumOf([...plan.dropped, ...plan.repacked], ({ ids }) => ids.length) + ripeOrphans.length,
    imagesWritten: 0,
    freedBytes: plan.freedBytes + bytesOf(ripeOrphans),
    waitingBytes,
    ...(forget.length > 0 && { statesForgotten }),
    ...(leftovers && { leftovers }),
  };
  const worthwhile = Math.max(WORTHWHILE_BYTES, sumOf(entries, ({ size }) => size) * WORTHWHILE_SHARE);
  if (pass.onlyIfItPays && report.freedBytes + lengthOf(marks.fresh) < worthwhile && ripeOrphans.length === 0)
    return undefined;
  if (pass.dryRun) return { report, isPartial: false, awaitsRepair: false };
  // Each pass leaves some metadata for the next to free, which is no progress.
  const isStuck = made?.deleted === 0 && ![...plan.dropped, ...plan.repacked].some(holdsContents);
  if (isStuck && plan.nextBytes !== undefined) throw tooFull(engine, plan.nextBytes);

  const lagMs = Math.min(catalog.lagMs, graceMs);
  const beforeCommit = async (draft: Draft) => {
    const runs = await index.write(draft.dot);
    const time = catalog.now();
    const collection = { dot: draft.dot, marks: await marks.write(trees.blocks, time), time };
    draft.amend({ collection, ...runs, pins: [] });
  };
  const moves = {
    entries,
    ...plan,
    keep: ripe.outside.bind(ripe),
    isUnreadable: (entry: (typeof entries)[0]) => !survey.canRead(entry),
  };
  const outcome = await rearrange(engine, moves, { ...pass, lagMs, beforeCommit }).catch((error) => {
    throw isStuck && hasCode(error, 'full') ? tooFull(engine, 0, error) : error;
  });
  const strays = new Set(
    [...(made ? [] : ripeOrphans), ...(await findDuplicates(engine))].map(({ image }) => image),
  );
  await inParallel(strays, 4, (image) => catalog.delete(image));
  // Those of format 1 show only to a job that lists everything.
  await deleteRemovedSlots(engine);
  // New stripes over images that were already stored may have several of them on one member.
  if (catalog.members.length > 1) await placeImages(engine, await Survey.of(engine, { signal }), pass);
  if (ripeOrphans.length > 0 || entries.some(({ kind }) => kind !== 'commit'))
    await markIfEmptied(engine.environment, engine.state, await engine.reader.pages.expand(engine.state.map));
  await catalog.handOver();
  const imagesDeleted = outcome.deleted + strays.size + (made?.deleted ?? 0);
  const isPartial = plan.nextBytes !== undefined;
  const mapped = new Set(entries.flatMap(({ ids }) => ids));
  const keptBytes = bytesOf(outcome.keptForRepair.filter(({ id }) => mapped.has(id)));
  const freedBytes = Math.max(0, report.freedBytes - keptBytes);
  return {
    report: { ...report, imagesDeleted, imagesWritten: outcome.written, freedBytes },
    isPartial,
    awaitsRepair: outcome.keptForRepair.length > 0,
  };
}

function sum(earlier: CollectReport, later: CollectReport): CollectReport {
  const total = { ...later, ...earlier, waitingBytes: later.waitingBytes };
  for (const key of ['versionsDropped', 'imagesDeleted', 'imagesWritten', 'freedBytes'] as const)
    total[key] += later[key];
  return { ...total, droppedVersions: [...later.droppedVersions, ...earlier.droppedVersions] };
}

/** Thins versions, marks what nothing uses, and drops what has been marked for the whole grace period. */
export async function collect(
  opened: Engine,
  options: Options,
  spared?: RangeSet,
): Promise<CollectReport | undefined> {
  const { catalog } = opened;
  const { graceMs = GRACE_MS, dryRun } = options;
  if (!(graceMs >= 0)) throw new FfsError('usage', 'The grace period cannot be negative.');
  const refused = new Set<string>();
  const caller = spared ? undefined : opened.outbox.batch.dot.writer;
  let total: CollectReport | undefined;
  for (let isPartial = true; isPartial; ) {
    await catalog.refreshUntilStable();
    catalog.requireWhole('nothing is collected');
    const outcome = await opened.runJob({ readOnly: dryRun }, async (engine) => {
      const { writer } = engine.outbox.batch.dot;
      // What is to be forgotten, and whether it pays, is settled by the first pass that is stored.
      const settled = total && { onlyIfItPays: false, forget: [], deleteForGood: undefined };
      return collectOnce(engine, { ...options, graceMs, spared, refused, caller, ...settled }).catch(
        (error) => {
          if (!hasCode(error, 'full') || refused.size > 0) throw error;
          refused.add(writer);
          return 'full' as const;
        },
      );
    });
    if (outcome === 'full') continue;
    if (!outcome) break;
    total = total ? sum(total, outcome.report) : outcome.report;
    isPartial = outcome.isPartial;
    // Without a grace period, success means that what was removed has left the store.
    if (!isPartial && outcome.awaitsRepair && graceMs === 0) {
      const message =
        'What was removed is out of the volume, but its data stays in the store until a repair.';
      throw new FfsError('damaged', message, { next: 'repair' });
    }
  }
  return total;
}
