import type { CheckReport, LongTask } from '../api/volume.ts';
import type { Environment, Replica } from '../commits/replica.ts';
import { type ImageEntry, idOf } from '../images/image-entry.ts';
import { slotsByPassword, slotsWanted } from '../keys/slots.ts';
import { withOwnEngine } from '../volume/engine.ts';
import { findLosses } from './losses.ts';
import { misplacedImages } from './placement.ts';
import { planProtection } from './protection.ts';
import { findRetired } from './retired.ts';
import { Survey } from './survey.ts';

/** Another writer may fold or collect images while they are being checked. */
const MOST_ROUNDS = 3;

/** What a writer that was killed may leave, and the next commit or repair mends. */
function weaknesses(replica: Replica, survey: Survey, entries: ImageEntry[]): string[] {
  const { catalog, environment, state } = replica;
  const { redundancy } = state.settings;
  const found: string[] = [];
  const slots = [...slotsByPassword(environment).values()];
  if (slots.length === 0)
    found.push('No password opens this volume, only its recovery key. Run "ffs passwd".');
  const isThin = (group: (typeof slots)[number]) =>
    catalog.members.some(
      (member) =>
        group.filter(({ image }) => image.member === member).length < slotsWanted(catalog, redundancy.parity),
    );
  if (slots.some(isThin)) found.push('A password has too few key images. Run "ffs repair".');
  const needed = new Set(entries);
  const misplaced = misplacedImages(replica, survey).filter(({ entry }) => needed.has(entry));
  const weak = planProtection(replica, entries, new Set()).weak + misplaced.length;
  if (weak > 0)
    found.push(`${weak} images have less redundancy than the setting asks for. Run "ffs repair".`);
  return found;
}

async function checkOnce(replica: Replica, options: LongTask & { readData?: boolean }) {
  const { catalog, environment, view } = replica;
  const survey = await Survey.of(replica, options);
  const { finder, problems } = await findLosses(replica, survey, options.signal);
  const { lostFiles } = finder;
  const retired = lostFiles.length === 0 ? await findRetired(replica, survey) : new Set();
  const entries = survey.entries.filter((entry) => !retired.has(entry));
  // A writer killed between a commit's copies leaves one short.
  const isUnfinished = (entry: ImageEntry) =>
    view.heads.some((head) => idOf(head.entry) === idOf(entry)) &&
    survey.canRead(entry) &&
    entry.ids.every((id) => survey.isGood(id) || !catalog.has(id));
  const badImages = survey.badImages(entries.filter((entry) => !isUnfinished(entry)));
  const own = catalog.own(environment.keyring);
  for (const { id, kind, image } of own) {
    if (survey.isSound(image) || !['slot', 'share', 'note'].includes(kind)) continue;
    const recoverable =
      kind === 'share' || own.some((other) => other.kind === kind && survey.isSound(other.image));
    badImages.push({ id, problem: 'corrupt', recoverable });
  }
  const ok = badImages.length + lostFiles.length + problems.length === 0;
  const report = { ok, images: own.length, bytesRead: survey.bytesRead, badImages, lostFiles, problems };
  return { report, warnings: ok ? weaknesses(replica, survey, entries) : [] };
}

export async function check(
  environment: Environment,
  options: LongTask & { readData?: boolean },
): Promise<CheckReport> {
  const { catalog, warn } = environment;
  for (let round = 1; ; round++) {
    await catalog.refreshUntilStable();
    catalog.requireWhole('the volume cannot be checked');
    const report = await withOwnEngine(
      environment,
      { salvage: true, readOnly: true },
      async ({ replica, publisher }) => {
        const { report, warnings } = await checkOnce(replica, options);
        if (!report.ok && round < MOST_ROUNDS && (await publisher.refresh())) return undefined;
        catalog.requireWhole('the volume cannot be checked');
        for (const warning of warnings) warn(warning);
        if (!report.ok && catalog.now() - replica.state.time < catalog.lagMs) {
          warn(
            "The last change is recent, and this store's listings can lag. If an image is missing, check again later.",
          );
        }
        return report;
      },
    );
    if (report) return report;
  }
}
