import type { OpenOptions, Secret, Unlocked, UnlockOptions } from '../api/options.ts';
import type { Store, StoredImage } from '../api/store.ts';
import type { Volume } from '../api/volume.ts';
import type { Environment } from '../commits/environment.ts';
import { retirementOf } from '../commits/state.ts';
import { hasLostCharacters, parseRecoveryKey } from '../crypto/passwords.ts';
import { checkDeviceName } from '../device-name.ts';
import { Writer } from '../engine/writer.ts';
import { FfsError, hasCode, partNotLoaded } from '../errors.ts';
import { Catalog } from '../images/catalog.ts';
import { Keyring } from '../images/keyring.ts';
import { formatOfLabel, LABEL_FORMS } from '../images/label.ts';
import { requireDelivery } from '../images/lag.ts';
import { INDEX_FOLDER } from '../images/names.ts';
import { newestNoteIds, readNote } from '../keys/notes.ts';
import { MOST_SALTS, saltsIn } from '../keys/salts.ts';
import { PasswordKey } from '../keys/slots.ts';
import type { NextStep } from '../next-step.ts';
import { HALF_UPGRADED, isHalfUpgraded } from '../upkeep/upgrade.ts';
import { afterCommit, deleteReturnedImages } from './after-commit.ts';
import { NativeVolume } from './native-volume.ts';
import { isOldVolumeDue, OLD_VOLUME_KEPT, requireNotReplaced } from './replaced.ts';

export async function listStore(
  store: Store,
  options: UnlockOptions,
  scope: 'index' | 'all',
): Promise<Catalog> {
  const catalog = new Catalog(store, options.platform, options.local, scope === 'index');
  options.onStep?.('listing');
  await catalog.refresh('full');
  return catalog;
}

export function environmentOf(catalog: Catalog, keyring: Keyring, options: UnlockOptions): Environment {
  // A job that opens the volume again would otherwise repeat the warnings of the first opening.
  let last: string | undefined;
  const warn: Environment['warn'] = (message, next) => {
    if (message !== last) options.onWarning?.(message, next);
    last = message;
  };
  const { platform, local, deviceName = '' } = options;
  checkDeviceName(deviceName);
  return { platform, catalog, keyring, local, deviceName: deviceName || undefined, warn };
}

interface Found {
  keyring: Keyring;
  /** Absent when the recovery key found it. */
  key?: PasswordKey;
}

function findByMaster(catalog: Catalog, master: Uint8Array): Found | undefined {
  const probe = new Keyring(master, '');
  const salt = catalog.all().find(({ label }) => label && probe.recognise(label))?.label?.salt;
  return salt === undefined ? undefined : { keyring: new Keyring(master, salt) };
}

/** Stretches the password once for each salt. */
function keysOf(password: string, { platform, onStep }: UnlockOptions) {
  const keys = new Map<string, PasswordKey>();
  return async (salt: string) => {
    if (!keys.has(salt)) onStep?.('deriving');
    const key = keys.get(salt) ?? (await PasswordKey.derive(platform, password, salt));
    keys.set(salt, key);
    return key;
  };
}

async function findByPassword(
  catalog: Catalog,
  keyFor: (salt: string) => Promise<PasswordKey>,
  options: UnlockOptions,
): Promise<Found | undefined> {
  for (const salt of saltsIn(catalog).slice(0, MOST_SALTS)) {
    const key = await keyFor(salt);
    if (key.slotsIn(catalog).length === 0) continue;
    try {
      return { keyring: await key.open(options.platform, catalog), key };
    } catch (error) {
      if ((catalog.isPartial || catalog.isRecalled) && hasCode(error, 'image-missing', 'damaged'))
        return undefined;
      // A password that has just been removed is still listed for a while.
      if (hasCode(error, 'image-missing')) {
        await requireDelivery(catalog);
        continue;
      }
      if (!hasCode(error, 'damaged')) throw error;
      throw new FfsError(
        'damaged',
        "The images that hold this password's key are corrupt. Open the volume with its recovery key.",
        { cause: error, next: 'set-password' },
      );
    }
  }
  return undefined;
}

