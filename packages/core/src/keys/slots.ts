import type { Platform } from '../api/platform.ts';
import type { FormatVersion } from '../api/volume.ts';
import { inParallel } from '../async.ts';
import { fromHex } from '../bytes.ts';
import { groupBy } from '../collections.ts';
import type { Environment } from '../commits/environment.ts';
import { formatOfKeys } from '../commits/format.ts';
import { stretchPassword } from '../crypto/passwords.ts';
import { deriveKey, mask, SEAL_OVERHEAD, seal, unseal } from '../crypto/sealing.ts';
import { randomId, WRITER_BYTES } from '../dot.ts';
import { decode, encode, fixed, hex, list, tuple } from '../encoding/codec.ts';
import { damage, FfsError, hasCode, ignoring } from '../errors.ts';
import { newIds } from '../images/batch.ts';
import type { Catalog, Listed, OwnImage } from '../images/catalog.ts';
import { payloadOf, sealImage } from '../images/envelope.ts';
import { firstThatWorks, ImageFetcher } from '../images/image-fetcher.ts';
import { Keyring } from '../images/keyring.ts';
import { idOfLabel, isForGuest, LABEL_BYTES, LABEL_FORMS, type Label, withForm } from '../images/label.ts';
import { MAX_PARITY } from '../images/parity.ts';
import { KEY_BYTES } from '../platform/parameters.ts';
import { MOST_SALTS, saltsIn } from './salts.ts';

const WRAPPED_BYTES = KEY_BYTES + SEAL_OVERHEAD;
/** Each slot holds all that a password may need, so that the master key can store more of them without it. */
const SLOTS_PER_PASSWORD = MAX_PARITY + 1;
const LEAST_SLOTS = 2;

interface Slot {
  label: string;
  /** The master key, sealed under the password's. */
  wrapped: Uint8Array;
}

type Labelled = Listed & { label: Label };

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

  /** One that no password gives, and by which the master key alone can tell chaff from a real volume. */
  static ofChaff(keyring: Keyring): PasswordKey {
    return new PasswordKey(keyring.key('chaff'));
  }

  key(purpose: string, context: Uint8Array): Uint8Array {
    return deriveKey(this.#stretched, purpose, context);
  }

  /** Newest first. */
  slotsIn(catalog: Catalog): Labelled[] {
    return catalog
      .all()
      .filter((listed): listed is Labelled => !!listed.label && isForGuest(listed.label, this.labelKey))
      .sort((a, b) => b.image.time - a.image.time);
  }

  /**
   * The volume that it opens. A backup may hold one from before a rekey too, and copying changes upload times,
   * so the volume in which the password was set last counts. Throws `image-missing` if all slots have vanished.
   */
  async open(platform: Platform, catalog: Catalog): Promise<Keyring> {
    let slots = this.slotsIn(catalog);
    let keyring: Keyring | undefined = await this.#openFirst(platform, catalog, slots);
    let latest = { keyring, time: -1 };
    while (keyring) {
      const opened = keyring;
      const time = Math.max(...slots.map(({ label }) => opened.recognise(label)?.dot.clock ?? -1));
      if (time > latest.time) latest = { keyring, time };
      slots = slots.filter(({ label }) => !opened.owns(label));
      keyring = await this.#openFirst(platform, catalog, slots).catch((error) =>
        hasCode(error, 'damaged', 'image-missing') ? undefined : Promise.reject(error),
      );
    }
    return latest.keyring;
  }

  /** Gives a test of whether it has come to open another volume, although it still has slots in this one. */
  watch({ platform, catalog, keyring }: Environment): () => Promise<boolean> {
    let last = { others: '', isSuperseded: false };
    return async () => {
      const slots = this.slotsIn(catalog);
      const others = slots.flatMap(({ label }) => (keyring.owns(label) ? [] : label.id)).sort();
      if (others.length === 0 || others.length === slots.length) return false;
      if (others.join() !== last.others) {
        const opened = await this.open(platform, catalog).catch(ignoring('damaged', 'image-missing'));
        last = { others: others.join(), isSuperseded: !!opened && opened.volumeId !== keyring.volumeId };
      }
      return last.isSuperseded;
    };
  }

  #openFirst(platform: Platform, catalog: Catalog, slots: Labelled[]): Promise<Keyring> {
    const read = async ({ image, label }: Labelled) => {
      const payload = await payloadOf(platform, (await catalog.store.get(image.locator)).bytes, label.id);
      const wrapped = payload.subarray(LABEL_BYTES, LABEL_BYTES + WRAPPED_BYTES);
      const master = await unseal(platform, this.key('slot', fromHex(label.id)), wrapped);
      const keyring = master && new Keyring(master, label.salt);
      if (!keyring?.owns(label)) throw damage('A key image is corrupt.');
      return keyring;
    };
    return firstThatWorks(slots, read, () => new FfsError('image-missing', 'The key images are gone.'));
  }
}

