import type { CreateOptions, UnlockOptions } from '../api/options.ts';
import type { Store } from '../api/store.ts';
import type { LongTask, Volume } from '../api/volume.ts';
import { ignore } from '../async.ts';
import { MIB } from '../bytes.ts';
import type { Environment } from '../commits/environment.ts';
import { formatOf } from '../commits/format.ts';
import { changedSettings, DEFAULT_SETTINGS } from '../commits/state.ts';
import { requireUsablePassword, SALT_BYTES } from '../crypto/passwords.ts';
import { randomId, WRITER_BYTES } from '../dot.ts';
import { Writer } from '../engine/writer.ts';
import { FfsError } from '../errors.ts';
import { newIds } from '../images/batch.ts';
import type { Catalog } from '../images/catalog.ts';
import { sealImage } from '../images/envelope.ts';
import { Keyring } from '../images/keyring.ts';
import { isPrivateSalt, PRIVATE_SALT_START } from '../images/label.ts';
import { markAsFormat2 } from '../keys/fence.ts';
import { MOST_SALTS, saltsIn } from '../keys/salts.ts';
import { addSlots, PasswordKey } from '../keys/slots.ts';
import { KEY_BYTES } from '../platform/parameters.ts';
import { afterCommit } from './after-commit.ts';
import { NativeVolume } from './native-volume.ts';
import { environmentOf, listStore } from './unlock.ts';

/** Wider than 1,024 pixels, since a host may treat smaller images better. */
const PROBE_BYTES = 3.25 * MIB;

async function listForWriting(store: Store, options: UnlockOptions): Promise<Catalog> {
  if (!store.traits.writable) throw new FfsError('EROFS', `${store.address} is read-only.`);
  return listStore(store, options, 'all');
}

/** A private volume shares no salt with public images, since its own would then be taken for public too. */
function saltToJoin(catalog: Catalog, salts: string[], isPrivate = false): string | undefined {
  if (!isPrivate) return salts.find((salt) => !isPrivateSalt(salt)) ?? salts[0];
  const isAllPrivate = catalog.all().every(({ label, image }) => !label || image.private);
  return salts.find(isPrivateSalt) ?? (isAllPrivate ? salts[0] : undefined);
}

/** A new volume takes the store's salt, so that unlocking costs one derivation however many volumes there are. */
function newEnvironment(catalog: Catalog, options: CreateOptions): Environment {
  const salts = saltsIn(catalog);
  const joined = options.newSalt
    ? undefined
    : saltToJoin(catalog, salts.slice(0, MOST_SALTS), options.private);
  if (!joined && salts.length >= MOST_SALTS) {
    throw new FfsError(
      'usage',
      `${catalog.store.address} has ${salts.length} salts, and unlocking tries only ${MOST_SALTS}, so a volume ` +
        'with a new one might never open. Use an empty store.',
    );
  }
  const start = options.private ? PRIVATE_SALT_START : '';
  const salt = joined ?? start + randomId(options.platform, SALT_BYTES).slice(start.length);
  return environmentOf(catalog, new Keyring(options.platform.randomBytes(KEY_BYTES), salt), options);
}

async function proveStore(
  { platform, catalog, keyring }: Environment,
  { formatVersion: format = 2, signal }: CreateOptions,
): Promise<void> {
  const { store } = catalog;
  if (!store.prove) return;
  const [id] = newIds(platform, 1);
  const label = keyring.label({
    id,
    kind: 'data',
    format,
    dot: { writer: randomId(platform, WRITER_BYTES), clock: 1 },
  });
  const keys = { maskKey: keyring.maskKey(id), tagKey: keyring.tagKey(id) };
  const png = await sealImage(platform, {
    label,
    body: [new Uint8Array(PROBE_BYTES)],
    masked: true,
    ...keys,
  });
  const image = await catalog.put(label, png);
  try {
    await store.prove(image, png, signal);
  } finally {
    await catalog.delete(image).catch(ignore);
  }
}

