import assert from 'node:assert/strict';
import type { Volume } from '@ffs/core';
import type { Actions } from './actions.ts';
import { look } from './file-actions.ts';
import { LAG_MS } from './host.ts';
import type { Machine, Process } from './machine.ts';
import { subtree } from './trees.ts';

export function partsOf({ history, shares, keys, upkeep }: Volume) {
  assert(history && shares && keys && upkeep, 'The volume is not a native one.');
  return { history, shares, keys, upkeep };
}

/** Does as the refusal says, if an interrupted upgrade holds the job up. */
export function afterAnyUpgrade<T>(machine: Machine, volume: Volume, job: () => Promise<T>): Promise<T> {
  return job().catch(async (error) => {
    // The store cannot tell a lost index from an upgrade that stopped just before its commit. The owner can.
    const isInterrupted =
      machine.world.owner.isUpgrading && /lost for good, upgrade again/.test(error.message);
    if (error.next !== 'upgrade-volume' && !isInterrupted) throw error;
    machine.log('  must finish an upgrade first');
    await partsOf(volume).upkeep.upgrade();
    return job();
  });
}

async function share(machine: Machine, { volume }: Process): Promise<void> {
  const { ledger, random } = machine.world;
  // As a front end does. A view that is weeks old may hold what has been collected.
  await volume.refresh();
  const { tree } = await look(machine, volume);
  const path = random.pick(['/', ...[...tree.keys()].filter((one) => tree.get(one) === 'folder')]);
  const follow = random.chance(0.6);
  const { id, token } = await partsOf(volume).shares.create(path, { follow });
  machine.log(`  ${id} of ${path}${follow ? ', following' : ''}`);
  const owner = { volumeId: volume.id, recoveryKey: partsOf(volume).keys.recoveryKey() };
  ledger.shares.set(id, { token, path, ...owner, tree: follow ? undefined : subtree(tree, path) });
}

async function revoke(machine: Machine, { volume }: Process): Promise<void> {
  const { world } = machine;
  const { shares } = partsOf(volume);
  const doomed = world.random.pick(await shares.list());
  if (!doomed) return;
  world.ledger.endingShares.add(doomed.id);
  await shares.revoke(doomed.id);
  machine.log(`  has revoked ${doomed.id}`);
  world.ledger.revoke(`The revoked share ${doomed.id}`, { shareToken: doomed.token }, true);
  world.count('share revoked');
}

async function addPassword(machine: Machine, { volume }: Process): Promise<void> {
  const { world } = machine;
  const { owner } = world;
  const before = owner.recoveryKey;
  if (owner.rekey || partsOf(volume).keys.recoveryKey() !== before) return;
  const password = world.newName('password');
  await partsOf(volume).keys.addPassword(password);
  if (!owner.rekey && owner.recoveryKey === before) owner.passwords.add(password);
}

async function changePassword(machine: Machine, process: Process): Promise<void> {
  const { world, line } = machine;
  const { owner, ledger } = world;
  const { keys } = partsOf(process.volume);
  const [old, before, began] = [process.secret, owner.recoveryKey, world.now];
  if (owner.rekey || keys.recoveryKey() !== before || !old.startsWith('password')) return;
  const password = world.newName('password');
  machine.log(`  ${old} to ${password}`);
  // If it fails, either may open the volume.
  owner.passwords.delete(old);
  line.refusesDeletes = world.fault(0.25);
  try {
    await keys.changePassword(password);
  } catch (error) {
    if (String(error).includes('The new password is set')) process.secret = password;
    throw error;
  } finally {
    line.refusesDeletes = false;
  }
  process.secret = password;
  const earlier = ledger.revoked.find(({ what }) => what === `The changed ${old}`);
  assert(
    !earlier || began < earlier.time + LAG_MS,
    'A password was changed twice, and neither session was told.',
  );
  if (owner.rekey || owner.recoveryKey !== before) return;
  owner.passwords.add(password);
  // A process that has died has told nobody that the change is complete.
  if (!line.isDead) ledger.revoke(`The changed ${old}`, { password: old }, false);
  world.count('password changed');
}

/** Begins a rekey, or goes on with one that was interrupted. */
export async function rekey(machine: Machine, { volume, secret }: Process): Promise<void> {
  const { world } = machine;
  const { owner, ledger } = world;
  const { keys } = partsOf(volume);
  // A rekey refuses a volume with unreadable files until their loss is accepted, which no story does.
  if (ledger.endangered.size > 0 && !owner.rekey) return;
  if (world.isOwnerBusy || (!owner.rekey && keys.recoveryKey() !== owner.recoveryKey)) return;
  // A password is refused if it also opens an earlier volume, whose images have come back.
  const keepsPassword =
    owner.passwords.has(secret) && world.random.chance(0.4) && !world.counts['images returned'];
  const password = keepsPassword ? secret : world.newName('password');
  owner.rekey ??= { password, keys: new Set([owner.recoveryKey]) };
  const plan = owner.rekey;
  plan.keys.add(keys.recoveryKey());
  for (const id of ledger.shares.keys()) ledger.endingShares.add(id);
  machine.log(`  to ${plan.password}`);
  const { recoveryKey, oldVolumeKeptUntil } = await world.keepOwnerBusy(() =>
    afterAnyUpgrade(machine, volume, () => keys.rekey(plan.password)),
  );
  machine.log('  has rekeyed');
  machine.crash();
  plan.keys.delete(recoveryKey);
  owner.passwords.delete(plan.password);
  for (const key of plan.keys) ledger.revoke('The recovery key from before a rekey', { password: key }, true);
  for (const old of owner.passwords) ledger.revoke(`The ${old} from before a rekey`, { password: old }, true);
  // A share of the copy, made while the rekey was unfinished, stays.
  for (const [id, { token, recoveryKey: itsKey }] of ledger.shares)
    if (ledger.endingShares.has(id) && itsKey !== recoveryKey)
      ledger.revoke(`The share ${id} from before a rekey`, { shareToken: token }, true);
  Object.assign(owner, { recoveryKey, passwords: new Set([plan.password]), rekey: undefined });
  owner.isOldVolumeKept = oldVolumeKeptUntil !== undefined;
  world.count('rekey finished');
}

async function undoRekey(machine: Machine, { volume }: Process): Promise<void> {
  const { world } = machine;
  const { owner } = world;
  const { keys } = partsOf(volume);
  if (!owner.rekey || world.isOwnerBusy || keys.recoveryKey() !== owner.recoveryKey) return;
  if (!(await world.keepOwnerBusy(() => keys.undoRekey()))) return;
  machine.log('  has undone the rekey');
  owner.rekey = undefined;
  world.count('rekey undone');
}

export const SECRET_ACTIONS: Actions = {
  share: { weight: 7, event: 'shares', run: share },
  revoke: { weight: 6, event: 'shares', run: revoke },
  'add a password': { weight: 2, event: 'passwords', run: addPassword },
  'change the password': { weight: 9, event: 'passwords', run: changePassword },
  rekey: { weight: 4, event: 'rekey', run: rekey },
  'undo the rekey': { weight: 4, event: 'rekey', run: undoRekey },
};
