import type { Platform } from '../api/platform.ts';
import { inParallel } from '../async.ts';
import { fromHex } from '../bytes.ts';
import { groupBy } from '../collections.ts';
import type { Environment } from '../commits/replica.ts';
import { stretchPassword } from '../crypto/passwords.ts';
import { deriveKey, mask, SEAL_OVERHEAD, seal, unseal } from '../crypto/sealing.ts';
import { randomId, WRITER_BYTES } from '../dot.ts';
import { decode, encode, fixed, hex, list, tuple } from '../encoding/codec.ts';
import { damage, FfsError } from '../errors.ts';
import { newIds } from '../images/batch.ts';
import type { Catalog, Listed, OwnImage } from '../images/catalog.ts';
import { payloadOf, sealImage } from '../images/envelope.ts';
import { firstThatWorks, ImageFetcher } from '../images/image-fetcher.ts';
import { idOfLabel, isForGuest, LABEL_BYTES, type Label } from '../images/label.ts';
import { MAX_PARITY } from '../images/parity.ts';
import { KEY_BYTES } from '../platform/parameters.ts';

const WRAPPED_BYTES = KEY_BYTES + SEAL_OVERHEAD;
/** Each slot holds all that a password may need, so that the master key can store more of them without it. */
const SLOTS_PER_PASSWORD = MAX_PARITY + 1;
const LEAST_SLOTS = 2;

interface Slot {
  label: string;
  /** The master key, sealed under the password's. */
  wrapped: Uint8Array;
}

const slotsCodec = list(tuple<Slot>({ label: hex(LABEL_BYTES), wrapped: fixed(WRAPPED_BYTES) }));
const SLOTS_BYTES = 1 + SLOTS_PER_PASSWORD * (LABEL_BYTES + WRAPPED_BYTES);

/** What a password is worth in one store. */
export class PasswordKey {
  readonly #stretched: Uint8Array;
  readonly labelKey: Uint8Array;

  private constructor(stretched: Uint8Array) {
    this.#stretched = stretched;
    this.labelKey = deriveKey(stretched, 'slot label');
  }

  static async derive(platform: Platform, password: string, salt: string): Promise<PasswordKey> {
    return new PasswordKey(await stretchPassword(platform, password, fromHex(salt)));
  }

  /** One that no password gives. */
  static random(platform: Platform): PasswordKey {
    return new PasswordKey(platform.randomBytes(KEY_BYTES));
  }

  key(purpose: string, context: Uint8Array): Uint8Array {
    return deriveKey(this.#stretched, purpose, context);
  }

  /** Newest first. */
  slotsIn(catalog: Catalog): (Listed & { label: Label })[] {
    return catalog
      .all()
      .filter(
        (listed): listed is Listed & { label: Label } =>
          !!listed.label && isForGuest(listed.label, this.labelKey),
      )
      .sort((a, b) => b.image.time - a.image.time);
  }

  /** The master key of the first slot that opens. Throws `image-missing` if all have vanished. */
  open(platform: Platform, catalog: Catalog): Promise<{ master: Uint8Array; label: Label }> {
    const read = async ({ image, label }: Listed & { label: Label }) => {
      const payload = await payloadOf(platform, (await catalog.store.get(image.locator)).bytes, label.id);
      const wrapped = payload.subarray(LABEL_BYTES, LABEL_BYTES + WRAPPED_BYTES);
      const master = await unseal(platform, this.key('slot', fromHex(label.id)), wrapped);
      if (!master) throw damage('A key image is corrupt.');
      return { master, label };
    };
    return firstThatWorks(
      this.slotsIn(catalog),
      read,
      () => new FfsError('image-missing', 'The key images are gone.'),
    );
  }
}

/** The slots of each password, by the password's id. */
export function slotsByPassword({ catalog, keyring }: Environment): Map<string, OwnImage[]> {
  const slots = catalog.own(keyring).filter(({ kind }) => kind === 'slot');
  return groupBy(slots, ({ dot }) => dot.writer);
}

/** How many slots of a password belong on each member. */
export function slotsWanted(catalog: Catalog, parity: number): number {
  return catalog.store.traits.members ? LEAST_SLOTS : Math.max(LEAST_SLOTS, parity + 1);
}

async function storeSlots(environment: Environment, slots: Slot[], stored: OwnImage[], parity: number) {
  const { platform, catalog, keyring } = environment;
  let count = 0;
  await catalog.onEveryMember(async (member) => {
    const present = new Set(stored.filter(({ image }) => image.member === member).map(({ id }) => id));
    const lacking = slots.filter(({ label }) => !present.has(idOfLabel(label)));
    const wanted = lacking.slice(0, Math.max(0, slotsWanted(catalog, parity) - present.size));
    await inParallel(wanted, wanted.length, async ({ label, wrapped }) => {
      const id = idOfLabel(label);
      const maskKey = keyring.maskKey(id);
      const body = [wrapped, await mask(platform, maskKey, WRAPPED_BYTES, encode(slotsCodec, slots))];
      const png = await sealImage(platform, {
        label,
        body,
        masked: false,
        maskKey,
        tagKey: keyring.tagKey(id),
      });
      await catalog.put(label, png, { member });
      count++;
    });
  });
  return count;
}

/** Lets a password open the volume. Gives the password's id. */
export async function addSlots(
  environment: Environment,
  password: PasswordKey,
  parity: number,
): Promise<string> {
  const { platform, catalog, keyring } = environment;
  const dot = { writer: randomId(platform, WRITER_BYTES), clock: Math.floor(catalog.now()) };
  const slots: Slot[] = [];
  for (const id of newIds(platform, SLOTS_PER_PASSWORD)) {
    const wrapped = await seal(platform, password.key('slot', fromHex(id)), keyring.master);
    slots.push({ label: keyring.label({ id, kind: 'slot', dot }, password.labelKey), wrapped });
  }
  await storeSlots(environment, slots, [], parity);
  return dot.writer;
}

/** Stores the slots that a password lacks, from one of its `good` ones. Gives how many. */
export async function restoreSlots(
  environment: Environment,
  good: OwnImage[],
  parity: number,
): Promise<number> {
  const { platform, catalog, keyring } = environment;
  const payload = await new ImageFetcher(platform, catalog, keyring).verifiedPayload(good[0]);
  const start = LABEL_BYTES + WRAPPED_BYTES;
  const slots = await mask(
    platform,
    keyring.maskKey(good[0].id),
    WRAPPED_BYTES,
    payload.subarray(start, start + SLOTS_BYTES),
  );
  return storeSlots(environment, decode(slotsCodec, slots), good, parity);
}
