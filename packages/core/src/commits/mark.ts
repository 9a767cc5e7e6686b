import type { LocalState } from '../api/local.ts';
import type { Platform } from '../api/platform.ts';
import { seal, unseal } from '../crypto/sealing.ts';
import { type Dot, dotCodec, dotKey } from '../dot.ts';
import { decode, encode, float, list, tuple } from '../encoding/codec.ts';
import { FfsError } from '../errors.ts';
import type { Keyring } from '../images/keyring.ts';

/** The heads that this machine last saw, and the store's time when it first saw them. */
export interface MarkedState {
  heads: Dot[];
  time: number;
}

const markCodec = tuple<MarkedState>({ heads: list(dotCodec), time: float });
const keyOf = (heads: Dot[]) => heads.map(dotKey).join();

const retiredName = (volumeId: string) => `mark-retired-${volumeId}`;

/** Notes that a rekey has replaced a volume, so that its images are not trusted if they come back. */
export async function markRetired(local: LocalState | undefined, volumeId: string): Promise<void> {
  if (!(await isMarkedRetired(local, volumeId))) await local?.set(retiredName(volumeId), Uint8Array.of(1));
}

export async function isMarkedRetired(local: LocalState | undefined, volumeId: string): Promise<boolean> {
  return (await local?.get(retiredName(volumeId))) !== undefined;
}

/** A small sealed file by which a machine notices a store that has gone back in time. */
export class Mark {
  readonly #platform: Platform;
  readonly #local: LocalState | undefined;
  readonly #name: string;
  readonly #retiredName: string;
  readonly #key: Uint8Array;
  #saved = '';

  constructor(platform: Platform, keyring: Keyring, local: LocalState | undefined) {
    this.#platform = platform;
    this.#local = local;
    this.#name = `mark-${keyring.volumeId}`;
    this.#retiredName = retiredName(keyring.volumeId);
    this.#key = keyring.key('mark');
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

  async read(): Promise<MarkedState | undefined> {
    const sealed = await this.#local?.get(this.#name);
    const plain = sealed && (await unseal(this.#platform, this.#key, sealed));
    const mark = plain && decode(markCodec, plain);
    this.#saved = keyOf(mark?.heads ?? []);
    return mark;
  }

  async save(mark: MarkedState): Promise<void> {
    if (!this.#local || keyOf(mark.heads) === this.#saved) return;
    await this.#local.set(this.#name, await seal(this.#platform, this.#key, encode(markCodec, mark)));
    this.#saved = keyOf(mark.heads);
  }

  async remove(): Promise<void> {
    await this.#local?.delete(this.#name);
  }
}
