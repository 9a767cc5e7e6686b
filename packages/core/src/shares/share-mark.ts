import type { LocalState } from '../api/local.ts';
import type { Platform } from '../api/platform.ts';
import { toHex } from '../bytes.ts';
import { deriveKey, seal, unseal } from '../crypto/sealing.ts';
import { clockCodec } from '../dot.ts';
import { decode, encode, float, tuple } from '../encoding/codec.ts';
import type { ShareToken } from './token.ts';

/** The clock of the newest version of a share that a reader has seen, and the store's time when it saw it. */
export interface SeenVersion {
  clock: number;
  time: number;
}

const seenCodec = tuple<SeenVersion>({ clock: clockCodec, time: float });

/** A small sealed file by which a share's reader notices that an older image has been put back. */
export class ShareMark {
  readonly #platform: Platform;
  readonly #local: LocalState | undefined;
  readonly #name: string;
  readonly #key: Uint8Array;

  constructor(platform: Platform, token: ShareToken, local: LocalState | undefined) {
    this.#platform = platform;
    this.#local = local;
    this.#name = `share-${toHex(deriveKey(token.key, 'share mark name').subarray(0, 16))}`;
    this.#key = deriveKey(token.key, 'share mark');
  }

  async read(): Promise<SeenVersion | undefined> {
    const sealed = await this.#local?.get(this.#name);
    const plain = sealed && (await unseal(this.#platform, this.#key, sealed));
    return plain && decode(seenCodec, plain);
  }

  async save(seen: SeenVersion): Promise<void> {
    await this.#local?.set(this.#name, await seal(this.#platform, this.#key, encode(seenCodec, seen)));
  }
}
