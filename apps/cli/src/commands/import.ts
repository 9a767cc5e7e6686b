import { isFlickr, makeVolume } from '@ffs/client';
import { FfsError, hasCode, type Redundancy, type Store, throwIfCancelled, type Volume } from '@ffs/core';
import { requireWorkingStore } from '@ffs/stores/doctor';
import type { Command } from 'commander';
import { type CommonOptions, defineCommand, limitUploadOption } from '../frame/command.ts';
import { confirmOnTerminal } from '../frame/consent.ts';
import { deviceOf, findOptionsOf } from '../frame/device.ts';
import { interruptSignal } from '../frame/exit.ts';
import { readNewPassword, recoveryKeyLines } from '../frame/new-password.ts';
import { askPassword, givenPassword, mainPassword, type PasswordSource } from '../frame/password.ts';
import { quote } from '../frame/quote.ts';
import {
  commit,
  featureOf,
  openSession,
  requireWritable,
  type Session,
  withVolume,
} from '../frame/session.ts';
import { withStore } from '../frame/store.ts';
import { formatCount, parseRedundancy } from '../frame/units.ts';
import { newPasswordSource } from '../keys/new-password-options.ts';
import { PrintedTally } from '../transfer/tally.ts';
import { VolumeCopy } from '../transfer/volume-copy.ts';

interface ImportOptions extends CommonOptions {
  newPasswordFile?: string;
  redundancy?: Redundancy;
  private?: boolean;
  force?: boolean;
  overwrite?: boolean;
  yes?: boolean;
}

const NO_CLASSIC =
  'No classic volume opens with this password. Check the password and the store. ' +
  'A native volume is moved with "ffs copy".';

const SAME_ACCOUNT =
  'Both volumes will be in one Flickr account. The original program must never run on it again: it takes the ' +
  'newest photo for its table and deletes it. FFS will still read the classic volume, but not write to it.';

const SAME_PASSWORD =
  'The native volume has the password of the classic one, whose images make it cheap to guess. ' +
  'Change it with "ffs rekey".';

export function register(program: Command): void {
  defineCommand(program, 'import', {
    summary: 'copy a classic volume into a native one',
    details:
      'It keeps times, verifies the copy and leaves the classic volume alone. If the password opens no ' +
      'native volume in the store, it makes one. After an interruption, the same command goes on.',
    examples: [
      'ffs import ./old-images vault',
      'ffs import flickr: flickr: --new-password-file ~/.vault-password',
    ],
  })
    .argument('<classic>', 'the folder or Flickr account of the classic volume')
    .argument('<store>', 'where the native volume is or will be; it may be the same place')
    .option('--new-password-file <file>', 'the native password, if another (or set FFS_NEW_PASSWORD)')
    .option('--overwrite', 'replace files that differ in the native volume')
    .option('--redundancy <K+M>', 'for a new volume, as in init', parseRedundancy)
    .option('--private', 'for a new volume, as in init')
    .option('--force', 'for a new volume, as in init')
    .option('-y, --yes', 'do not ask before sharing a Flickr account with the classic volume')
    .addOption(limitUploadOption())
    .action(importClassic);
}

async function importClassic(classic: string, address: string, options: ImportOptions): Promise<void> {
  const source = await openSession(classic, { ...options, format: 'classic' }, { readOnly: true }).catch(
    (error) => {
      if (!hasCode(error, 'no-volume')) throw error;
      throw new FfsError('no-volume', NO_CLASSIC, { cause: error });
    },
  );
  try {
    await importFrom(source, address, { ...options, format: 'native' });
  } finally {
    await source.close();
  }
}

