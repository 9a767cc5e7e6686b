import type { LocalState } from '../api/local.ts';
import type { Platform } from '../api/platform.ts';
import { seal, unseal } from '../crypto/sealing.ts';
import { type Dot, dotCodec, dotKey } from '../dot.ts';
import { decode, encode, float, list, tuple } from '../encoding/codec.ts';
import type { Keyring } from '../images/keyring.ts';

/** The heads that this machine last saw, and the store's time when it first saw them. */
export interface MarkedState {
  heads: Dot[];
  time: number;
}

const markCodec = tuple<MarkedState>({ heads: list(dotCodec), time: float });
const keyOf = (heads: Dot[]) => heads.map(dotKey).join();

/** A small sealed file by which a machine notices a store that has gone back in time. */
export class Mark {
  readonly #platform: Platform;
  readonly #local: LocalState | undefined;
  readonly #name: string;
  readonly #key: Uint8Array;
  #saved = '';

  constructor(platform: Platform, keyring: Keyring, local: LocalState | undefined) {
    this.#platform = platform;
    this.#local = local;
    this.#name = `mark-${keyring.volumeId}`;
    this.#key = keyring.key('mark');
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