async function defaultFormat({ catalog, warn }: Environment, { signal }: CreateOptions) {
  const reason = await catalog.store.whyOnlyFormat1?.(signal);
  if (reason) warn(`The volume gets format 1. ${reason}`);
  return reason ? 1 : 2;
}

/** The commit goes first, so that a password never opens a volume that has none. */
async function found(
  environment: Environment,
  password: PasswordKey,
  options: CreateOptions,
): Promise<NativeVolume> {
  const engine = await Writer.start(
    environment,
    options,
    afterCommit,
    options.formatVersion ?? (await defaultFormat(environment, options)),
    options.settings,
  );
  await addSlots(environment, password, engine.state.settings.redundancy.parity);
  if (formatOf(engine.state) === 2) await markAsFormat2(environment);
  await environment.catalog.handOver();
  environment.catalog.afterListing = options.afterListing;
  environment.isSuperseded = password.watch(environment);
  return new NativeVolume(engine, password.labelKey);
}

export async function createVolume(store: Store, password: string, options: CreateOptions): Promise<Volume> {
  const { platform } = options;
  requireUsablePassword(password);
  changedSettings(DEFAULT_SETTINGS, options.settings ?? {}, options.formatVersion ?? 2);
  if (![1, 2].includes(options.formatVersion ?? 2))
    throw new FfsError('usage', 'The format version is 1 or 2.');
  const catalog = await listForWriting(store, options);
  const environment = newEnvironment(catalog, options);
  const taken = new FfsError(
    'EEXIST',
    `This password already opens a volume in ${store.address}. Use that, or choose another password.`,
  );
  const keys = new Map<string, PasswordKey>();
  for (const salt of saltsIn(catalog).slice(0, MOST_SALTS)) {
    options.onStep?.('deriving');
    const key = await PasswordKey.derive(platform, password, salt);
    if (key.slotsIn(catalog).length > 0) throw taken;
    keys.set(salt, key);
  }
  const strangers = catalog.all().filter(({ label }) => !label);
  if (options.format === 'classic' || (!options.format && strangers.length > 0)) {
    const classic = await import('../classic/index.ts');
    if (options.format === 'classic') return classic.createClassic(store, password, options);
    const images = strangers.map(({ image }) => image).sort((a, b) => b.time - a.time);
    if (await classic.findClassic(store, images, password, { ...options, onWarning: ignore }, true))
      throw taken;
  }
  const { salt } = environment.keyring;
  const joined = catalog.all().filter(({ label }) => label?.salt === salt).length;
  const {
    onJoinSalt = () =>
      environment.warn('The new volume joins the salt of images that were already in this store.'),
  } = options;
  if (joined > 0) onJoinSalt(salt, joined);
  await proveStore(environment, options);
  return found(environment, keys.get(salt) ?? (await PasswordKey.derive(platform, password, salt)), options);
}

/** Adds a volume of about `bytes` of random data that no password opens. Gives its recovery key. */
export async function addChaff(
  store: Store,
  bytes: number,
  options: CreateOptions & LongTask & { onRecoveryKey?: (key: string) => void },
): Promise<string> {
  const { platform, signal } = options;
  if (!Number.isSafeInteger(bytes) || bytes < 0)
    throw new FfsError('usage', 'The size of chaff is a number of bytes.');
  const environment = newEnvironment(await listForWriting(store, options), options);
  const volume = await found(environment, PasswordKey.ofChaff(environment.keyring), options);
  const recoveryKey = volume.keys.recoveryKey();
  options.onRecoveryKey?.(recoveryKey);
  async function* noise() {
    for (let done = 0; done < bytes; done += MIB) {
      options.onProgress?.({ step: 'Writing chaff', done, total: bytes });
      yield platform.randomBytes(Math.min(bytes - done, MIB));
    }
  }
  try {
    await volume.writeFile('/chaff', noise(), { signal });
    await volume.commit();
  } catch (error) {
    await volume.keys.destroy().catch(ignore);
    throw error;
  } finally {
    await volume.close();
  }
  return recoveryKey;
}
