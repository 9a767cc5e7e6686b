// Programs that know only format 1 cannot see the commits of format 2, so an image of their own stops them.
import { fenceBody } from '../commits/commit-image.ts';
import type { Environment } from '../commits/environment.ts';
import { newIds, uploadImage } from '../images/batch.ts';
import type { OwnImage } from '../images/catalog.ts';
import { FENCE_DOT } from '../images/keyring.ts';

export function fencesOf({ catalog, keyring }: Environment): OwnImage[] {
  return catalog.own(keyring).filter(({ kind }) => kind === 'fence');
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

/** Gives each member a fence that format 1 takes for the newest commit, unless it has a `good` one. */
export function fenceOff(environment: Environment, isGood = (_fence: OwnImage) => true): Promise<void> {
  const good = fencesOf(environment).filter((fence) => fence.format === 1 && isGood(fence));
  return environment.catalog.onEveryMember(async (member) => {
    if (!good.some(({ image }) => image.member === member)) await store(environment, 1, member);
  });
}

/**
 * For a volume that never was format 1. In a folder, format 1 programs read labels from the pixels, and name a later
 * format if they meet one. A small volume would otherwise have no image where they look.
 */
export async function markAsFormat2(environment: Environment): Promise<void> {
  const { traits } = environment.catalog.store;
  if (traits.local && !traits.members) await store(environment, 2, undefined);
}
