// What a machine remembers of the volumes that rekeys have replaced, so that a rekey hides no rollback.
import { ignore } from '../async.ts';
import type { Witness } from '../dot.ts';
import { FfsError, ignoring } from '../errors.ts';
import type { Environment } from './environment.ts';
import {
  copiedName,
  keyName,
  type Machine,
  type Mark,
  markName,
  markRetired,
  readMark,
  readSealed,
  removeMark,
  retiredName,
  wrappingKey,
} from './mark.ts';
import type { Replica } from './replica.ts';
import { Seen } from './seen.ts';
import { awaitsLateCommits, retirementOf, type StoredSettings } from './state.ts';

const MARK_NAME = /^mark-[0-9a-f]+$/;

type FormerVolumes = NonNullable<StoredSettings['formerVolumes']>;

/** A rekey on another machine may have copied a store that lacked what this one had seen. */
export async function requireFormerMarks(
  machine: Machine,
  formerVolumes: FormerVolumes = [],
  seen: Witness,
): Promise<void> {
  for (const { id, journalKey } of formerVolumes) {
    const key = await readSealed(machine, keyName(id), wrappingKey(journalKey));
    const mark = key && (await readMark(machine, id, key));
    for (const dot of mark?.heads ?? []) {
      if (await seen.has(dot)) continue;
      throw new FfsError(
        'rolled-back',
        'The store lacked changes that this machine had seen when it was rekeyed, so the volume lacks them too. ' +
          'Keep any copy of the store from before the rekey: the old password may read them there.',
        { next: 'accept-rollback' },
      );
    }
  }
}

/** After a rollback to before a rekey, another rekey makes a volume that lacks all that was stored under the first. */
async function requireKnownSuccession(
  { local, keyring }: Environment,
  formerVolumes: FormerVolumes,
): Promise<void> {
  const names = (await local?.names()) ?? [];
  const line = [...formerVolumes.map(({ id }) => id), keyring.volumeId];
  const newestKnown = line.findLast((id) =>
    [markName, keyName, retiredName].some((nameOf) => names.includes(nameOf(id))),
  );
  if (!newestKnown || ![retiredName, copiedName].some((nameOf) => names.includes(nameOf(newestKnown))))
    return;
  if (!names.some((name) => MARK_NAME.test(name) && !line.map(markName).includes(name))) return;
  throw new FfsError(
    'rolled-back',
    'This machine has seen another rekey of the same volume, and what was stored after that one is not here. ' +
      'The store may have been rolled back and rekeyed again. Bring back the missing images if you can.',
    { next: 'accept-rollback' },
  );
}

/** When a volume opens: throws if a rekey has left out what this machine saw, and else notes the rekeys. */
export async function followRekeys(
  { environment, state, trees }: Replica,
  mark: Mark,
  acceptRollback = false,
) {
  const { local, wasUnlocked } = environment;
  const { settings } = state;
  const { predecessor, formerVolumes = [] } = settings;
  const earlier = formerVolumes.slice(0, -1);
  if (acceptRollback) for (const { id } of formerVolumes) await removeMark(local, id);
  else {
    await requireKnownSuccession(environment, formerVolumes);
    const copied = awaitsLateCommits(settings) ? earlier : formerVolumes;
    // Damage must not keep a check or a repair out.
    await requireFormerMarks(environment, copied, new Seen(trees, state.seen)).catch(ignoring('damaged'));
  }
  const note = async () => {
    // A view that is behind leaves no mark, and the volume would next pass for another rekey's.
    await mark.keepKey();
    // Until a rekey has deleted the old volume's slots, that may still be used.
    const isUnfinished = predecessor && !retirementOf(settings);
    for (const { id } of isUnfinished ? earlier : formerVolumes) await markRetired(local, id);
    const name = copiedName(formerVolumes[earlier.length].id);
    if (isUnfinished && wasUnlocked && !(await local?.get(name))) await local?.set(name, Uint8Array.of(1));
  };
  await note().catch(ignore);
}
