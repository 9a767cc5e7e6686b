// Programs that know only format 1 cannot see the commits of format 2, so an image of their own stops them.
import { fenceBody } from '../commits/commit-image.ts';
import type { Environment } from '../commits/environment.ts';
import { formatOf } from '../commits/format.ts';
import type { State } from '../commits/state.ts';
import { MAPPED_KINDS } from '../commits/sweep.ts';
import { FfsError, ignoring } from '../errors.ts';
import { newIds, uploadImage } from '../images/batch.ts';
import type { OwnImage } from '../images/catalog.ts';
import type { ImageEntry } from '../images/image-entry.ts';
import { FENCE_DOT } from '../images/keyring.ts';
import { INDEX_FOLDER } from '../images/names.ts';

export function fencesOf({ catalog, keyring }: Environment): OwnImage[] {
  return catalog.own(keyring).filter(({ kind }) => kind === 'fence');
}

const lacksCommits = (consequence: string) =>
  new FfsError(
    'damaged',
    `The store has images from after an upgrade, but not the commits of its folder ${INDEX_FOLDER}, so ` +
      `${consequence}. Bring that folder back. If it is lost for good, upgrade again.`,
  );

const format2Images = ({ catalog, keyring }: Environment) =>
  catalog.own(keyring).filter(({ format }) => format === 2);

/** Throws if an upgrade is known to have finished, and the store shows no commit since. Everything must be listed. */
export function requireUpgradeCommit(environment: Environment, state: State, consequence: string): void {
  if (formatOf(state) === 2) return;
  const kinds = new Set(format2Images(environment).map(({ kind }) => kind));
  if (kinds.has('fence') && !kinds.has('commit')) throw lacksCommits(consequence);
}

/** For whatever destroys: also throws if a format 1 state only may have later ones, in an index that is away. */
export function requireIndex(environment: Environment, state: State, consequence: string): void {
  if (formatOf(state) === 2) return;
  requireUpgradeCommit(environment, state, consequence);
  const later = format2Images(environment);
  if (later.some(({ kind }) => kind !== 'commit' && MAPPED_KINDS.includes(kind)))
    throw lacksCommits(consequence);
  if (later.length > 0 || fencesOf(environment).length === 0) return;
  throw new FfsError(
    'EBUSY',
    `An upgrade was begun, and the store's folder ${INDEX_FOLDER} shows nothing of it, so ${consequence}. If that ` +
      'folder was moved or not copied, bring it back. Otherwise finish the upgrade.',
    { next: 'upgrade-volume' },
  );
}

async function store(environment: Environment, format: OwnImage['format'], member: string | undefined) {
  const { platform, keyring } = environment;
  const [id] = newIds(platform, 1);
  const body = await fenceBody(platform, keyring);
  await uploadImage(
    environment,
    { id, kind: 'fence', format, dot: FENCE_DOT, masked: true, body },
    { member },
  );
}

function storeWhereLacking(
  environment: Environment,
  format: OwnImage['format'],
  isGood = (_fence: OwnImage) => true,
) {
  const good = fencesOf(environment).filter((fence) => fence.format === format && isGood(fence));
  return environment.catalog.onEveryMember(async (member) => {
    if (!good.some(({ image }) => image.member === member)) await store(environment, format, member);
  });
}

/** Gives each member a fence that format 1 takes for the newest commit, unless it has a `good` one. */
export function fenceOff(environment: Environment, isGood?: (fence: OwnImage) => boolean): Promise<void> {
  return storeWhereLacking(environment, 1, isGood);
}

/** Small changes leave no image outside the index, so this one tells a lost index from an unfinished upgrade. */
export async function markAsUpgraded(environment: Environment): Promise<void> {
  if (!fencesOf(environment).some(({ format }) => format === 1)) return;
  await environment.catalog.untilListed();
  await storeWhereLacking(environment, 2);
}

/**
 * For a volume that never was format 1. In a folder, format 1 programs read labels from the pixels, and name a later
 * format if they meet one. A small volume would otherwise have no image where they look.
 */
export async function markAsFormat2(environment: Environment): Promise<void> {
  const { traits } = environment.catalog.store;
  if (traits.local && !traits.members) await store(environment, 2, undefined);
}

/** For a collection or rekey. A copy would take a member with no image outside the index for one that has lost them. */
export async function markIfEmptied(
  environment: Environment,
  state: State,
  map: ImageEntry[],
): Promise<void> {
  const { catalog, keyring } = environment;
  const outside = new Set(map.flatMap(({ kind, ids }) => (kind === 'commit' ? [] : ids)));
  if (formatOf(state) === 1 || [...outside].some((id) => !catalog.has(id))) return;
  const staying = catalog.own(keyring).filter(({ id, kind }) => kind === 'fence' || outside.has(id));
  await catalog.onEveryMember(async (member) => {
    if (!staying.some(({ image }) => image.member === member))
      await store(environment, 2, member).catch(ignoring('full'));
  });
}