/** Throws if the password, whose key under this volume's salt is `key`, opens a volume other than `ours`. */
export async function requireNoOtherVolume(
  { platform, catalog, keyring }: Environment,
  password: string,
  key: PasswordKey,
  ours: Keyring[],
): Promise<void> {
  for (const salt of new Set([keyring.salt, ...saltsIn(catalog).slice(0, MOST_SALTS)])) {
    const salted = salt === keyring.salt ? key : await PasswordKey.derive(platform, password, salt);
    if (salted.slotsIn(catalog).some(({ label }) => !ours.some((own) => own.owns(label))))
      throw new FfsError(
        'EEXIST',
        'This password already opens another volume in this store. Choose another.',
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

async function storeSlots(
  environment: Environment,
  slots: Slot[],
  stored: OwnImage[],
  parity: number,
  format: FormatVersion,
) {
  const { platform, catalog, keyring } = environment;
  let count = 0;
  await catalog.onEveryMember(async (member) => {
    const present = new Set(
      stored.filter((slot) => slot.image.member === member && slot.format === format).map(({ id }) => id),
    );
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
      // A slot from before an upgrade is the same file under a new name.
      await catalog.put(format === 2 ? withForm(label, LABEL_FORMS.index) : label, png, { member });
      count++;
    });
  });
  return count;
}

/** Lets a password open the volume. It counts as set later than the `replaced` slots, whatever the clocks say. */
export async function addSlots(
  environment: Environment,
  password: PasswordKey,
  parity: number,
  replaced: OwnImage[] = [],
  passwordId = randomId(environment.platform, WRITER_BYTES),
): Promise<void> {
  const { platform, catalog, keyring } = environment;
  const clock = Math.max(Math.floor(catalog.now()), ...replaced.map(({ dot }) => dot.clock + 1));
  const dot = { writer: passwordId, clock };
  const format = formatOfKeys(environment);
  const slots: Slot[] = [];
  for (const id of newIds(platform, SLOTS_PER_PASSWORD)) {
    const wrapped = await seal(platform, password.key('slot', fromHex(id)), keyring.master);
    slots.push({ label: keyring.label({ id, kind: 'slot', dot, format }, password.labelKey), wrapped });
  }
  await storeSlots(environment, slots, [], parity, format);
}

/** Stores the slots that a password lacks, from one of its `good` ones. Gives how many. */
export async function restoreSlots(
  environment: Environment,
  good: OwnImage[],
  parity: number,
  format = formatOfKeys(environment),
): Promise<number> {
  const { platform, catalog, keyring } = environment;
  const fetcher = new ImageFetcher(platform, catalog, keyring);
  const { id, payload } = await firstThatWorks(
    good,
    async (slot) => ({ id: slot.id, payload: await fetcher.verifiedPayload(slot) }),
    () => new FfsError('image-missing', 'The key images are gone.'),
  );
  const start = LABEL_BYTES + WRAPPED_BYTES;
  const slots = await mask(
    platform,
    keyring.maskKey(id),
    WRAPPED_BYTES,
    payload.subarray(start, start + SLOTS_BYTES),
  );
  return storeSlots(environment, decode(slotsCodec, slots), good, parity, format);
}
