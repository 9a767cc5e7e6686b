import type { Store } from '@ffs/core';
import type { PoolNote } from '@ffs/stores/portable';
import type { Device } from '../session/device.ts';
import { membersOf } from './live-store.ts';

type Member = PoolNote['members'][number];

/** The members of a pool that are among `addresses`, by any spelling or by their public address. */
export async function membersAmong(device: Device, note: PoolNote, addresses: string[]): Promise<Member[]> {
  const canonical = (all: string[]) => Promise.all(all.map((one) => device.canonicalAddress?.(one) ?? one));
  const places = new Set(await canonical(addresses));
  const found: Member[] = [];
  for (const member of note.members) {
    const names = await canonical([member.address, member.source?.address ?? member.address]);
    if (names.some((name) => places.has(name))) found.push(member);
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
