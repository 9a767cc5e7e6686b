import { FfsError, type Store, type Upkeep, type Volume } from '@ffs/core';
import { encodePoolNote, isPooled, type Pooled, type PoolNote } from '@ffs/stores/portable';
import { everyMemberOf } from './membership.ts';

/** What a new note takes over from the last. */
export type EarlierNote = Partial<PoolNote>;

export function upkeepOf(volume: Volume): Upkeep {
  if (!volume.upkeep) throw new FfsError('ENOTSUP', 'Only a native volume can be spread over a pool.');
  return volume.upkeep;
}

/** Stores the pool's members in its volume, in place of what the note `before` said. */
export async function recordPool(pool: Pooled, volume: Volume, before: EarlierNote = {}): Promise<void> {
  const upkeep = upkeepOf(volume);
  const sources = await pool.memberSources();
  const members = pool.definition.members.map((member) => {
    const earlier = before.members?.find(({ address }) => address === member.address);
    return { ...member, source: sources.has(member.address) ? sources.get(member.address) : earlier?.source };
  });
  const formerMembers = everyMemberOf(before).filter(
    (known) => !members.some(({ address }) => address === known),
  );
  const { revision = 0, sealedCredentials } = before;
  const { name } = pool.definition;
  await upkeep.writeNote(
    encodePoolNote({ name, revision: revision + 1, members, formerMembers, sealedCredentials }),
  );
}

/** Records a pool in a new volume, so that no member of it can pass for the whole. */
export async function recordIfPooled(store: Store, volume: Volume, before?: EarlierNote): Promise<void> {
  if (isPooled(store) && volume.upkeep) await recordPool(store, volume, before);
}
