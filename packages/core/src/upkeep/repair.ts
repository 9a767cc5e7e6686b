import type { LongTask, RepairReport } from '../api/volume.ts';
import { inParallel } from '../async.ts';
import { isSeenBy } from '../commits/heads.ts';
import type { Draft, Engine, JobEngine } from '../engine/engine.ts';
import { hasCode } from '../errors.ts';
import type { ImageEntry } from '../images/image-entry.ts';
import { restoreNote } from '../keys/notes.ts';
import { restoreSlots, slotsByPassword } from '../keys/slots.ts';
import { RangeSet } from '../segments/ranges.ts';
import { updateShareImages } from '../shares/publish.ts';
import { findLosses, type Losses } from './losses.ts';
import { placeImages } from './placement.ts';
import { planProtection } from './protection.ts';
import { rearrange } from './rearrange.ts';
import { pruneLosses, rescueBlocks, salvageFromHistory } from './salvage.ts';
import { Survey } from './survey.ts';

type Options = LongTask & { acceptLoss?: boolean };

/** Slots, the note and shares are not in the map. Corrupt uploads go once a good one stands in their place. */
async function restoreUnmapped(engine: JobEngine, survey: Survey, problems: string[]): Promise<number> {
  const { catalog, environment, state } = engine;
  let count = 0;
  for (const [id, slots] of slotsByPassword(environment)) {
    const good = slots.filter(({ image }) => survey.isSound(image));
    if (good.length === 0) {
      problems.push(`Every key image of password ${id} is corrupt. Set that password again.`);
      continue;
    }
    // Deleted first, since in a folder the new image takes the same name.
    for (const slot of slots) if (!good.includes(slot)) await catalog.delete(slot.image);
    count += await restoreSlots(environment, good, state.settings.redundancy.parity);
    for (const { image } of slots) survey.corrupt.delete(image.locator);
  }
  await restoreNote(environment, ({ image }) => survey.isSound(image));
  const corrupt = catalog.own(environment.keyring).filter(({ image }) => !survey.isSound(image));
  const replaceable = corrupt.filter(({ id, kind }) => kind === 'share' || survey.isGood(id));
  await inParallel(replaceable, 4, ({ image }) => catalog.delete(image));
  await updateShareImages(engine, state);
  return count + replaceable.filter(({ kind }) => kind === 'share').length;
}

/** Gives up on commits that are listed and cannot be read. What they uploaded is collected as orphans. */
async function abandonUnreadableCommits(engine: JobEngine): Promise<void> {
  for (const listed of engine.commits.listed()) {
    if (await isSeenBy(engine.trees, engine.view.heads, listed.dot)) continue;
    // One that loads is another device's, made while the repair ran.
    await engine.commits.load(listed).catch(async (error) => {
      if (!hasCode(error, 'damaged', 'image-missing')) throw error;
      await inParallel(listed.copies, 4, ({ image }) => engine.catalog.delete(image));
    });
  }
  engine.acceptView();
}

async function commitRepairs(
  engine: JobEngine,
  survey: Survey,
  losses: Losses | undefined,
  options: Options,
) {
  const { catalog, index } = engine;
  const isUnreadable = (entry: ImageEntry) => !survey.canRead(entry);
  const unreadable = survey.entries.filter(isUnreadable);
  const hasLoss = losses && unreadable.length + losses.finder.lostFiles.length + losses.problems.length > 0;
  const givesUp = hasLoss && options.acceptLoss;
  const { salvaged, rescued } = await engine.prepare(async (draft) => {
    if (givesUp) await abandonUnreadableCommits(engine);
    if (givesUp) await pruneLosses(draft, losses);
    const salvaged = hasLoss ? await salvageFromHistory(draft, losses) : [];
    await draft.flush();
    return { salvaged, rescued: givesUp ? await rescueBlocks(engine, survey, losses) : undefined };
  });
  const plan = planProtection(engine, survey.entries, new Set());
  if (!hasLoss && plan.obsoleteParity.length + plan.toRewrite.length + plan.toStripe.length === 0) {
    return { salvaged, protectedImages: 0 };
  }
  // The index must not offer a lost block to whoever writes that file again.
  const doubtful = new RangeSet(unreadable.flatMap(({ extents }) => extents));
  const beforeCommit = async (draft: Draft) => {
    const runs = engine.state.index.filter(
      ({ blocks }) => !givesUp || blocks.every((ref) => doubtful.inside(ref).length === 0),
    );
    const kept = await index.filter(runs, engine.dot, (ref) => doubtful.inside(ref).length === 0);
    // A new collection dot tells shares and other writers that images have moved.
    const collection = { marks: [], time: 0, ...engine.state.collection, dot: engine.dot };
    draft.amend({ index: kept, collection });
  };
  const moves = {
    entries: survey.entries,
    dropped: givesUp ? unreadable : [],
    repacked: [],
    rescued,
    isUnreadable,
  };
  const outcome = await rearrange(
    engine,
    { ...moves, keep: (extent) => [extent] },
    { ...options, lagMs: catalog.lagMs, beforeCommit },
  );
  return { salvaged, protectedImages: outcome.protectedImages };
}

export async function repair(opened: Engine, options: Options): Promise<RepairReport> {
  const { catalog, environment } = opened;
  await catalog.refreshUntilStable();
  catalog.requireAllMembers('nothing is repaired');
  return opened.runJob({ salvage: true }, async (engine) => {
    const survey = await Survey.of(engine, { ...options, readData: true });
    const problems: string[] = [];
    const lostChanges = engine.view.behind !== undefined;
    let rebuiltImages = await placeImages(engine, survey, options);
    rebuiltImages += await restoreUnmapped(engine, survey, problems);

    // An image on a member that is away is not lost.
    const isWhole = catalog.absentMembers.length === 0;
    if (survey.entries.some((entry) => !survey.canRead(entry)))
      catalog.requireWhole('some images cannot be rebuilt');
    for (const member of catalog.absentMembers)
      environment.warn(`The pool cannot reach ${member}; its images were rebuilt elsewhere.`);
    const losses = isWhole ? await findLosses(engine, survey, options.signal) : undefined;
    const { salvaged, protectedImages } = await commitRepairs(engine, survey, losses, options);
    if (catalog.members.length > 1)
      rebuiltImages += await placeImages(engine, await Survey.of(engine, {}), options);
    await catalog.handOver();
    problems.push(...(options.acceptLoss ? [] : (losses?.problems ?? [])));
    const lostFiles = losses?.finder.lostFiles ?? [];
    const ok = problems.length === 0 && (lostFiles.length === 0 || options.acceptLoss === true);
    const next = ok ? undefined : options.acceptLoss ? 'set-password' : 'accept-loss';
    return { ok, rebuiltImages, protectedImages, salvaged, lostFiles, problems, lostChanges, next };
  });
}
