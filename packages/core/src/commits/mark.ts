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
/** A volume keeps the journal keys of those that it has replaced, and so can read their marks. */
const markKey = (journalKey: Uint8Array) => deriveKey(journalKey, 'mark');
const retiredName = (volumeId: string) => `mark-retired-${volumeId}`;

/** Notes that a rekey has replaced a volume, so that its images are not trusted if they come back. */
export async function markRetired(local: LocalState | undefined, volumeId: string): Promise<void> {
  if (!(await isMarkedRetired(local, volumeId))) await local?.set(retiredName(volumeId), Uint8Array.of(1));
}

export async function isMarkedRetired(local: LocalState | undefined, volumeId: string): Promise<boolean> {
  return (await local?.get(retiredName(volumeId))) !== undefined;
}

/** A rekey on another machine may have copied a store that lacked what this one had seen. */
export async function requireFormerMarks(
  { platform, local }: Environment,
  formerVolumes: StoredSettings['formerVolumes'] = [],
  seen: Witness,
): Promise<void> {
  for (const { id, journalKey } of formerVolumes) {
    const sealed = await local?.get(markName(id));
    const plain = sealed && (await unseal(platform, markKey(journalKey), sealed));
    for (const dot of plain ? decode(markCodec, plain).heads : []) {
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

export async function removeMark(local: LocalState | undefined, volumeId: string): Promise<void> {
  await local?.delete(markName(volumeId));
}

/** A small sealed file by which a machine notices a store that has gone back in time. */
export class Mark {
  readonly #platform: Platform;
  readonly #local: LocalState | undefined;
  readonly #name: string;
  readonly #retiredName: string;
  readonly #key: Uint8Array;
  readonly #firstReleaseKey: Uint8Array;
  /** The heads that this writer last read or saved as its own. */
  #saved: Dot[] = [];

  constructor(platform: Platform, keyring: Keyring, local: LocalState | undefined) {
    this.#platform = platform;
    this.#local = local;
    this.#name = markName(keyring.volumeId);
    this.#retiredName = retiredName(keyring.volumeId);
    this.#key = markKey(keyring.key('journal'));
    this.#firstReleaseKey = keyring.key('mark');
  }

  async requireUnretired(acceptRollback = false): Promise<void> {
    if (!(await this.#local?.get(this.#retiredName))) return;
    if (acceptRollback) return this.#local?.delete(this.#retiredName);
    throw new FfsError(
      'rolled-back',
      'The store has been rolled back to before a rekey, so the keys that were replaced open it again. ' +
        'Bring back the newer images if you can.',
      { next: 'accept-rollback' },
    );
  }

  async #stored(): Promise<MarkedState | undefined> {
    const sealed = await this.#local?.get(this.#name);
    for (const key of [this.#key, this.#firstReleaseKey]) {
      const plain = sealed && (await unseal(this.#platform, key, sealed));
      if (plain) return decode(markCodec, plain);
    }
    return undefined;
  }

  async read(): Promise<MarkedState | undefined> {
    const mark = await this.#stored();
    this.#saved = mark?.heads ?? [];
    return mark;
  }

  /** What another process has marked meanwhile stays, until `seen` includes it. */
  async save(mark: MarkedState, seen: Witness): Promise<void> {
    if (!this.#local || keyOf(mark.heads) === keyOf(this.#saved)) return;
    const heads = [...mark.heads];
    for (const dot of (await this.#stored())?.heads ?? [])
      if (!this.#saved.some((own) => sameDot(own, dot)) && !(await seen.has(dot))) heads.push(dot);
    const plain = encode(markCodec, { ...mark, heads });
    await this.#local.set(this.#name, await seal(this.#platform, this.#key, plain));
    this.#saved = mark.heads;
  }
}
