import type { ImageInfo, Status } from '../api/volume.ts';
import { addressOf } from '../blocks/ref.ts';
import { dateOf } from '../commits/dating.ts';
import type { Environment } from '../commits/environment.ts';
import { keptUntilOf } from '../commits/state.ts';
import type { Engine, StateReader } from '../engine/engine.ts';
import { storedBytesOf } from '../engine/stored-bytes.ts';
import type { ImageKind } from '../images/keyring.ts';
import { totalsOf } from '../tree/directory.ts';
import { Walker } from '../tree/walker.ts';
import { type Tree, WorkingTree } from '../tree/working-tree.ts';
import { HALF_UPGRADED, isHalfUpgraded } from '../upkeep/upgrade.ts';
import { OLD_VOLUME_KEPT } from './replaced.ts';

const MOST_CONFLICTS = 1000;
const ROLES: Record<ImageKind, ImageInfo['role']> = {
  slot: 'key',
  commit: 'commit',
  page: 'commit',
  data: 'data',
  parity: 'parity',
  share: 'share',
  note: 'note',
  fence: 'commit',
};

export function imagesOf({ catalog, keyring }: Environment): ImageInfo[] {
  const roles = new Map(catalog.own(keyring).map(({ image, kind }) => [image, ROLES[kind]]));
  return catalog.all().map(({ image }) => ({ ...image, role: roles.get(image) ?? 'other' }));
}

async function gainsOf(engine: StateReader, tree: Tree): Promise<Status['gains']> {
  const counted = new Set<string>();
  const gains = { deduplicatedBytes: 0, compressedBytes: 0 };
  const walker = new Walker(engine.trees, {
    block(ref, role) {
      if (role !== 'data') return;
      if (counted.has(addressOf(ref))) gains.deduplicatedBytes += ref.size;
      else gains.compressedBytes += Math.max(0, ref.size - ref.length);
      counted.add(addressOf(ref));
    },
  });
  await walker.tree(tree);
  return gains;
}

export async function statusOf(engine: Engine, withGains: boolean): Promise<Status> {
  const { catalog, trees, environment } = engine;
  const state = await engine.snapshot();
  const tree = new WorkingTree(trees, state);
  const { files, directories } = totalsOf(tree.root.entry);
  const warnings = catalog.silentMembers.map((member) => `The pool cannot reach ${member}.`);
  if (catalog.emptyMembers.length > 0)
    warnings.push(catalog.afterEmptyMembers('If that is new, repair the volume.'));
  const isOldKept = keptUntilOf(state.settings) !== undefined;
  const isRekeying = (state.settings.predecessor && !isOldKept) || state.settings.rekeyNonce;
  if (isOldKept) warnings.push(OLD_VOLUME_KEPT);
  if (isRekeying) warnings.push('A rekey has not finished.');
  const isHalfDone = !catalog.isResumed && isHalfUpgraded(engine);
  if (isHalfDone) warnings.push(HALF_UPGRADED);
  return {
    files,
    directories,
    logicalBytes: tree.root.entry.size,
    storedBytes: catalog.isPartial || catalog.isResumed ? tree.root.entry.size : await storedBytesOf(engine),
    images: catalog.own(environment.keyring).length,
    storeImages: catalog.all().length,
    gains: withGains ? await gainsOf(engine, state) : undefined,
    conflicts: await tree.conflicts(MOST_CONFLICTS),
    time: dateOf(state),
    warnings,
    next: isRekeying ? 'finish-rekey' : isOldKept ? 'collect' : isHalfDone ? 'upgrade-volume' : undefined,
  };
}
