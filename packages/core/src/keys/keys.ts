import type { Cancellable, PasswordInfo } from '../api/volume.ts';
import { ignore, Mutex } from '../async.ts';
import type { Environment } from '../commits/environment.ts';
import { retirementOf } from '../commits/state.ts';
import { formatRecoveryKey, requireUsablePassword } from '../crypto/passwords.ts';
import { randomId, WRITER_BYTES } from '../dot.ts';
import type { Engine } from '../engine/engine.ts';
import { FfsError, throwIfCancelled } from '../errors.ts';
import { isForGuest } from '../images/label.ts';
import { deliversAny } from '../images/lag.ts';
import { deleteSlots, recordRemoval, removedPasswords } from './removed.ts';
import { rememberRevocations } from './revocation-mark.ts';
import { addSlots, PasswordKey, requireNoOtherVolume, slotsByPassword } from './slots.ts';

const changedElsewhere = () =>
  new FfsError(
    'EPERM',
    'Another session has changed the password meanwhile, so this change was not made. Open the volume with the ' +
      'password that was set there, or with the recovery key.',
    { reason: 'password-changed' },
  );

/** The passwords that open a volume. */
export class Passwords {
  protected readonly engine: Engine;
  readonly #environment: Environment;
  readonly #turn = new Mutex();
  /** Recognises the slots of the password that opened the volume, unless its recovery key did. */
  #labelKey: Uint8Array | undefined;
  #hasRemovedItsOwn = false;

  constructor(engine: Engine, labelKey: Uint8Array | undefined) {
    this.engine = engine;
    this.#environment = engine.environment;
    this.#labelKey = labelKey;
  }

  recoveryKey(): string {
    return formatRecoveryKey(this.#environment.keyring.master);
  }

  isMarkedAsChaff(): boolean {
    return this.#idsOf(PasswordKey.ofChaff(this.#environment.keyring).labelKey).length > 0;
  }

  async passwords(): Promise<PasswordInfo[]> {
    const current = this.#labelKey ? this.#idsOf(this.#labelKey) : [];
    // The list is needed most when the volume is damaged.
    const removed = await removedPasswords(this.engine).catch(ignore);
    return [...slotsByPassword(this.#environment)]
      .map(([id, [{ dot }]]) => ({
        id,
        time: dot.clock,
        current: current.includes(id),
        ...(removed?.has(id) && { removed: true }),
      }))
      .sort((a, b) => a.time - b.time);
  }

  /** A password has several ids after an interrupted change, or when two devices have set it. */
  #idsOf(labelKey: Uint8Array): string[] {
    return [...slotsByPassword(this.#environment)]
      .filter(([, slots]) => slots.some(({ label }) => isForGuest(label, labelKey)))
      .map(([id]) => id);
  }

  /** The ids of the passwords that have slots and have not been removed. */
  async #validIds(): Promise<string[]> {
    return (await this.passwords()).filter(({ removed }) => !removed).map(({ id }) => id);
  }

  async #isValid(labelKey: Uint8Array): Promise<boolean> {
    const valid = await this.#validIds();
    const slots = slotsByPassword(this.#environment);
    const own = this.#idsOf(labelKey).flatMap((id) => (valid.includes(id) && slots.get(id)) || []);
    return deliversAny(this.#environment.catalog, own);
  }

  #inTurn(change: () => Promise<void>): Promise<void> {
    return this.#turn.run(() => this.#environment.catalog.withAllListed(change));
  }

  protected async beginChange(): Promise<void> {
    const { catalog } = this.#environment;
    this.engine.requireWritable();
    await catalog.refreshUntilStable();
    catalog.requireWhole('its keys cannot be changed everywhere');
  }

  async #beginOnNewestState(): Promise<void> {
    await this.beginChange();
    await this.engine.refresh();
    this.engine.requireWritable();
  }

  /** During a rekey the password may open both volumes, and ending it in one would leave it alive in the other. */
  #requireNoRekey(): void {
    const { settings } = this.engine.state;
    if (!settings.rekeyNonce && (!settings.predecessor || retirementOf(settings))) return;
    throw new FfsError('EBUSY', 'A rekey has not finished, so the passwords stay as they are.', {
      next: 'finish-rekey',
    });
  }

  /** The key of a password that is about to be set. */
  async #derive(password: string): Promise<PasswordKey> {
    const { platform, keyring } = this.#environment;
    requireUsablePassword(password);
    const key = await PasswordKey.derive(platform, password, keyring.salt);
    await this.#beginOnNewestState();
    await requireNoOtherVolume(this.#environment, password, key, [keyring]);
    return key;
  }

  /** Stores a password's slots and gives its id. If that or `confirm` fails, or it is cancelled, they go again. */
  async #add(key: PasswordKey, { signal }: Cancellable, confirm?: (id: string) => Promise<void>) {
    const { platform, catalog } = this.#environment;
    const id = randomId(platform, WRITER_BYTES);
    throwIfCancelled(signal);
    // A member that missed the last listing would be given no slots.
    catalog.requireWhole('its keys cannot be changed everywhere');
    try {
      await addSlots(this.#environment, key, this.engine.state.settings.redundancy.parity, [], id);
      await confirm?.(id);
      throwIfCancelled(signal);
      return id;
    } catch (error) {
      // An upload that failed may have been stored.
      await catalog.refresh('full').catch(ignore);
      await this.#remove([id], `The new password was not to be set. ${(error as Error).message}`);
      throw error;
    }
  }

  /** Deletes these passwords and any removed earlier, and records them. `outcome` starts the error if some stay. */
  async #remove(ids: string[], outcome: string, successor?: string): Promise<void> {
    const { warn } = this.#environment;
    const passwords = await this.passwords();
    const hasAnother = passwords.some(({ id, removed }) => !removed && !ids.includes(id));
    const due = passwords
      .filter(({ id, removed }) => ids.includes(id) || (removed && hasAnother))
      .map(({ id }) => id);
    const refusal: Error | undefined = await deleteSlots(this.#environment, due).catch((error) => error);
    await recordRemoval(this.engine, ids, successor).catch(async (error) => {
      warn(`The volume could not yet record that a password is removed: ${error.message}`);
      // This machine's next process then stores the record.
      await rememberRevocations(this.engine).catch(ignore);
    });
    await this.#handOver();
    const remaining = due.filter((id) => slotsByPassword(this.#environment).has(id));
    if (remaining.length === 0) return;
    throw new FfsError(
      refusal instanceof FfsError ? refusal.code : 'unreachable',
      `${outcome} These passwords still open the volume, because the store did not delete their key images: ` +
        `${remaining.join(', ')}. The next change to the volume tries again. ${refusal?.message ?? ''}`.trim(),
      { reason: 'passwords-remain', cause: refusal },
    );
  }

  /** The change is made by now, so a disk that does not take the note must not fail it. */
  #handOver(): Promise<void> {
    const { catalog, warn } = this.#environment;
    return catalog
      .handOver()
      .catch((error) => warn(`Could not note the change on this machine: ${error.message}`));
  }

  addPassword(password: string, task: Cancellable = {}): Promise<void> {
    return this.#inTurn(async () => {
      const key = await this.#derive(password);
      if (await this.#isValid(key.labelKey))
        throw new FfsError('EEXIST', 'This password already opens the volume.');
      // The rekey would end it. But a volume with no password needs one to finish or undo that.
      const hasAny = (await this.#validIds()).length > 0;
      const requireNotCopied = () =>
        hasAny && this.engine.state.settings.rekeyNonce && this.#requireNoRekey();
      requireNotCopied();
      await this.#add(key, task, async () => {
        await this.#beginOnNewestState();
        requireNotCopied();
      });
      await this.#handOver();
    });
  }