/** False half way through an upgrade, and in a copy that has its images elsewhere. */
function isInIndex(catalog: Catalog, { keyring }: Found): boolean {
  const kinds = new Set(catalog.own(keyring).map(({ kind }) => kind));
  return kinds.has('slot') && kinds.has('commit');
}

/** The slot that shows that the secret still holds: the password's newest, or for a recovery key any. */
function slotOf(catalog: Catalog, { keyring, key }: Found): StoredImage | undefined {
  const slots = key?.slotsIn(catalog) ?? catalog.own(keyring).filter(({ kind }) => kind === 'slot');
  return slots.find(({ label }) => keyring.owns(label))?.image;
}

/** Lists no more of the store than it takes to find the volume. If there is none, everything has been listed. */
export async function findNative(
  catalog: Catalog,
  password: string,
  options: UnlockOptions,
): Promise<Found | undefined> {
  const { platform, local } = options;
  const master = parseRecoveryKey(password);
  const opener = master instanceof Uint8Array ? master : keysOf(password, options);
  const find = async () =>
    opener instanceof Uint8Array ? findByMaster(catalog, opener) : findByPassword(catalog, opener, options);
  const kept =
    local && catalog.canBeKept
      ? new (await import('./kept-listing.ts').catch(partNotLoaded)).KeptListing(
          catalog,
          platform,
          local,
          opener,
        )
      : undefined;
  options.onStep?.('listing');
  if (!(await kept?.recall())) await catalog.refresh('full');
  let found = await find();
  if (catalog.isRecalled) {
    const slot = found && slotOf(catalog, found);
    await (slot ? catalog.confirm([slot]) : catalog.dropRecalled());
    if (!catalog.isRecalled) found = await find();
  }
  if (catalog.isPartial && !(found && isInIndex(catalog, found))) {
    await catalog.listAllFromNowOn();
    found = await find();
  }
  if (found) await kept?.keepFor(found.keyring);
  return found;
}

/** The same words whether or not the store holds other volumes. */
function notFound(
  catalog: Catalog,
  isMistypedKey: boolean,
  classic: 'none' | 'searched' | 'skipped',
): FfsError {
  if (catalog.all().some(({ label }) => label && !formatOfLabel(label))) {
    return new FfsError(
      'newer-format',
      'This store has images of a later version of FFS, and no volume of this version for this password. Upgrade FFS.',
    );
  }
  if (catalog.all().length === 0) {
    const message = `${catalog.store.address} has no images, and so no volume. Check the address, and that its disk is mounted.`;
    return new FfsError('no-volume', message, { reason: 'no-images' });
  }
  const forms = new Set(catalog.all().map(({ label }) => label?.form));
  if (forms.has(LABEL_FORMS.data) && !forms.has(LABEL_FORMS.index)) {
    return new FfsError(
      'no-volume',
      `${catalog.store.address} has data images, but not the key images that belong in its folder ${INDEX_FOLDER}. ` +
        'If it is a copy, copy that folder too.',
      { reason: 'images-missing' },
    );
  }
  const advice = isMistypedKey
    ? 'It looks like a recovery key with a wrong or missing character; check it against your copy.'
    : 'Check the password and the store, or use the recovery key.';
  const salts = saltsIn(catalog).length;
  const untried =
    salts > MOST_SALTS ? ` Only the ${MOST_SALTS} commonest of the store's ${salts} salts were tried.` : '';
  const skipped =
    classic === 'skipped'
      ? ' This machine has used a native volume here, so the other images were not searched for a classic one. Ask for that only if you made one.'
      : '';
  return new FfsError(
    'no-volume',
    `No volume for this password in ${catalog.store.address}. ${advice}${untried}${skipped}`,
    {
      reason: salts > 0 || classic !== 'none' ? 'wrong-password' : 'no-images',
      next: skipped ? 'search-classic' : undefined,
    },
  );
}

