import type { Photo } from './host.ts';
import { openAnew } from './oracle.ts';
import { treeOf } from './trees.ts';
import type { World } from './world.ts';

/** The images of each store at one moment. */
export type Backup = Map<string, Photo[]>;

export function backUp({ hosts }: World): Backup {
  return new Map([...hosts].map(([address, host]) => [address, host.present.map((photo) => ({ ...photo }))]));
}

/** Copies back what a store lacks, as `copy` from a replica does. */
export function bringBack(world: World, backup: Backup): void {
  for (const [address, photos] of backup) {
    const host = world.hostAt(address);
    const present = new Set(host.present.map(({ image }) => image.label));
    for (const { image, bytes } of photos.filter(({ image }) => !present.has(image.label))) {
      host.store(image.label, bytes, world.now, 0);
      world.count('images returned');
    }
  }
}

/**
 * A rollback brings back members that had been removed, and writers may use them. The newer images remove them again,
 * so the owner copies what they have gained, as the manual says for a lost member.
 */
export function bringBackFromFormerMembers(world: World, backup: Backup): void {
  const { members } = world.owner;
  for (const [address, photos] of backUp(world)) {
    const old = new Set(backup.get(address)?.map(({ image }) => image.label));
    const gained = photos.filter(({ image }) => !old.has(image.label));
    if (!members.includes(address)) bringBack(world, new Map([[members[0], gained]]));
  }
}

/** Puts the stores back as they were. Gives what they held until now. */
export function rollBack(world: World, backup: Backup): Backup {
  const undone = backUp(world);
  for (const [address, host] of world.hosts) {
    const kept = new Set(backup.get(address)?.map(({ image }) => image.label));
    for (const { image } of host.present) if (!kept.has(image.label)) host.remove(image.locator, 0);
  }
  bringBack(world, backup);
  world.count('rolled back');
  return undone;
}

/** Changes four bytes of an image that holds the data of a file. */
export async function damageAnImage(world: World): Promise<void> {
  const { random, ledger } = world;
  const volume = await openAnew(world, { password: world.owner.recoveryKey });
  const holders = new Map<string, number[]>();
  const images = (await volume.images()).filter(({ role }) => role === 'data');
  for (const [path, size] of await treeOf(volume, () => {})) {
    if (size === 'folder') continue;
    for (const label of await volume.imagesOf(path))
      holders.set(label, [...(holders.get(label) ?? []), size]);
  }
  const label = random.pick(images.filter((image) => holders.has(image.label)))?.label;
  const photo = [...world.hosts.values()]
    .flatMap((host) => host.present)
    .find(({ image }) => image.label === label);
  if (!photo) return;
  const at = photo.bytes.length >> 1;
  photo.bytes = photo.bytes.map((byte, i) => (i >= at && i < at + 4 ? ~byte : byte));
  world.log(`--- ${label} is damaged, with ${holders.get(label)}`);
  world.count('image damaged');
  // The image may also hold contents that the present does not.
  if (volume.upkeep?.settings().redundancy.parity === 0)
    for (const size of ledger.contents.keys()) ledger.endangered.add(size);
}
