import type { PasswordInfo } from '../api/volume.ts';
import { inParallel } from '../async.ts';
import type { Environment } from '../commits/environment.ts';
import { formatRecoveryKey, requireUsablePassword } from '../crypto/passwords.ts';
import type { Engine } from '../engine/engine.ts';
import { FfsError } from '../errors.ts';
import { isForGuest } from '../images/label.ts';
import { addSlots, PasswordKey, requireNoOtherVolume, slotsByPassword } from './slots.ts';

/** The passwords that open a volume. */
export class Passwords {
  protected readonly engine: Engine;
  readonly #environment: Environment;
  /** Recognises the slots of the password that opened the volume, unless its recovery key did. */
  #labelKey: Uint8Array | undefined;

  constructor(engine: Engine, labelKey: Uint8Array | undefined) {
    this.engine = engine;
    this.#environment = engine.environment;
    this.#labelKey = labelKey;
  }

  recoveryKey(): string {
    return formatRecoveryKey(this.#environment.keyring.master);
  }

  async passwords(): Promise<PasswordInfo[]> {
    const current = this.#labelKey ? this.#idsOf(this.#labelKey) : [];
    return [...slotsByPassword(this.#environment)]
      .map(([id, [{ dot }]]) => ({ id, time: dot.clock, current: current.includes(id) }))
      .sort((a, b) => a.time - b.time);
  }

  /** A password has several ids after an interrupted change, or when two devices have set it. */
  #idsOf(labelKey: Uint8Array): string[] {
    return [...slotsByPassword(this.#environment)]
      .filter(([, slots]) => slots.some(({ label }) => isForGuest(label, labelKey)))
      .map(([id]) => id);
  }

  protected async beginChange(): Promise<void> {
    const { catalog } = this.#environment;
    this.engine.requireWritable();
    await catalog.refreshUntilStable();
    catalog.requireWhole('its keys cannot be changed everywhere');
  }

  /** The key of a password that is about to be set. */
  async #derive(password: string): Promise<PasswordKey> {
    const { platform, keyring } = this.#environment;
    requireUsablePassword(password);
    await this.beginChange();
    const key = await PasswordKey.derive(platform, password, keyring.salt);
    await requireNoOtherVolume(this.#environment, password, key, [keyring]);
    return key;
  }

  #add(key: PasswordKey): Promise<void> {
    return addSlots(this.#environment, key, this.engine.state.settings.redundancy.parity);
  }

  async #remove(ids: string[]): Promise<void> {
    const { catalog } = this.#environment;
    const slots = slotsByPassword(this.#environment);
    await inParallel(
      ids.flatMap((id) => slots.get(id) ?? []),
      4,
      ({ image }) => catalog.delete(image),
    );
    await catalog.handOver();
  }

  async addPassword(password: string): Promise<void> {
    const key = await this.#derive(password);
    if (this.#idsOf(key.labelKey).length > 0)
      throw new FfsError('EEXIST', 'This password already opens the volume.');
    await this.#add(key);
    await this.#environment.catalog.handOver();
  }

  async removePassword(id: string): Promise<void> {
    await this.beginChange();
    const ids = [...slotsByPassword(this.#environment).keys()];
    if (!ids.includes(id)) throw new FfsError('ENOENT', `The volume has no password ${id}.`);
    if (ids.length === 1)
      throw new FfsError('EBUSY', "That is the volume's only password. Add another first.");
    await this.#remove([id]);
  }

  /** Fresh slots are stored even if the password has some: an earlier attempt may have left too few, or bad ones. */
  async changePassword(password: string): Promise<void> {
    const key = await this.#derive(password);
    const replaced = this.#labelKey
      ? [...this.#idsOf(this.#labelKey), ...this.#idsOf(key.labelKey)]
      : [...slotsByPassword(this.#environment).keys()];
    await this.#add(key);
    this.#labelKey = key.labelKey;
    await this.#remove([...new Set(replaced)]);
  }
}
