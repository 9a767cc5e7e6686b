import {
  FfsError,
  type Platform,
  type Secret,
  type Store,
  type UnlockOptions,
  unlock,
  type Volume,
} from '@ffs/core';
import { withDiskCache } from '@ffs/machine';
import {
  encodePoolNote,
  followNotes,
  formatPool,
  type HostStore,
  isPool,
  openLinkedStore,
  openStore,
  type PoolNote,
  type PoolStore,
  publicPoolSource,
} from '@ffs/stores';
import type { CommonOptions } from '../frame/command.ts';
import { Output } from '../frame/output.ts';
import { askPassword, givenPassword } from '../frame/password.ts';
import { askYesNo, canAsk } from '../frame/prompt.ts';
import { quote } from '../frame/quote.ts';
import { storeOptionsOf } from '../frame/store.ts';
import { type MemberCredentials, ownerPassword, unsealCredentials } from './credentials.ts';
import { confirmMembers, isAnotherPoolsName, knownPools, savePool, updateKnownPools } from './known.ts';

/** A volume that is found in one member is unlocked again in the pool, which need not cost a second derivation. */
function rememberingStretch(): (platform: Platform) => Platform {
  const keys = new Map<string, Promise<Uint8Array>>();
  return (platform) => ({
    ...platform,
    async stretch(password, salt) {
      const id = Buffer.from(await platform.sha256(Buffer.concat([salt, password]))).toString('hex');
      const key = keys.get(id) ?? platform.stretch(password, salt);
      keys.set(id, key);
      return Uint8Array.from(await key);
    },
  });
}

/**
 * Whoever can write to a volume can name any folder, bucket or rclone command as a member. So none is
 * touched, not even for its public address, before the user has seen it. True if there were any to show.
 */
async function confirmNewMembers(
  note: PoolNote,
  addresses: string[],
  options: CommonOptions,
): Promise<boolean> {
  if (addresses.length === 0) return false;
  const list = addresses.map((address) => `\n  ${quote(address)}`).join('');
  const finding = `This volume is spread over the pool ${note.name}, whose further members are:${list}\n`;
  if (options.joinPool) new Output(options).note(finding.trimEnd());
  else if (!canAsk())
    throw new FfsError('usage', `${finding}If you know them all, add --join-pool this once.`);
  else if (!(await askYesNo(`${finding}Use them?`, '')))
    throw new FfsError('cancelled', 'Cancelled. Nothing was changed.');
  return true;
}

/** The credentials in the note, if this machine lacks them and the owner password is at hand. */
async function newCredentials(note: PoolNote, mayAsk: boolean, options: CommonOptions) {
  const { sealedCredentials: sealed } = note;
  if (!sealed || options.keepSealed || sealed === (await knownPools()).unsealed) return undefined;
  const source = ownerPassword(options.ownerPasswordFile);
  const question = "The pool's owner password signs this machine in to its members (Enter to skip):";
  const password =
    (await givenPassword(source)) ?? (mayAsk && canAsk() ? await askPassword(source, question) : '');
  if (!password) return undefined;
  const credentials = await unsealCredentials(password, sealed);
  if (options.trace) {
    await updateKnownPools((known) => ({
      credentials: { ...known.credentials, ...credentials },
      unsealed: sealed,
    }));
  }
  return credentials;
}

async function openNotedPool(
  note: PoolNote,
  current: HostStore,
  options: CommonOptions,
): Promise<HostStore | undefined> {
  const known = await knownPools();
  const trusted = [...known.confirmed, ...(current.traits.members ?? [current.address])];
  const strangers = note.members.filter(
    ({ address, source }) => !trusted.includes(address) && !trusted.includes(source?.address ?? address),
  );
  const joined = await confirmNewMembers(
    note,
    strangers.map(({ address }) => address),
    options,
  );
  const unsealed = await newCredentials(note, joined, options);
  const memberCredentials: MemberCredentials = { ...known.credentials, ...unsealed };

  // Whoever came in by a public address goes on by public addresses, unless signed in since.
  const isOutsider =
    !current.traits.writable && !note.members.some(({ address }) => memberCredentials[address]);
  const { address: publicAddress, ...flickr } = publicPoolSource(note);
  const address = isOutsider ? publicAddress : formatPool(note);
  if (options.trace) {
    await confirmMembers(strangers.map((member) => member.address));
    if (!isOutsider && !(await isAnotherPoolsName(note))) await savePool(note);
  }
  if (!unsealed && isPool(current) && formatPool(current.definition) === address) return undefined;
  const storeOptions = await storeOptionsOf(options);
  if (isOutsider) return openLinkedStore({ appUrl: '', store: address, ...flickr }, storeOptions);
  return openStore(address, { ...storeOptions, memberCredentials, flickr });
}

/** Unlocks the volume in `store` and, if that is a member of a pool, goes on to the whole pool. */
export async function unlockWhole(
  store: HostStore,
  secret: Secret,
  options: CommonOptions,
  unlockOptionsOf: (store: Store, options: CommonOptions) => UnlockOptions,
) {
  const remembering = rememberingStretch();
  async function unlockIn(place: HostStore) {
    const unlockOptions = unlockOptionsOf(place, options);
    const cached = options.cache ? await withDiskCache(place, { maxBytes: options.cache }) : place;
    return unlock(cached, secret, { ...unlockOptions, platform: remembering(unlockOptions.platform) });
  }
  const found = await followNotes(
    { store, unlocked: await unlockIn(store) },
    { unlock: unlockIn, open: (note, current) => openNotedPool(note, current, options) },
  );
  return { ...found, unlockIn };
}

/** The addresses of a pool's members, present and past. */
function everyMemberOf(note: PoolNote | undefined): string[] {
  return [...(note?.members.map(({ address }) => address) ?? []), ...(note?.formerMembers ?? [])];
}

/** Every address by which this machine may have mounted the volume: it may have been in one member alone. */
export function addressesOf(store: Store, note: PoolNote | undefined): string[] {
  return [store.address, ...everyMemberOf(note)];
}

/** Stores the pool's members in its volume, in place of what the note `before` said. */
export async function recordPool(
  pool: PoolStore,
  volume: Volume,
  before?: PoolNote,
  sealedCredentials = before?.sealedCredentials,
): Promise<void> {
  if (!volume.upkeep) throw new FfsError('ENOTSUP', 'Only a native volume can be spread over a pool.');
  const sources = await pool.memberSources();
  const members = pool.definition.members.map((member) => {
    const earlier = before?.members.find(({ address }) => address === member.address);
    return { ...member, source: sources.has(member.address) ? sources.get(member.address) : earlier?.source };
  });
  const formerMembers = everyMemberOf(before).filter(
    (known) => !members.some(({ address }) => address === known),
  );
  const revision = (before?.revision ?? 0) + 1;
  await volume.upkeep.writeNote(
    encodePoolNote({ name: pool.definition.name, revision, members, formerMembers, sealedCredentials }),
  );
}
