import { FfsError, hasCode } from '@ffs/core';
import { addMembers, FoundVolume, removeMember } from '../../src/index.ts';
import type { Actions } from './actions.ts';
import type { Machine, Process } from './machine.ts';
import { afterAnyUpgrade, partsOf } from './secret-actions.ts';
import { DAY } from './time.ts';

/** The default grace period. */
export const GRACE_MS = 7 * DAY;

export async function collect(machine: Machine, { volume }: Process): Promise<void> {
  const report = await afterAnyUpgrade(machine, volume, () => partsOf(volume).upkeep.collect()).catch(
    (error) =>
      hasCode(error, 'EBUSY') && /not upgraded/.test(error.message) ? undefined : Promise.reject(error),
  );
  machine.log(`  has collected: ${JSON.stringify({ ...report, droppedVersions: undefined })}`);
  if (report?.freedBytes) machine.world.count('space freed');
  if (report?.versionsDropped) machine.world.count('versions thinned');
}

export async function repair(machine: Machine, { volume }: Process): Promise<void> {
  const report = await partsOf(volume).upkeep.repair();
  machine.log(`  has repaired: ${JSON.stringify(report)}`);
  if (report.rebuiltImages) machine.world.count('images rebuilt');
}

/** Adds or removes a member, or goes on with such a change that was interrupted. */
export async function changePool(machine: Machine, { session, secret }: Process): Promise<void> {
  const { world, line } = machine;
  const { owner, random } = world;
  if (world.isOwnerBusy || machine.isLone) return;
  const adds = owner.members.length < 2 || (owner.members.length < 3 && random.chance(0.4));
  owner.poolChange ??= adds
    ? { kind: 'add', member: `/${world.newName('store')}` }
    : { kind: 'remove', member: random.pick(owner.members) };
  const { kind, member } = owner.poolChange;
  machine.log(`  ${kind} ${member}`);
  owner.members = owner.members.filter((other) => other !== member);
  const change = async () => {
    if (kind === 'add') {
      await addMembers(session, { members: [{ address: member }], name: 'home', openStore: line.open });
      owner.members.push(member);
    } else {
      const store = await line.open(owner.members[0]);
      const found = await FoundVolume.in(machine.device, store, { password: secret }, machine.options);
      // If an earlier attempt has emptied the member, it is refused as no member.
      const force = world.ledger.endangered.size > 0;
      await removeMember(found, member, { openStore: line.open, force }).catch((error) => {
        const { members = [], formerMembers = [] } = found.note ?? {};
        if (!hasCode(error, 'usage') || members.some(({ address }) => address === member)) throw error;
        if (!formerMembers.includes(member))
          throw new FfsError('unreachable', 'A listing has skipped the note.');
      });
    }
  };
  await world.keepOwnerBusy(() => afterAnyUpgrade(machine, session.volume, change));
  machine.log(`  has changed the pool to ${owner.members}`);
  owner.poolChange = undefined;
  world.count(`member ${kind === 'add' ? 'added' : 'removed'}`);
}

async function upgrade({ world }: Machine, { volume }: Process): Promise<void> {
  world.owner.isUpgrading = true;
  if (await partsOf(volume).upkeep.upgrade()) world.count('upgraded');
  world.owner.isUpgrading = false;
}

export const UPKEEP_ACTIONS: Actions = {
  upgrade: { weight: 8, event: 'upgrade', run: upgrade },
  collect: { weight: 3, event: 'collectors', run: collect },
  repair: { weight: 5, event: 'repair', run: repair },
  'change the pool': { weight: 5, event: 'pool', run: changePool },
};

export const COLLECTOR_ACTIONS: Actions = {
  collect: { weight: 3, run: collect },
  repair: { weight: 1, event: 'repair', run: repair },
};
