import type { Platform } from '@ffs/core';
import { nodePlatform } from '@ffs/core/node';
import {
  blocksKeptOf,
  hasWorkElsewhere,
  pendingWork,
  publishDeadJournals,
  takeOverDeadJournals,
} from '@ffs/machine';
import {
  formatPool,
  isPool,
  openLinkedStore,
  openStore,
  type PoolNote,
  publicPoolSource,
  type StoreOptions,
} from '@ffs/stores';
import type { Device, PoolOpening } from '../session/device.ts';
import { withMachineSettings } from './addresses.ts';
import { unsealCredentials } from './credentials.ts';
import { deviceName } from './device-name.ts';
import { confirmMembers, knownPools, rememberNote, rememberPool, updateKnownPools } from './known-pools.ts';
import { marksOf } from './marks.ts';
import { canonicalAddress } from './spelling.ts';

export interface MachineOptions {
  /** False writes nothing to this machine: no marks, no pools, no credentials. Its name stays out of the volume too. */
  trace: boolean;
  platform?: Platform;
  stores?: StoreOptions;
  /** Called when a pool's note holds credentials that this machine lacks. No password does without them. */
  ownerPassword?: (opening: PoolOpening) => Promise<string | undefined>;
}

/** The credentials in the note, if this machine lacks them and the owner password is at hand. */
async function newCredentials(note: PoolNote, opening: PoolOpening, options: MachineOptions) {
  const { sealedCredentials: sealed } = note;
  if (!sealed || opening.isOpen || sealed === (await knownPools()).unsealed) return undefined;
  const password = await options.ownerPassword?.(opening);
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

/** The computer that this process runs on, with its settings, marks and journals. */
export function thisMachine(options: MachineOptions): Device {
  const { trace } = options;
  let memberCredentials = options.stores?.memberCredentials;

  async function openPool(note: PoolNote, opening: PoolOpening) {
    const { current, isWhole } = opening;
    const unsealed = await newCredentials(note, opening, options);
    memberCredentials = { ...memberCredentials, ...unsealed };
    const stores = await withMachineSettings({ ...options.stores, memberCredentials, create: false });
    const addresses = note.members.map(({ address }) => address);
    // Whoever came in by a public address goes on by public addresses, unless signed in since.
    const isOutsider = !current.traits.writable && !addresses.some((one) => stores.memberCredentials?.[one]);
    const { address: publicAddress, ...flickr } = publicPoolSource(note);
    const address = isOutsider ? publicAddress : formatPool(note);
    if (trace) await confirmMembers(opening.joined);
    if (trace && isWhole && !isOutsider) await rememberPool(note);
    if (!unsealed && isPool(current) && formatPool(current.definition) === address) return undefined;
    if (isOutsider) return openLinkedStore({ appUrl: '', store: address, ...flickr }, stores);
    return openStore(address, { ...stores, flickr });
  }

  return {
    platform: options.platform ?? nodePlatform,
    openPool,
    canonicalAddress,
    trustedMembers: async () => (await knownPools()).confirmed,
    ...(trace && {
      name: deviceName,
      rememberPool,
      rememberNote,
      localState: marksOf,
      journals: {
        pending: pendingWork,
        publish: publishDeadJournals,
        takeOver: takeOverDeadJournals,
        borrow: blocksKeptOf,
        hasWorkElsewhere,
      },
    }),
  };
}