async function importFrom(source: Session, address: string, options: ImportOptions): Promise<void> {
  const { out } = source;
  if (source.volume.behind) {
    throw new FfsError(
      'damaged',
      `This may be an old state of the classic volume: ${source.volume.readOnly}.`,
    );
  }
  const { target, recoveryKey } = await openTarget(source, address, options);
  const tally = new PrintedTally(out);
  const copy = new VolumeCopy(source.volume, tally, Boolean(options.overwrite));
  const summarise = (verified: number, line: string) =>
    out.summary({ ...tally.toJSON(), verified, recoveryKey }, [line]);
  try {
    requireWritable(target.volume);
    const { logicalBytes: total } = await source.volume.status();
    out.progress(() => ({ label: 'Importing', done: tally.bytes + tally.skippedBytes, total, bytes: true }));
    await copy.copyInto(target.volume).catch(unlessInterrupted(tally));
    await commit(target, 'import');
  } catch (error) {
    await target.close();
    throw error;
  }
  const secret = { password: recoveryKeyOf(target.volume) };
  await target.close();

  const verified = await withVolume(address, options, { readOnly: true, secret }, ({ volume }) =>
    copy.verify(volume, (done, total) => out.progress(() => ({ label: 'Verifying', done, total }))),
  ).catch(unlessInterrupted(tally));
  if (verified === undefined)
    summarise(0, `Interrupted after ${tally.describe()}. The same command goes on from there.`);
  else summarise(verified, `Imported ${tally.describe()}. Verified ${formatCount(verified, 'file')}.`);
}

function unlessInterrupted(tally: PrintedTally): (error: unknown) => undefined {
  return (error) => {
    if (!tally.signal.aborted) throw error;
  };
}

function recoveryKeyOf(volume: Volume): string {
  return featureOf(volume, 'keys').recoveryKey();
}

/** Opens the native volume, or makes it. The recovery key is given only for a new one. */
async function openTarget(
  source: Session,
  address: string,
  options: ImportOptions,
): Promise<{ target: Session; recoveryKey?: string }> {
  const { out } = source;
  const open = (password: string) => openSession(address, options, { secret: { password } });
  const own = newPasswordSource(options);
  const isTyped = (await givenPassword(mainPassword(options))) === undefined;
  const origin = isTyped || (await givenPassword(own)) !== undefined ? own : mainPassword(options);

  return withStore(
    address,
    options,
    { create: true, flickr: { private: options.private } },
    async (store) => {
      if (!store.traits.writable)
        throw new FfsError('EROFS', `${store.address} is read-only. Import into another store.`);
      if (isOneAccount(source.store, store)) {
        out.warn(SAME_ACCOUNT);
        await confirmOnTerminal('Go on?', options);
      }
      const given = await givenPassword(origin);
      const password =
        given ?? (await askPassword(own, 'Password of the native volume (Enter to make a new one):'));
      try {
        if (password !== '') return { target: await open(password) };
      } catch (error) {
        if (!hasCode(error, 'no-volume') || given === undefined) throw error;
      }
      const recoveryKey = await makeTarget(store, origin, source, options);
      return { target: await open(recoveryKey), recoveryKey };
    },
  );
}

async function makeTarget(
  store: Store,
  origin: PasswordSource,
  source: Session,
  options: ImportOptions,
): Promise<string> {
  const { out } = source;
  const password = await readNewPassword(origin, { store, force: options.force, out });
  const signal = interruptSignal();
  out.progress('Trying the store');
  for (const warning of await requireWorkingStore(store, signal)) out.warn(warning);
  let key = '';
  await makeVolume(deviceOf(options), store, password, {
    ...findOptionsOf(options),
    settings: { redundancy: options.redundancy },
    signal,
    onCreated(volume) {
      key = recoveryKeyOf(volume);
      out.secret([`Made a volume in ${quote(store.address)}.`, '', ...recoveryKeyLines(key), '']);
    },
  });
  if (password === source.secret.password) out.warn(SAME_PASSWORD);
  throwIfCancelled(signal);
  return key;
}

/** An account's address differs for owner and visitor, but ends in its id. A pool's address has its members'. */
function isOneAccount(source: Store, target: Store): boolean {
  const user = source.address.slice(source.address.lastIndexOf(':') + 1);
  return isFlickr(source) && [user, encodeURIComponent(user)].some((id) => target.address.includes(id));
}