  removePassword(id: string): Promise<void> {
    return this.#inTurn(async () => {
      await this.#beginOnNewestState();
      this.#requireNoRekey();
      const password = (await this.passwords()).find((password) => password.id === id);
      if (!password) throw new FfsError('ENOENT', `The volume has no password ${id}.`);
      if ((await this.#validIds()).every((other) => other === id))
        throw new FfsError('EBUSY', "That is the volume's only password. Add another first.");
      await this.#environment.catalog.untilListed();
      this.#hasRemovedItsOwn ||= password.current;
      await this.#remove([id], 'The removal is not complete.');
      await this.#warnIfNoneIsLeft();
    });
  }

  /** With no lock, two sessions can each remove one of the last two. */
  async #warnIfNoneIsLeft(): Promise<void> {
    await this.engine.refresh().catch(ignore);
    if ((await this.#validIds()).length > 0) return;
    this.#environment.warn(
      'Another session removed the other password at the same time, so only the recovery key is left. ' +
        'Set a password now.',
      'set-password',
    );
  }

  /** Fresh slots are stored even if the password has some: an earlier attempt may have left too few, or bad ones. */
  changePassword(password: string, task: Cancellable = {}): Promise<void> {
    return this.#inTurn(async () => {
      const key = await this.#derive(password);
      // With no password left, the volume takes no commit, and so could not finish or undo a rekey.
      const hasAny = (await this.#validIds()).length > 0;
      if (hasAny) this.#requireNoRekey();
      const old = this.#labelKey;
      const before = [...slotsByPassword(this.#environment).keys()];
      const replaced = old ? [...new Set([...this.#idsOf(old), ...this.#idsOf(key.labelKey)])] : before;
      // Repeating a change that has been made is no conflict with it.
      const isOvertaken = async () => old && !this.#hasRemovedItsOwn && !(await this.#isValid(old));
      const isRepeat = await this.#isValid(key.labelKey);
      if (!isRepeat && hasAny && (await isOvertaken())) throw changedElsewhere();
      const wasValid = !(await isOvertaken());
      const id = await this.#add(key, task, async (id) => {
        // Other devices would take a volume whose listed slots are all gone for deleted.
        await this.#environment.catalog.untilListed();
        await this.#beginOnNewestState();
        if (hasAny) this.#requireNoRekey();
        const hasRival = (await this.#validIds()).some((other) => other !== id && !before.includes(other));
        if (hasRival || (wasValid && (await isOvertaken()))) throw changedElsewhere();
      });
      this.#labelKey = key.labelKey;
      this.#hasRemovedItsOwn = false;
      await this.#remove(replaced, 'The new password is set.', id);
      await this.#requireOnlySuccessor(replaced, id);
    });
  }

  /** With no lock, two changes can both pass every earlier check. Each has then recorded itself as the successor. */
  async #requireOnlySuccessor(replaced: string[], id: string): Promise<void> {
    await this.engine.refresh().catch(ignore);
    const removed = await removedPasswords(this.engine).catch(ignore);
    const successors = replaced.flatMap((old) => removed?.get(old) ?? []).map(({ message }) => message);
    const rivals = (await this.#validIds()).filter((other) => other !== id && successors.includes(other));
    if (rivals.length === 0) return;
    throw new FfsError(
      'EBUSY',
      'The new password is set, but another session changed the password at the same time. What it set also ' +
        `opens the volume: ${rivals.join(', ')}. Remove the one that you do not want.`,
      { reason: 'passwords-remain' },
    );
  }
}
