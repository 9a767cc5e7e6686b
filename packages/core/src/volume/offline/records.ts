// An offline copy is its blocks and three records: the volume's key images, the heads, and the pinned paths.
import type { LocalState } from '../../api/local.ts';
import type { Platform } from '../../api/platform.ts';
import type { Commit } from '../../commits/commit-image.ts';
import { stateCodec } from '../../commits/state.ts';
import { deriveKey, seal, unseal } from '../../crypto/sealing.ts';
import { dotCodec } from '../../dot.ts';
import {
  bytes,
  byteText,
  type Codec,
  decode,
  encode,
  flag,
  float,
  list,
  text,
  tuple,
} from '../../encoding/codec.ts';
import { imageEntryCodec, offsetCodec, segmentCodec } from '../../images/image-entry.ts';

/** A key image as the store has it, so that the copy opens to the same passwords. */
export interface KeptSlot {
  label: string;
  png: Uint8Array;
}

export interface KeptView {
  heads: Commit[];
  /** Whether listings of the index were enough. */
  listsIndex: boolean;
  facts: Uint8Array;
  savedAt: number;
}

const SLOTS = 'slots-';
const slotsCodec = list(tuple<KeptSlot>({ label: text, png: bytes }));
const hotCodec = list(tuple({ segment: segmentCodec, offset: offsetCodec, sealed: bytes }));
const viewCodec = tuple<KeptView>({
  heads: list(tuple<Commit>({ dot: dotCodec, state: stateCodec, entry: imageEntryCodec, hot: hotCodec })),
  listsIndex: flag,
  facts: bytes,
  savedAt: float,
});
const pinsCodec = list(byteText);

function slotsIn(record: Uint8Array | undefined): KeptSlot[] {
  try {
    return record ? decode(slotsCodec, record) : [];
  } catch {
    return [];
  }
}

/** One list for each volume that has a copy here. */
export async function allKeptSlots(files: LocalState): Promise<KeptSlot[][]> {
  const names = (await files.names()).filter((name) => name.startsWith(SLOTS));
  return (await Promise.all(names.map((name) => files.get(name)))).map(slotsIn);
}

/** The records of one volume. One that is corrupt counts as absent. */
export class Records {
  readonly #platform: Platform;
  readonly #files: LocalState;
  readonly #id: string;
  readonly #key: Uint8Array;

  /** A rekeyed volume remembers its former journal keys, so it can read the pins from before. */
  constructor(platform: Platform, files: LocalState, volume: { id: string; journalKey: Uint8Array }) {
    this.#platform = platform;
    this.#files = files;
    this.#id = volume.id;
    this.#key = deriveKey(volume.journalKey, 'offline copy');
  }

  async slots(): Promise<KeptSlot[]> {
    return slotsIn(await this.#files.get(SLOTS + this.#id));
  }

  saveSlots(slots: KeptSlot[]): Promise<void> {
    return this.#files.set(SLOTS + this.#id, encode(slotsCodec, slots));
  }

  view(): Promise<KeptView | undefined> {
    return this.#read('view-', viewCodec);
  }

  saveView(view: KeptView): Promise<void> {
    return this.#write('view-', viewCodec, view);
  }

  async pins(): Promise<string[]> {
    return (await this.#read('pins-', pinsCodec)) ?? [];
  }

  savePins(paths: string[]): Promise<void> {
    return this.#write('pins-', pinsCodec, [...new Set(paths)].sort());
  }

  async remove(): Promise<void> {
    for (const kind of [SLOTS, 'view-', 'pins-']) await this.#files.delete(kind + this.#id);
  }

  async #read<T>(kind: string, codec: Codec<T>): Promise<T | undefined> {
    const sealed = await this.#files.get(kind + this.#id);
    const plain = sealed && (await unseal(this.#platform, deriveKey(this.#key, kind), sealed));
    return plain && decode(codec, plain);
  }

  async #write<T>(kind: string, codec: Codec<T>, value: T): Promise<void> {
    const sealed = await seal(this.#platform, deriveKey(this.#key, kind), encode(codec, value));
    await this.#files.set(kind + this.#id, sealed);
  }
}
