import type { RepairReport, Upkeep } from '../api/volume.ts';
import { inParallel } from '../async.ts';
import type { ListedCommit } from '../commits/commit-loader.ts';
import { formatOf, hasLateHead } from '../commits/format.ts';
import { isSeenBy } from '../commits/heads.ts';
import { mergesEarlierDay } from '../commits/versions.ts';
import type { Draft, Engine, JobEngine } from '../engine/engine.ts';
import { hasCode, ignoring } from '../errors.ts';
import type { OwnImage } from '../images/catalog.ts';
import type { ImageEntry } from '../images/image-entry.ts';
import { fenceOff, requireUpgradeCommit } from '../keys/fence.ts';
import { restoreNote } from '../keys/notes.ts';
import { isPoolChanging } from '../keys/pool-change.ts';
import { deleteRemovedSlots } from '../keys/removed.ts';
import { restoreSlots, slotsByPassword } from '../keys/slots.ts';
import type { NextStep } from '../next-step.ts';
import { RangeSet } from '../segments/ranges.ts';
import { sharesOf, updateShareImages } from '../shares/publish.ts';
import { imagesOfShare } from '../shares/share-uploads.ts';
import { findLosses, type Losses } from './losses.ts';
import { placeImages } from './placement.ts';
import { planProtection } from './protection.ts';
import { rearrange } from './rearrange.ts';
import { pruneLosses, rescueBlocks, salvageFromHistory } from './salvage.ts';
import { deleteCutOrphans, hasHeadOutsideIndex } from './strays.ts';
import { mayLag, Survey } from './survey.ts';

type Options = NonNullable<Parameters<Upkeep['repair']>[0]>;

/** Corrupt images that nothing can replace. `warning` is for when they have been given up. */
interface BeyondRepair {
  images: OwnImage[];
  problem: string;
  warning?: string;
}

/** Slots, the note and shares are not in the map. Corrupt uploads go once a good one stands in their place. */
async function restoreUnmapped(engine: JobEngine, survey: Survey) {
  const { catalog, environment, state, view } = engine;
  const beyondRepair: BeyondRepair[] = [];
  let count = 0;
  if (!view.behind) await deleteRemovedSlots(engine).catch(ignoring('damaged'));
  for (const [id, slots] of slotsByPassword(environment)) {
    const good = slots.filter(({ image }) => survey.isSound(image));
    if (good.length === 0) {
      beyondRepair.push({
        images: slots,
        problem: `Every key image of password ${id} is corrupt.`,
        warning: `Password ${id} no longer opens the volume: its key images were corrupt.`,
      });
      continue;
    }
    // Deleted first, since in a folder the new image takes the same name.
    for (const slot of slots) if (!good.includes(slot)) await catalog.delete(slot.image);
    count += await restoreSlots(environment, good, state.settings.redundancy.parity);
    for (const { image } of slots) survey.corrupt.delete(image.locator);
  }
  await restoreNote(environment, ({ image }) => survey.isSound(image));
  const hasFormat1 = catalog.own(environment.keyring).some(({ format }) => format === 1);
  if (hasFormat1 && formatOf(state) === 2) await fenceOff(environment, ({ image }) => survey.isSound(image));
  const corrupt = catalog.own(environment.keyring).filter(({ image }) => !survey.isSound(image));
  const isReplaceable = ({ id, kind }: OwnImage) =>
    kind === 'fence' || (kind === 'share' && !view.behind) || survey.isGood(id);
  const replaceable = corrupt.filter(isReplaceable);
  await inParallel(replaceable, 4, ({ image }) => catalog.delete(image));
  const notes = corrupt.filter((own) => own.kind === 'note' && !isReplaceable(own));
  if (notes.length > 0)
    beyondRepair.push({ images: notes, problem: "The volume's record of its pool is corrupt." });
  // An older state may have shares that have been revoked since.
  // Damage that stops this is reported with the losses, and the commit that gives them up tries again.
  if (!view.behind) await updateShareImages(engine, state).catch(ignoring('damaged'));
  return {
    count: count + replaceable.filter(({ kind }) => kind === 'share' || kind === 'fence').length,
    beyondRepair,
  };
}

