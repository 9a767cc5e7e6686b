import { FfsError, findCopy, hasCode, type OfflineStorage, type Secret } from '@ffs/core';
import type { HostStore } from '@ffs/stores/portable';
import { placeOf } from '../pool/follower.ts';
import type { Device } from '../session/device.ts';
import { FoundVolume } from '../session/find.ts';
import type { SessionOptions } from '../session/options.ts';
import { openSession, Session } from '../session/session.ts';
import { stretchingOnce } from '../session/stretch-once.ts';
import type { Contact } from './contact.ts';
import { decodeFacts, type StoreFacts } from './facts.ts';

export interface Reach {
  contact: Contact;
  /** Opens the store that the user has named, or else this whole address. */
  openStore(address?: string): Promise<HostStore>;
  /** True fails if the store is away and no copy opens. Otherwise the store gets all the time that it takes. */
  givesUp?: boolean;
}

type Options = SessionOptions & { offline: OfflineStorage };

/** Opens a volume from its store or, if that does not answer within seconds, from this device's offline copy. */
export async function openAnywhere(given: Device, reach: Reach, secret: Secret, options: Options) {
  const { contact } = reach;
  const device: Device = {
    ...given,
    platform: stretchingOnce(given.platform),
    wrapStore: (store) => contact.watch(store),
  };
  const fromStore = async () => openSession(device, await openInTime(reach), secret, options);
  contact.failsFast = !!reach.givesUp || (await options.offline.records.names()).length > 0;
  const session = await fromStore().catch(async (error) => {
    if (!contact.failsFast || !hasCode(error, 'unreachable')) throw error;
    contact.lose(error);
    const resumed =
      'shareToken' in secret ? undefined : await fromCopy(device, reach, secret.password, options);
    if (resumed) return resumed;
    if (reach.givesUp) throw error;
    options.onWarning?.(
      'The store does not answer, and this password opens no offline copy on this machine.',
    );
    contact.failsFast = false;
    return fromStore();
  });
  if (contact.away) await showLeftJournals(session, options);
  return session;
}

function openInTime({ contact, openStore }: Reach): Promise<HostStore> {
  const opening = openStore();
  return contact
    .guard(() => opening)
    .catch((error) => {
      opening.then((late) => late.close?.()).catch(() => {});
      throw error;
    });
}

/** Stands in until the store can be opened. The contact lets no call through to it. */
function absentStore({ address, traits }: StoreFacts): HostStore {
  const refuse = (): never => {
    throw new FfsError('unreachable', `${address} is not open.`);
  };
  const own = { ...traits, partOfPool: undefined };
  return { address, traits: own, put: refuse, get: refuse, list: refuse, delete: refuse, space: refuse };
}

async function fromCopy(device: Device, reach: Reach, password: string, options: Options) {
  const { contact } = reach;
  const copy = await findCopy(options.offline, password, { ...options, platform: device.platform });
  if (!copy) return undefined;
  const facts = decodeFacts(copy.facts);
  const found = await FoundVolume.inCopy(device, absentStore(facts), copy, { password }, options);
  found.follower.resume(facts.note, facts.traits.partOfPool);
  contact.lastContact ??= facts.lastContact;
  const volume = await found.unlocked.open(await found.openingFor(options));
  contact.reopen = async () => {
    const store = await reach.openStore(facts.pool);
    // Its journal belongs to the store that the copy was made from.
    if (contact.isClosed || (store.address !== facts.address && !facts.traits.members)) {
      await store.close?.();
      throw new FfsError(
        'unreachable',
        `The address now leads to ${store.address}, not to ${facts.address}.`,
      );
    }
    found.follower.store.moveTo(await placeOf(device, store));
  };
  return new Session(found, volume);
}

async function showLeftJournals({ found, volume }: Session, { onWarning }: Options): Promise<void> {
  await found.device.journals?.takeOver?.(volume, found.addresses).catch((error) => {
    onWarning?.(
      `Changes that an earlier mount left on this machine show once the store is back. ${error.message}`,
    );
  });
}
