import type { NextStep, Store, StoreTraits } from '@ffs/core';
import { missingImage } from '../contract/failures.ts';
import type { Credentials, HostStore, PublicSource } from '../contract/host-store.ts';
import type { MemberDefinition, PoolDefinition } from './definition.ts';
import { EmptyFolders } from './empty-folders.ts';
import { gather } from './gather.ts';
import { Member, type MemberSource } from './member.ts';
import { publicPoolSource } from './note.ts';
import { Uploader } from './uploader.ts';

export interface MemberReport extends MemberDefinition {
  /** Why it does not answer. The other fields are then absent. */
  problem?: string;
  writable?: boolean;
  images?: number;
  usedBytes?: number;
  /** Absent where there is no limit. */
  freeBytes?: number;
}

/** The part of a pool's interface that also works through the relay, in a browser. */
export interface Pooled extends HostStore {
  readonly definition: PoolDefinition;
  /** Keyed by member address. It leaves out members that do not answer. */
  memberSources(): Promise<Map<string, PublicSource | undefined>>;
}

export interface PoolStore extends Pooled {
  readDelay(locator: string): number;
  report(): Promise<MemberReport[]>;
  /** Opens a smaller pool, of the members that `definition` names. */
  narrowTo(definition: PoolDefinition): Promise<PoolStore>;
  /** Keyed like `memberSources`. */
  memberCredentials(): Promise<Map<string, Credentials | undefined>>;
}

/** Each upload holds an image in memory. */
const MAX_PARALLEL_UPLOADS = 12;

function jointTraits(all: StoreTraits[], members: string[]): StoreTraits {
  const values = <Key extends keyof StoreTraits>(key: Key) => all.map((traits) => traits[key]);
  const uploads = values('parallelUploads').reduce((sum, count) => sum + count);
  return {
    writable: values('writable').includes(true),
    public: values('public').includes(true),
    local: !values('local').includes(false),
    choosesNames: false,
    hasClock: values('hasClock').every(Boolean),
    imageBytes: Math.min(...values('imageBytes')),
    maxImageBytes: Math.min(...values('maxImageBytes')),
    parallelUploads: Math.min(uploads, MAX_PARALLEL_UPLOADS),
    listingLagMs: Math.max(...values('listingLagMs')),
    commitIntervalMs: Math.max(...values('commitIntervalMs')),
    pollIntervalMs: Math.max(...values('pollIntervalMs')),
    members,
  };
}

/** Checks that a store returns an image unchanged, by uploading a copy and deleting it again. */
export async function proveWithCopy(
  store: Store,
  label: string,
  png: Uint8Array,
  signal?: AbortSignal,
): Promise<void> {
  if (!store.prove || !store.traits.writable) return;
  const copy = await store.put(label, png);
  try {
    await store.prove(copy, png, signal);
  } finally {
    await store.delete(copy.locator);
  }
}

