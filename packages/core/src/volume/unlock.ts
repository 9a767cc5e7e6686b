import type { OpenOptions, Secret, Unlocked, UnlockOptions } from '../api/options.ts';
import type { Store } from '../api/store.ts';
import type { Volume } from '../api/volume.ts';
import type { Environment } from '../commits/environment.ts';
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

async function findByPassword(
  catalog: Catalog,
  password: string,
  options: UnlockOptions,
  keys: Map<string, PasswordKey>,
): Promise<Found | undefined> {
  for (const salt of saltsIn(catalog).slice(0, MOST_SALTS)) {
    if (!keys.has(salt)) options.onStep?.('deriving');
    const key = keys.get(salt) ?? (await PasswordKey.derive(options.platform, password, salt));
    keys.set(salt, key);
    if (key.slotsIn(catalog).length === 0) continue;
    try {
      return { keyring: await key.open(options.platform, catalog), key };
    } catch (error) {
      if (catalog.isPartial && hasCode(error, 'image-missing', 'damaged')) return undefined;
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
  const catalog = await listStore(store, options, options.format === 'classic' ? 'all' : 'index');
  if ('shareToken' in secret) {
    const { unlockShare } = await import('./share-volume.ts').catch(partNotLoaded);
    return unlockShare(catalog, secret, options);
  }
  const master = parseRecoveryKey(secret.password);
  if (options.format !== 'classic') {
    const keys = new Map<string, PasswordKey>();
    const find = async () =>
      master instanceof Uint8Array
        ? findByMaster(catalog, master)
        : findByPassword(catalog, secret.password, options, keys);
    let found = await find();
    if (catalog.isPartial && !(found && isInIndex(catalog, found))) {
      await catalog.listAllFromNowOn();
      found = await find();
    }
    if (found && hasLostCharacters(secret.password)) warnOfLostCharacters(options);
    if (found) return unlocked(environmentOf(catalog, found.keyring, options), found.key, options);
  }
  const listing = catalog.all();
  const isMistypedKey = master === 'mistyped';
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

function unlocked(environment: Environment, key: PasswordKey | undefined, options: UnlockOptions): Unlocked {
  environment.isSuperseded = key?.watch(environment);
  environment.wasUnlocked = true;
  return {
    format: 'native',
    id: environment.keyring.volumeId,
    readNote: () => readNote(environment),
    noteIds: () => newestNoteIds(environment),
    async open(opening = {}) {
      options.onStep?.('opening');
      const writer = await Writer.open(environment, opening, afterCommit);
      environment.catalog.afterListing = options.afterListing;
      if (isHalfUpgraded(writer)) environment.warn(HALF_UPGRADED, 'upgrade-volume');
      await deleteReturnedImages(writer);
      return new NativeVolume(writer, key?.labelKey);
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
