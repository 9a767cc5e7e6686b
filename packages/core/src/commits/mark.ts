import type { LocalState } from '../api/local.ts';
import type { Platform } from '../api/platform.ts';
import { deriveKey, seal, unseal } from '../crypto/sealing.ts';
import { type Dot, dotCodec, dotKey, sameDot, type Witness } from '../dot.ts';
import { decode, encode, float, list, tuple } from '../encoding/codec.ts';
import { FfsError } from '../errors.ts';
import type { Keyring } from '../images/keyring.ts';
import type { Environment } from './environment.ts';

/** The heads that this machine last saw, and the store's time when it first saw them. */
export interface MarkedState {
  heads: Dot[];
  time: number;
}

const markCodec = tuple<MarkedState>({ heads: list(dotCodec), time: float });
const keyOf = (heads: Dot[]) => heads.map(dotKey).join();

export const markName = (volumeId: string) => `mark-${volumeId}`;
/** A volume has only the journal keys of those that it has replaced, so a mark's key is kept sealed under that. */
export const keyName = (volumeId: string) => `mark-key-${volumeId}`;
export const wrappingKey = (journalKey: Uint8Array) => deriveKey(journalKey, 'mark');
export const retiredName = (volumeId: string) => `mark-retired-${volumeId}`;
/** This machine has opened the copy that an unfinished rekey has made of the volume. */
export const copiedName = (volumeId: string) => `mark-copied-${volumeId}`;

export type Machine = Pick<Environment, 'platform' | 'local'>;

export async function readSealed({ platform, local }: Machine, name: string, key: Uint8Array) {
  const sealed = await local?.get(name);
  return sealed && unseal(platform, key, sealed);
}

export async function readMark(machine: Machine, volumeId: string, key: Uint8Array) {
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

  requireUnretired(acceptRollback = false): Promise<void> {
    return this.#requireAbsent(retiredName(this.#volumeId), acceptRollback);
  }

  /** For a store with no copy that a password opens. A rekey that had come so far cannot have been undone. */
  requireUncopied(acceptRollback = false): Promise<void> {
    return this.#requireAbsent(copiedName(this.#volumeId), acceptRollback);
  }

  async #requireAbsent(name: string, acceptRollback: boolean): Promise<void> {
    const { local } = this.#machine;
    if (!(await local?.get(name))) return;
    if (acceptRollback) return local?.delete(name);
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

  async keepKey(): Promise<void> {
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
    if (!this.#isKeyKept) await this.keepKey();
    if (keyOf(mark.heads) === keyOf(this.#saved)) return;
    const heads = [...mark.heads];
    for (const dot of (await this.#stored())?.heads ?? [])
      if (!this.#saved.some((own) => sameDot(own, dot)) && !(await seen.has(dot))) heads.push(dot);
    const plain = encode(markCodec, { ...mark, heads });
    await local.set(markName(this.#volumeId), await seal(platform, this.#key, plain));
    this.#saved = mark.heads;
  }
}
