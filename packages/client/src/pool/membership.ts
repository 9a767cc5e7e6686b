import type { Store } from '@ffs/core';
import type { PoolNote } from '@ffs/stores/portable';
import type { Device } from '../session/device.ts';
import { membersOf } from './live-store.ts';

type Member = PoolNote['members'][number];

async function spellings(device: Device, addresses: string[]): Promise<string[]> {
  return Promise.all(addresses.map((address) => device.canonicalAddress?.(address) ?? address));
}

/** The members of a pool that `store` reaches, or that are among `others`, by any spelling of their addresses. */
export async function membersIn(
  device: Device,
  note: PoolNote,
  store: Store,
  others: string[] = [],
): Promise<Member[]> {
  const own = await spellings(device, membersOf(store));
  const known = [...own, ...(await spellings(device, others))];
  const found: Member[] = [];
  for (const member of note.members) {
    const [address, source] = await spellings(device, [member.address, member.source?.address ?? '']);
    // A note may pair any address with a public one, so that vouches only for a reader, who goes on by it.
    if (known.includes(address) || (!store.traits.writable && own.includes(source))) found.push(member);
  }
  return found;
}

/**
 * Tells a copy of a whole pool from a member under another address. Each member is given a note image of its
 * own, so a copy has them all, and a member only one.
 */
export function isCopyOfPool(store: Store, note: PoolNote, noteImages: number): boolean {
  // A member that was away when the note was written has no image of it.
  const enough = Math.min(note.members.length, membersOf(store).length + 1);
  return noteImages >= enough;
}

/** The addresses of a pool's members, present and past. */
export function everyMemberOf(note: Partial<PoolNote> | undefined): string[] {
  return [...(note?.members?.map(({ address }) => address) ?? []), ...(note?.formerMembers ?? [])];
}

/** What to tell the user while a store is only a part of its volume's pool. */
export function partialViewNotice({ address, traits: { partOfPool } }: Store): string | undefined {
  if (partOfPool === undefined) return undefined;
  return `${address} holds only a part of the pool ${partOfPool}. Some files may not show, and no space is freed.`;
}
