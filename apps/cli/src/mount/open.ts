import { Contact, CopyTender } from '@ffs/client';
import type { Platform, Secret } from '@ffs/core';
import {
  type MountControl,
  type OwnedJournal,
  offlineStorageOf,
  openDiskCache,
  registerMount,
} from '@ffs/machine';
import type { CommonOptions } from '../frame/command.ts';
import { openSession, type Session } from '../frame/session.ts';

export interface MountFlags extends CommonOptions {
  readOnly?: boolean;
  subdir: string;
  keepOwners?: boolean;
  allowOther?: boolean;
  journalSize?: number;
  thumbnails?: boolean;
}

/** A volume as a mount has it open. */
export interface Opened extends Session {
  contact: Contact;
  owned: OwnedJournal | undefined;
  /** Present with `--cache`, for a native volume. */
  tender: CopyTender | undefined;
}

interface Opening {
  platform: Platform;
  secret: Secret | undefined;
  control(): MountControl | undefined;
}

export const isReadOnly = (flags: MountFlags) => !!flags.readOnly || flags.at !== undefined;

/** `address` comes from `localNameOf`. */
export async function openForMount(address: string, flags: MountFlags, opening: Opening): Promise<Opened> {
  const readOnly = isReadOnly(flags);
  const contact = new Contact();
  let owned: OwnedJournal | undefined;
  try {
    const session = await openSession(address, flags, {
      readOnly,
      contact,
      platform: opening.platform,
      secret: opening.secret,
      ...(flags.cache && {
        blockCache: await openDiskCache(address, flags.cache),
        offline: offlineStorageOf(address),
      }),
      async prepare({ id }, store) {
        // The store went away during the first attempt, and the offline copy is being opened.
        await owned?.release();
        if (flags.trace) owned = await registerMount(id, store.address, opening.control);
        return { journal: readOnly ? undefined : owned?.journal, journalBytes: flags.journalSize };
      },
    });
    const { offline } = session.volume;
    contact.failsFast = !!offline;
    return { ...session, contact, owned, tender: offline && new CopyTender(session.whole, offline, contact) };
  } catch (error) {
    await letGo(owned);
    throw error;
  }
}

/** A mount that fails to start may already hold the changes that an earlier one left. */
export async function letGo(owned: OwnedJournal | undefined): Promise<void> {
  await ((await owned?.journal.load())?.record ? owned?.release() : owned?.remove());
}
