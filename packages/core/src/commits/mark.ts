import type { LocalState } from '../api/local.ts';
import type { Platform } from '../api/platform.ts';
import { deriveKey, seal, unseal } from '../crypto/sealing.ts';
import { type Dot, dotCodec, dotKey, sameDot, type Witness } from '../dot.ts';
import { decode, encode, float, list, tuple } from '../encoding/codec.ts';
import { FfsError } from '../errors.ts';
import type { Keyring } from '../images/keyring.ts';
import type { Environment } from './environment.ts';
import type { StoredSettings } from './state.ts';

/** The heads that this machine last saw, and the store's time when it first saw them. */
export interface MarkedState {
  heads: Dot[];
  time: number;
}

const markCodec = tuple<MarkedState>({ heads: list(dotCodec), time: float });
const keyOf = (heads: Dot[]) => heads.map(dotKey).join();

const markName = (volumeId: string) => `mark-${volumeId}`;
const MARK_NAME = /^mark-[0-9a-f]+$/;
/** A volume has only the journal keys of those that it has replaced, so a mark's key is kept sealed under that. */
const keyName = (volumeId: string) => `mark-key-${volumeId}`;
const wrappingKey = (journalKey: Uint8Array) => deriveKey(journalKey, 'mark');
const retiredName = (volumeId: string) => `mark-retired-${volumeId}`;

type Machine = Pick<Environment, 'platform' | 'local'>;
type FormerVolumes = StoredSettings['formerVolumes'];

async function readSealed({ platform, local }: Machine, name: string, key: Uint8Array) {
  const sealed = await local?.get(name);
  return sealed && unseal(platform, key, sealed);
}

async function readMark(machine: Machine, volumeId: string, key: Uint8Array) {
  const plain = await readSealed(machine, markName(volumeId), key);
  return plain && decode(markCodec, plain);
}

/** Notes that a rekey has replaced a volume, so that its images are not trusted if they come back. */
export async function markRetired(local: LocalState | undefined, volumeId: string): Promise<void> {
  if (!(await isMarkedRetired(local, volumeId))) await local?.set(retiredName(volumeId), Uint8Array.of(1));
}

export async function isMarkedRetired(local: LocalState | undefined, volumeId: string): Promise<boolean> {
  return (await local?.get(retiredName(volumeId))) !== undefined;
}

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
export async function requireKnownSuccession(
  { local, keyring }: Environment,
  formerVolumes: FormerVolumes = [],
): Promise<void> {
  if (!local || formerVolumes.length === 0) return;
  const names = await local.names();
  const line = [...formerVolumes.map(({ id }) => id), keyring.volumeId];
  const newestKnown = line.findLast((id) => names.includes(markName(id)) || names.includes(retiredName(id)));
  if (!newestKnown || !names.includes(retiredName(newestKnown))) return;
  if (!names.some((name) => MARK_NAME.test(name) && !line.map(markName).includes(name))) return;
  throw new FfsError(
    'rolled-back',
    'This machine has seen another rekey of the same volume, and what was stored after that one is not here. ' +
      'The store may have been rolled back and rekeyed again. Bring back the missing images if you can.',
    { next: 'accept-rollback' },
  );
}

export async function removeMark(local: LocalState | undefined, volumeId: string): Promise<void> {
  await local?.delete(markName(volumeId));
  await local?.delete(keyName(volumeId));
}

/** A small sealed file by which a machine notices a store that has gone back in time. */
export class Mark {
  readonly #machine: Machine;
  readonly #volumeId: string;
  readonly #key: Uint8Array;
  readonly #wrappingKey: Uint8Array;
  #isKeyKept = false;
  /** The heads that this writer last read or saved as its own. */
  #saved: Dot[] = [];

  constructor(platform: Platform, keyring: Keyring, local: LocalState | undefined) {
    this.#machine = { platform, local };
    this.#volumeId = keyring.volumeId;
    this.#key = keyring.key('mark');
    this.#wrappingKey = wrappingKey(keyring.key('journal'));
  }

  async requireUnretired(acceptRollback = false): Promise<void> {
    const { local } = this.#machine;
    if (!(await isMarkedRetired(local, this.#volumeId))) return;
    if (acceptRollback) return local?.delete(retiredName(this.#volumeId));
    throw new FfsError(
      'rolled-back',
      'The store has been rolled back to before a rekey, so the keys that were replaced open it again. ' +
        'Bring back the newer images if you can.',
      { next: 'accept-rollback' },
    );
  }

  #stored(): Promise<MarkedState | undefined> {
    return readMark(this.#machine, this.#volumeId, this.#key);
  }

  async #keepKey(): Promise<void> {
    const { platform, local } = this.#machine;
    const name = keyName(this.#volumeId);
    if (!(await readSealed(this.#machine, name, this.#wrappingKey)))
      await local?.set(name, await seal(platform, this.#wrappingKey, this.#key));
    this.#isKeyKept = true;
  }

  async read(): Promise<MarkedState | undefined> {
    const mark = await this.#stored();
    this.#saved = mark?.heads ?? [];
    return mark;
  }

  /** What another process has marked meanwhile stays, until `seen` includes it. */
  async save(mark: MarkedState, seen: Witness): Promise<void> {
    const { platform, local } = this.#machine;
    if (!local) return;
    if (!this.#isKeyKept) await this.#keepKey();
    if (keyOf(mark.heads) === keyOf(this.#saved)) return;
    const heads = [...mark.heads];
    for (const dot of (await this.#stored())?.heads ?? [])
      if (!this.#saved.some((own) => sameDot(own, dot)) && !(await seen.has(dot))) heads.push(dot);
    const plain = encode(markCodec, { ...mark, heads });
    await local.set(markName(this.#volumeId), await seal(platform, this.#key, plain));
    this.#saved = mark.heads;
  }
}