/** A share without images is not published while a member that is leaving or away may hold its revocation. */
async function waitingShares(engine: JobEngine): Promise<string[]> {
  const isChanging = await isPoolChanging(engine);
  if (!isChanging && engine.catalog.absentMembers.length === 0) return [];
  const until = isChanging
    ? 'a change of the pool is finished. Wait for that change, or make it again if it was interrupted'
    : 'every member of the pool is back, or removed as lost';
  return (await sharesOf(engine, engine.state)).active
    .filter((share) => imagesOfShare(engine, share).length === 0)
    .map(({ path }) => `The share of ${path} has no image until ${until}.`);
}

async function giveUp({ catalog, environment }: JobEngine, { images, warning }: BeyondRepair): Promise<void> {
  for (const { image } of images) await catalog.delete(image);
  if (warning) environment.warn(warning, 'set-password');
}

/** Gives up on commits that are listed and cannot be read. What they uploaded is collected as orphans. */
async function abandonUnreadableCommits(engine: JobEngine, commits: ListedCommit[]): Promise<void> {
  for (const listed of commits) {
    if (await isSeenBy(engine.trees, engine.view.heads, listed.dot)) continue;
    // One that loads has arrived whole while the repair ran.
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
  commits: ListedCommit[],
  options: Options,
) {
  const { catalog, index } = engine;
  const isUnreadable = (entry: ImageEntry) => !survey.canRead(entry);
  const unreadable = survey.entries.filter(isUnreadable);
  const isHarmed = losses && losses.finder.lostFiles.length + losses.problems.length > 0;
  const hasLoss = losses && (isHarmed || unreadable.length > 0);
  // Damage that touches nothing in use is replaced unasked. An image that is not listed may only be late.
  const isLate = (entry: ImageEntry) => !entry.ids.some((id) => catalog.has(id)) && mayLag(engine);
  const givesUp = hasLoss && (options.acceptLoss || !(isHarmed || unreadable.some(isLate)));
  const replaced = givesUp && !isHarmed ? unreadable.length : 0;
  const leftOver = givesUp || isHarmed ? 0 : unreadable.length;
  // Without a page of the map, it is not known which images are in use.
  if (!givesUp && unreadable.some(({ span }) => span))
    return { salvaged: [], protectedImages: 0, replaced, leftOver };
  const { salvaged, rescued } = await engine.prepare(async (draft) => {
    if (givesUp && isHarmed) await abandonUnreadableCommits(engine, commits);
    if (givesUp && isHarmed) await pruneLosses(draft, losses);
    const salvaged = hasLoss ? await salvageFromHistory(draft, losses) : [];
    await draft.flush();
    return { salvaged, rescued: givesUp ? await rescueBlocks(engine, survey, losses) : undefined };
  });
  const plan = planProtection(engine, survey.entries, new Set());
  const isProtected = plan.obsoleteParity.length + plan.toRewrite.length + plan.toStripe.length === 0;
  const mayHideHead = hasLateHead(engine.view.heads) || hasHeadOutsideIndex(engine);
  if (!hasLoss && isProtected && !mayHideHead && !engine.outbox.hasImages) {
    return { salvaged, protectedImages: 0, replaced, leftOver };
  }
  if (mergesEarlierDay(engine)) await engine.keepStoredState();
  // The index must not offer a lost block to whoever writes that file again.
  const doubtful = new RangeSet(unreadable.flatMap(({ extents }) => extents));
  const beforeCommit = async (draft: Draft) => {
    const sifted = await index.sift(engine.state, {
      keeps: (ref) => doubtful.inside(ref).length === 0,
      isLost: (ref) => Boolean(givesUp) && doubtful.inside(ref).length > 0,
      room: () => engine.outbox.drain(),
    });
    const kept = await sifted.write(engine.dot);
    // A new collection dot tells shares and other writers that images have moved.
    const collection = { marks: [], time: 0, ...engine.state.collection, dot: engine.dot };
    draft.amend({ ...kept, collection });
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
  return { salvaged, protectedImages: outcome.protectedImages, replaced, leftOver };
}

/** To give up a file in the history is not to give up the present one. */
function isAgreed(
  { only }: Options,
  { lostChanges, lostFiles, problems }: NonNullable<Options['only']>,
): boolean {
  if (!only) return true;
  const anywhere = new Set(only.lostFiles.map(({ path }) => path));
  const present = new Set(only.lostFiles.flatMap(({ path, at }) => (at === undefined ? path : [])));
  return (
    (only.lostChanges || !lostChanges) &&
    problems.every((problem) => only.problems.includes(problem)) &&
    lostFiles.every(({ path, at }) => (at === undefined ? present : anywhere).has(path))
  );
}

async function repairOnce(
  engine: JobEngine,
  commits: ListedCommit[],
  options: Options,
): Promise<RepairReport> {
  const { catalog, environment } = engine;
  if (!options.acceptLoss) requireUpgradeCommit(environment, engine.state, 'nothing is repaired');
  const lostChanges = engine.view.behind !== undefined;
  if (lostChanges) catalog.requireWhole('the newest state is out of reach');
  await engine.rescueCollected();
  const survey = await Survey.of(engine, { ...options, readData: true });
  let rebuiltImages = await placeImages(engine, survey, options);
  const unmapped = await restoreUnmapped(engine, survey);

  // An image on a member that is away is not lost.
  const isWhole = catalog.absentMembers.length === 0;
  const readable = survey.entries.filter((entry) => survey.canRead(entry));
  if (readable.length < survey.entries.length) {
    catalog.requireWhole('some images cannot be rebuilt');
    if (!lostChanges || options.acceptLoss) await engine.rescueReplaced(survey.entries, readable);
  }
  for (const member of catalog.absentMembers)
    environment.warn(`The pool cannot reach ${member}; its images were rebuilt elsewhere.`);
  const losses = isWhole ? await findLosses(engine, survey, options.signal) : undefined;
  const lostFiles = losses?.finder.lostFiles ?? [];
  const problems = [...unmapped.beyondRepair.map(({ problem }) => problem), ...(losses?.problems ?? [])];
  if (isWhole && !lostChanges && lostFiles.length + problems.length === 0)
    await deleteCutOrphans(engine, survey.entries);
  // A member that is away may hold good images.
  const acceptLoss = options.acceptLoss && isWhole && isAgreed(options, { lostChanges, lostFiles, problems });
  if (acceptLoss) for (const lost of unmapped.beyondRepair) await giveUp(engine, lost);
  // Nothing is built on an older state while the newer one may yet come back.
  const done =
    lostChanges && !acceptLoss
      ? undefined
      : await commitRepairs(engine, survey, losses, commits, { ...options, acceptLoss });
  if (catalog.members.length > 1)
    rebuiltImages += await placeImages(engine, await Survey.of(engine, {}), options);
  await catalog.handOver();

  const remaining = (acceptLoss ? [] : problems).map((problem): [string, NextStep] => [
    problem,
    'accept-loss',
  ]);
  if (done?.leftOver) remaining.push(['Some images are not listed yet, though no file needs them.', 'check']);
  for (const problem of (await waitingShares(engine).catch(ignoring('damaged'))) ?? [])
    remaining.push([problem, 'check']);
  const next = lostFiles.length > 0 && !acceptLoss ? 'accept-loss' : remaining[0]?.[1];
  return {
    ok: next === undefined,
    rebuiltImages: rebuiltImages + unmapped.count + (done?.replaced ?? 0),
    protectedImages: done?.protectedImages ?? 0,
    salvaged: done?.salvaged ?? [],
    lostFiles,
    problems: remaining.map(([message]) => message),
    lostChanges,
    next,
  };
}

export async function repair(opened: Engine, options: Options): Promise<RepairReport> {
  const { catalog } = opened;
  await catalog.refreshUntilStable();
  catalog.requireAllMembers('nothing is repaired');
  // A commit that is listed only later may be on its way, and nobody has agreed to lose it.
  const commits = opened.commits.listed();
  const run = (acceptRollback: boolean) =>
    opened.runJob({ salvage: true, acceptRollback }, (engine) => repairOnce(engine, commits, options));
  try {
    return await run(false);
  } catch (error) {
    if (!options.acceptLoss || options.only?.lostChanges === false || !hasCode(error, 'rolled-back'))
      throw error;
    return { ...(await run(true)), lostChanges: true };
  }
}
