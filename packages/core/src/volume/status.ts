import type { ImageInfo, Status } from '../api/volume.ts';
import { addressOf } from '../blocks/ref.ts';
import { sumOf } from '../collections.ts';
import type { Environment, Replica } from '../commits/replica.ts';
import { fileBytesOf } from '../images/envelope.ts';
import type { ImageKind } from '../images/keyring.ts';
import { totalsOf } from '../tree/directory.ts';
import { Walker } from '../tree/walker.ts';
import { type Tree, WorkingTree } from '../tree/working-tree.ts';

const MOST_CONFLICTS = 1000;
const ROLES: Record<ImageKind, ImageInfo['role']> = {
  slot: 'key',
  commit: 'commit',
  page: 'commit',
  data: 'data',
  parity: 'parity',
  share: 'share',
  note: 'note',
};

export function imagesOf({ catalog, keyring }: Environment): ImageInfo[] {
  const roles = new Map(catalog.own(keyring).map(({ image, kind }) => [image, ROLES[kind]]));
  return catalog.all().map(({ image }) => ({ ...image, role: roles.get(image) ?? 'other' }));
}

/** Some listings give no sizes, and the map then stands in. */
export async function storedBytesOf(replica: Replica): Promise<number> {
  const own = replica.catalog.own(replica.environment.keyring);
  const isUnsized = own.some(({ image }) => image.size === undefined);
  const entries = isUnsized ? await replica.reader.pages.expand(replica.state.map) : [];
  const sizes = new Map(entries.flatMap(({ ids, size }) => ids.map((id) => [id, size])));
  return sumOf(own, ({ id, image }) => image.size ?? fileBytesOf(sizes.get(id) ?? 0));
}

async function gainsOf(replica: Replica, tree: Tree): Promise<Status['gains']> {
  const counted = new Set<string>();
  const gains = { deduplicatedBytes: 0, compressedBytes: 0 };
  const walker = new Walker(replica.trees, {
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

export async function statusOf(replica: Replica, withGains: boolean): Promise<Status> {
  const { catalog, trees, environment } = replica;
  const state = await replica.snapshot();
  const tree = new WorkingTree(trees, state);
  const { files, directories } = totalsOf(tree.root.entry);
  const warnings = catalog.absentMembers.map((member) => `The pool cannot reach ${member}.`);
  if (state.settings.predecessor || state.settings.rekeyNonce) {
    warnings.push('A rekey has not finished. Run "ffs rekey" again with the new password.');
  }
  return {
    files,
    directories,
    logicalBytes: tree.root.entry.size,
    storedBytes: await storedBytesOf(replica),
    images: catalog.own(environment.keyring).length,
    storeImages: catalog.all().length,
    gains: withGains ? await gainsOf(replica, state) : undefined,
    conflicts: await tree.conflicts(MOST_CONFLICTS),
    time: state.time,
    warnings,
  };
}