/** Finds the volume or share that a secret opens. It lists the store and writes nothing. */
export async function unlock(store: Store, secret: Secret, options: UnlockOptions): Promise<Unlocked> {
  const isClassic = options.format === 'classic';
  if ('shareToken' in secret) {
    const { unlockShare } = await import('./share-volume.ts').catch(partNotLoaded);
    return unlockShare(await listStore(store, options, 'index'), secret, options);
  }
  const catalog = isClassic
    ? await listStore(store, options, 'all')
    : new Catalog(store, options.platform, options.local, true);
  if (!isClassic) {
    const found = await findNative(catalog, secret.password, options);
    if (found && hasLostCharacters(secret.password)) warnOfLostCharacters(options);
    if (found) return unlocked(environmentOf(catalog, found.keyring, options), found.key, options);
  }
  const listing = catalog.all();
  const isMistypedKey = parseRecoveryKey(secret.password) === 'mistyped';
  if (options.format === 'native' || listing.every(({ label }) => label))
    throw notFound(catalog, isMistypedKey, 'none');
  const images = listing.map(({ image }) => image).sort((a, b) => b.time - a.time);
  const { findClassic, mayHoldClassic } = await import('../classic/index.ts');
  if (!mayHoldClassic(images)) throw notFound(catalog, isMistypedKey, 'none');
  // The classic format has no marks, so a host could swap it in for a native volume unnoticed.
  if (!options.format && (await hasNativeMark(options))) throw notFound(catalog, isMistypedKey, 'skipped');
  const classic = await findClassic(store, images, secret.password, options, !options.format);
  if (!classic) throw notFound(catalog, isMistypedKey, 'searched');
  if (hasLostCharacters(secret.password)) warnOfLostCharacters(options, 'import-classic');
  return classic;
}

async function hasNativeMark({ local }: UnlockOptions): Promise<boolean> {
  return (await local?.names())?.some((name) => name.startsWith('mark-')) ?? false;
}

function warnOfLostCharacters({ onWarning }: UnlockOptions, next: NextStep = 'set-password'): void {
  onWarning?.(
    'This password is not valid UTF-8, so some of its characters are lost and other passwords open the volume ' +
      'too. Change it.',
    next,
  );
}

export function unlocked(
  environment: Environment,
  key: PasswordKey | undefined,
  options: UnlockOptions,
  openWriter = (opening: OpenOptions) => Writer.open(environment, opening, afterCommit),
): Unlocked {
  environment.isSuperseded = key?.watch(environment);
  environment.wasUnlocked = true;
  return {
    format: 'native',
    id: environment.keyring.volumeId,
    readNote: (skippedNewest) => readNote(environment, skippedNewest),
    noteIds: () => newestNoteIds(environment),
    trimNotes: async () => (await import('../keys/trim-notes.ts')).trimNotes(environment),
    hasCommits: () => environment.catalog.own(environment.keyring).some(({ kind }) => kind === 'commit'),
    async open(opening = {}) {
      options.onStep?.('opening');
      const { isResumed } = environment.catalog;
      if (!key && !isResumed) await requireNotReplaced(environment, opening);
      const writer = await openWriter(opening);
      environment.catalog.afterListing = options.afterListing;
      if (!isResumed) {
        if (isHalfUpgraded(writer)) environment.warn(HALF_UPGRADED, 'upgrade-volume');
        if (isOldVolumeDue(writer)) environment.warn(OLD_VOLUME_KEPT, 'collect');
        // Sessions that were open before an interrupted rekey go on writing to the old volume.
        const { settings } = writer.state;
        if (settings.predecessor && !retirementOf(settings))
          environment.warn(OLD_VOLUME_KEPT, 'finish-rekey');
        await deleteReturnedImages(writer);
      }
      const [{ offline }, { shelf }] = [opening, writer.reader];
      if (!offline || !shelf) return new NativeVolume(writer, key?.labelKey);
      const { Keeper } = await import('./offline/keeper.ts').catch(partNotLoaded);
      return new NativeVolume(
        writer,
        key?.labelKey,
        (journal, lostWrites) => new Keeper(writer, journal, lostWrites, offline, shelf),
      );
    },
  };
}

/** Opens the volume or share that a secret opens in a store. */
export async function openVolume(
  store: Store,
  secret: Secret,
  options: UnlockOptions & OpenOptions,
): Promise<Volume> {
  return (await unlock(store, secret, options)).open(options);
}