/** Joins stores into one. It opens as long as one of them does. */
export async function poolOf(
  name: string,
  sources: MemberSource[],
  { onWait }: { onWait?: (message: string, next?: NextStep) => void } = {},
): Promise<PoolStore> {
  const address = `pool:${name}`;
  const members = sources.map((source) => new Member(source, onWait));
  const opened = (await gather(members, (member) => member.open())).map(({ value }) => value);
  const uploader = new Uploader(address, members);
  const emptyFolders = new EmptyFolders();
  const holderOf = (locator: string) => members.find((member) => locator.startsWith(member.locatorPrefix));

  async function byMember<T>(ask: (store: HostStore) => Promise<T | undefined> | undefined) {
    const answers = await gather(members, (member) => member.use(async (store) => ask(store)));
    return new Map(answers.map(({ member, value }) => [member.address, value]));
  }

  const remarks = async (ask: (store: HostStore) => Promise<string | undefined> | undefined) =>
    [...(await byMember(ask)).values()].filter(Boolean).join('\n') || undefined;

  const pool: PoolStore = {
    address,
    definition: { name, members: sources.map(({ address, quota }) => ({ address, quota })) },
    traits: jointTraits(
      opened.map((store) => store.traits),
      members.map((member) => member.address),
    ),

    put(label, png, options = {}) {
      emptyFolders.noteUpload(label);
      return uploader.put(label, png, options);
    },

    async get(locator, range, signal) {
      const member = holderOf(locator);
      if (!member) throw missingImage(address, locator);
      return member.get(locator, range, signal);
    },

    /** One page, with the fastest member's images first: readers take copies in this order. */
    async *list({ since, indexOnly, signal } = {}) {
      const answers = await gather(
        members,
        (member, signal, onPage) => member.list({ since, indexOnly, signal }, onPage),
        signal,
      );
      const empty = emptyFolders.among(answers);
      // Members whose speed is not yet known stay in the order in which they answered.
      answers.sort((a, b) => a.member.readDelay() - b.member.readDelay());
      const absent = members.filter(
        (member) => empty.includes(member) || !answers.some((answer) => answer.member === member),
      );
      const unlisted = answers.flatMap(({ value }) => value.unlisted ?? []);
      yield {
        images: answers.flatMap(({ value }) => value.images),
        // The earliest of the members' clocks is used, so that no image seems older than it is.
        time: Math.min(...answers.map(({ value }) => value.time)),
        absentMembers: absent.length > 0 ? absent.map((member) => member.address) : undefined,
        ...(empty.length > 0 && { emptyMembers: empty.map((member) => member.address) }),
        ...(unlisted.length > 0 && { unlisted }),
      };
    },

    readDelay: (locator) => holderOf(locator)?.readDelay() ?? Number.MAX_VALUE,

    delete: async (locator) => holderOf(locator)?.delete(locator),

    async space() {
      const answers = await gather(members, (member) => member.checkSpace());
      const rooms = answers
        .filter(({ member }) => member.store?.traits.writable)
        .map(({ member }) => member.room);
      const freeBytes = rooms.reduce((sum, room) => sum + room.freeBytes, 0);
      const totalBytes = rooms.reduce((sum, room) => sum + room.usedBytes, freeBytes);
      return Number.isFinite(freeBytes) ? { totalBytes, freeBytes } : {};
    },

    prove: opened.some((store) => store.prove)
      ? async ({ label }, png, signal) =>
          void (await Promise.all(opened.map((store) => proveWithCopy(store, label, png, signal))))
      : undefined,

    async report() {
      await gather(members, async (member, signal, onPage) => {
        await member.list({ signal }, onPage);
        await member.checkSpace();
      });
      return members.map(({ address, room, outage, store }) => {
        const { quota, images, usedBytes, freeBytes } = room;
        if (outage.current) return { address, quota, problem: outage.current.message };
        const limited = Number.isFinite(freeBytes) ? freeBytes : undefined;
        return { address, quota, writable: store?.traits.writable, images, usedBytes, freeBytes: limited };
      });
    },

    narrowTo(definition) {
      const kept = definition.members.flatMap((member) =>
        sources.filter(({ address }) => address === member.address).map(({ open }) => ({ ...member, open })),
      );
      return poolOf(definition.name, kept, { onWait });
    },

    memberSources: () => byMember((store) => store.publicSource?.()),
    memberCredentials: () => byMember((store) => store.credentials?.()),
    keepsDeleted: () => remarks((store) => store.keepsDeleted?.()),
    whyOnlyFormat1: (signal) => remarks((store) => store.whyOnlyFormat1?.(signal)),

    async publicSource() {
      const found = await pool.memberSources();
      if (members.some(({ address }) => !found.get(address))) return undefined;
      return publicPoolSource({
        name,
        members: members.map(({ address }) => ({ address, source: found.get(address) })),
      });
    },

    close: async () => void (await Promise.all(members.map((member) => member.close()))),
  };
  return pool;
}
