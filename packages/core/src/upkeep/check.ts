import type { CheckOptions, CheckReport } from '../api/volume.ts';
import { hasLateHead } from '../commits/format.ts';
import type { Engine, StateReader } from '../engine/engine.ts';
import { type ImageEntry, idOf } from '../images/image-entry.ts';
import { INDEX_FOLDER } from '../images/names.ts';
import { requireUpgradeCommit } from '../keys/fence.ts';
import { noteImages } from '../keys/notes.ts';
import { slotsByPassword, slotsWanted } from '../keys/slots.ts';
import type { NextStep } from '../next-step.ts';
import { sharesOf } from '../shares/publish.ts';
import { imagesOfShare, isIncomplete } from '../shares/share-uploads.ts';
import { findLosses } from './losses.ts';
import { misplacedImages } from './placement.ts';
import { planProtection } from './protection.ts';
import { findRetired } from './retired.ts';
import { hasHeadOutsideIndex } from './strays.ts';
import { chooserOf } from './subset.ts';
import { mayLag, Survey, type SurveyOptions, UNMAPPED_KINDS } from './survey.ts';

/** Another writer may fold or collect images while they are being checked. */
const MOST_ROUNDS = 3;

/** What a writer that was killed may leave, and the next commit or repair mends. */
async function weaknesses(engine: StateReader, survey: Survey, entries: ImageEntry[]) {
  const { catalog, environment, state } = engine;
  const { redundancy } = state.settings;
  const found: [string, NextStep][] = [];
  if (hasLateHead(engine.view.heads))
    found.push([
      'Changes from a copy that was never upgraded are not merged yet, and may not show.',
      'repair',
    ]);
  if (hasHeadOutsideIndex(engine))
    found.push([`The newest changes lie outside the folder ${INDEX_FOLDER}, and may not show.`, 'repair']);
  const slots = [...slotsByPassword(environment).values()];
  if (slots.length === 0)
    found.push(['No password opens this volume, only its recovery key.', 'set-password']);
  const isThin = (group: (typeof slots)[number]) =>
    catalog.members.some(
      (member) =>
        group.filter(({ image }) => image.member === member).length < slotsWanted(catalog, redundancy.parity),
    );
  if (slots.some(isThin)) found.push(['A password has too few key images.', 'repair']);
  const notes = noteImages(environment);
  if (
    notes.length > 0 &&
    catalog.members.some((member) => !notes.some(({ image }) => image.member === member))
  )
    found.push(['A member lacks the list of members, and alone would pass for the whole pool.', 'repair']);
  for (const share of (await sharesOf(engine, state)).active) {
    const { size } = new Set(
      imagesOfShare(engine, share).flatMap((own) => (isIncomplete(own) ? [] : own.id)),
    );
    const lack = size === 0 ? 'has no whole image, so its link fails' : 'has too few images';
    if (size <= redundancy.parity) found.push([`The share of ${share.path} ${lack}.`, 'repair']);
  }
  const needed = new Set(entries);
  const misplaced = misplacedImages(engine, survey).filter(({ entry }) => needed.has(entry));
  const weak = planProtection(engine, entries, new Set()).weak + misplaced.length;
  if (weak > 0)
    found.push([
      `${weak} ${weak === 1 ? 'image has' : 'images have'} less redundancy than the setting asks for.`,
      'repair',
    ]);
  return found;
}

function nextStepAfter({
  ok,
  verified,
  weaknesses,
  lostChanges,
  badImages,
}: CheckReport): NextStep | undefined {
  if (ok) return weaknesses[0]?.next ?? (verified === 'data' ? undefined : 'check-data');
  return lostChanges && !badImages.some(({ recoverable }) => recoverable) ? 'accept-loss' : 'repair';
}

async function checkOnce(opened: Engine, engine: StateReader, options: SurveyOptions) {
  const { catalog, environment, view } = engine;
  requireUpgradeCommit(environment, engine.state, 'the volume cannot be checked');
  const survey = await Survey.of(engine, options);
  // A cached copy would pass for the stored one when a lost file is written again.
  for (const entry of survey.entries) if (!survey.canRead(entry)) opened.reader.spans.forget(entry);
  const { finder, problems } = await findLosses(engine, survey, options.signal);
  const { lostFiles } = finder;
  const retired = lostFiles.length === 0 ? await findRetired(engine, survey) : new Set();
  const entries = survey.entries.filter((entry) => !retired.has(entry));
  // A writer killed between a commit's copies leaves one short.
  const isUnfinished = (entry: ImageEntry) =>
    view.heads.some((head) => idOf(head.entry) === idOf(entry)) &&
    survey.canRead(entry) &&
    entry.ids.every((id) => survey.isGood(id) || !catalog.has(id));
  const badImages = survey.badImages(entries.filter((entry) => !isUnfinished(entry)));
  const own = catalog.own(environment.keyring);
  for (const { id, kind, image } of own) {
    if (survey.isSound(image) || !UNMAPPED_KINDS.includes(kind)) continue;
    const recoverable =
      kind === 'share' ||
      kind === 'fence' ||
      own.some((other) => other.kind === kind && survey.isSound(other.image));
    badImages.push({ id, problem: survey.withheld.has(id) ? 'missing' : 'corrupt', recoverable });
  }
  if (badImages.some(({ id }) => survey.withheld.has(id)))
    problems.push(
      'The host lists images that it does not deliver. If it is a site, upload all its images again.',
    );
  const ok = badImages.length + lostFiles.length + problems.length === 0;
  const weak = ok ? await weaknesses(engine, survey, entries) : [];
  const report: CheckReport = {
    ok,
    verified: options.readData ? 'data' : 'structure',
    images: own.length,
    bytesRead: survey.bytesRead,
    subset: survey.subset,
    badImages,
    lostFiles,
    problems,
    lostChanges: view.behind !== undefined,
    weaknesses: weak.map(([message, next]) => ({ message, next })),
  };
  return { ...report, next: nextStepAfter(report) };
}

export async function check(opened: Engine, options: CheckOptions): Promise<CheckReport> {
  const { catalog, platform, warn } = opened.environment;
  const choose = options.subset && !options.readData ? chooserOf(platform, options.subset) : undefined;
  for (let round = 1; ; round++) {
    await catalog.refreshUntilStable();
    catalog.requireWhole('the volume cannot be checked');
    if (catalog.emptyMembers.length > 0) warn(catalog.afterEmptyMembers('What it held counts as lost.'));
    const report = await opened.runJob({ salvage: true, readOnly: true }, async (engine) => {
      const report = await checkOnce(opened, engine, { ...options, choose });
      if (!report.ok && round < MOST_ROUNDS && (await engine.refresh())) return undefined;
      catalog.requireWhole('the volume cannot be checked');
      if (!report.ok && mayLag(engine)) {
        warn(
          "The last change is recent, and this store's listings can lag. If an image is missing, check again later.",
        );
      }
      if (catalog.own(opened.environment.keyring).some(({ image }) => image.archived))
        warn(
          'Some images are in an archive storage class. Their files can be read only once they are restored at the host.',
        );
      return report;
    });
    if (report) return report;
  }
}
