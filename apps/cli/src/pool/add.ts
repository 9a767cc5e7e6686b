import { unlock } from '@ffs/core';
import {
  copyImages,
  labelsOf,
  listImages,
  type MemberDefinition,
  type PoolDefinition,
  proveWithCopy,
  refuseTwins,
} from '@ffs/stores';
import type { CommonOptions } from '../frame/command.ts';
import { featureOf, type Session, unlockOptionsOf } from '../frame/session.ts';
import { withStore } from '../frame/store.ts';
import { adopt, withOpened, withPool } from './change.ts';

/** Gives new members the key slots, so that each opens the volume by itself, and then records them. */
export async function addMembers(
  session: Session,
  before: PoolDefinition,
  added: MemberDefinition[],
  options: CommonOptions,
) {
  const byAddress = new Map(before.members.map((member) => [member.address, member]));
  const newcomers = [...new Set(added.map(({ address }) => address))].filter(
    (address) => !byAddress.has(address),
  );
  for (const member of added) byAddress.set(member.address, { ...byAddress.get(member.address), ...member });
  const after = { name: before.name, members: [...byAddress.values()] };
  await withPool(after, options, (pool) => refuseTwins(pool, newcomers));
  const slots = (await session.volume.images()).filter(({ role }) => role === 'key');
  for (const address of newcomers) {
    await withStore(address, options, {}, async (store) => {
      await proveWithCopy(store, slots[0].label, (await session.store.get(slots[0].locator)).bytes);
      const present = labelsOf((await listImages(store)).images);
      await copyImages(
        session.store,
        store,
        slots.filter(({ label }) => !present.has(label)),
      );
    });
  }
  const secret = { password: featureOf(session.volume, 'keys').recoveryKey() };
  await withPool(after, options, async (pool) => {
    const unlocked = await unlock(pool, secret, unlockOptionsOf(pool, options));
    await withOpened(unlocked, {}, (volume) => adopt(pool, volume, session.note, options));
  });
  return after;
}
