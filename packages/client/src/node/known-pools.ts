import { FfsError, type Store, type StoredImage } from '@ffs/core';
import { readConfig, savedNames, updateSettings, writeConfig } from '@ffs/machine';
import {
  type Credentials,
  formatPool,
  type HostStore,
  isPool,
  type PoolDefinition,
  parsePool,
} from '@ffs/stores';
import { membersOf } from '../pool/live-store.ts';
import { canonicalAddress } from './spelling.ts';

/** What this machine remembers of pools. The volume's own note comes before it. */
export interface KnownPools {
  /** Whole `pool:` addresses. */
  pools: string[];
  /** By whole address, the ids of the images of the note that last named those members. */
  notes?: Record<string, string[]>;
  /** Members that the user has named or agreed to. */
  confirmed: string[];
  /** By canonical address, the name of the pool that a store has left. It may still be served. */
  left?: Record<string, string>;
  /** What the owner password unsealed, by member, and the sealed text that it came from. */
  credentials?: Record<string, Credentials>;
  unsealed?: string;
}

export async function knownPools(): Promise<KnownPools> {
  return { pools: [], confirmed: [], ...(await readConfig<Partial<KnownPools>>('pools')) };
}

export async function updateKnownPools(change: (known: KnownPools) => Partial<KnownPools>): Promise<void> {
  const known = await knownPools();
  const next = { ...known, ...change(known) };
  if (JSON.stringify(next) !== JSON.stringify(known)) await writeConfig('pools', next);
}

export function confirmMembers(addresses: string[]): Promise<void> {
  return updateKnownPools(({ confirmed }) => ({ confirmed: [...new Set([...confirmed, ...addresses])] }));
}

export function forgetCredentials(pool: PoolDefinition): Promise<void> {
  const isKept = ([address]: [string, Credentials]) => !isIn(pool, address);
  return updateKnownPools(({ credentials = {} }) => ({
    credentials: Object.fromEntries(Object.entries(credentials).filter(isKept)),
    unsealed: undefined,
  }));
}

const isIn = ({ members }: PoolDefinition, address: string) =>
  members.some((member) => member.address === address);

function findPool({ pools }: KnownPools, name: string): string | undefined {
  return pools.find((address) => parsePool(address).name === name);
}

/** The whole address for `pool:NAME`. Any other address comes back as it is. */
export async function expandPool(address: string): Promise<string> {
  const name = /^pool:([^?]*)$/.exec(address)?.[1];
  if (name === undefined) return address;
  const whole = findPool(await knownPools(), name);
  if (whole) return whole;
  throw new FfsError(
    'usage',
    `This machine knows no pool called ${JSON.stringify(name)}. Open one of its members.`,
  );
}

async function poolsWith(addresses: string[]): Promise<PoolDefinition[]> {
  const places = await Promise.all(addresses.map(canonicalAddress));
  const found: PoolDefinition[] = [];
  for (const pool of (await knownPools()).pools.map(parsePool)) {
    const members = await Promise.all(pool.members.map(({ address }) => canonicalAddress(address)));
    if (members.some((member) => places.includes(member))) found.push(pool);
  }
  return found;
}

/** A store's own members, and those of the pools that this machine knows them to be in, or to have left. */
export async function knownMembersOf(store: Store): Promise<string[]> {
  const own = membersOf(store);
  const { pools, left = {} } = await knownPools();
  const places = await Promise.all(own.map(canonicalAddress));
  const formerPools = pools.map(parsePool).filter(({ name }) => places.some((place) => left[place] === name));
  const others = [...(await poolsWith(own)), ...formerPools].flatMap(({ members }) => members);
  return [...new Set([...own, ...others.map(({ address }) => address)])];
}

/** Throws if this machine knows the store as one member of a pool. For commands that cannot read the note. */
export async function refuseLoneMember(address: string): Promise<void> {
  const pool = (await poolsWith([address])).find(({ members }) => members.length > 1);
  if (!pool) return;
  const message = `${address} holds only a part of the pool ${pool.name}. Give pool:${pool.name} instead.`;
  throw new FfsError('usage', message);
}

export function rememberNote(pool: PoolDefinition, ids: string[]): Promise<void> {
  const address = formatPool(pool);
  return updateKnownPools(({ pools, notes }) =>
    pools.includes(address) ? { notes: { ...notes, [address]: ids } } : {},
  );
}

/**
 * A test of a pool's images, for commands that cannot read its note: whether the note that this machine read has
 * been replaced, or another volume's names further members. Undefined if it has read none that names these.
 */
export async function memberCheckOf(store: HostStore) {
  if (!isPool(store)) return undefined;
  const pool = store.definition;
  const { notes = {} } = await knownPools();
  const own = notes[formatPool(pool)];
  if (!own) return undefined;
  const wider = Object.entries(notes).flatMap(([address, ids]) =>
    parsePool(address).members.every((member) => isIn(pool, member.address)) ? [] : ids,
  );
  return (images: StoredImage[]) => {
    const isListed = (id: string) => images.some(({ label }) => label.includes(id));
    return !own.every(isListed) || wider.some(isListed);
  };
}

/** Makes `pool:NAME` stand for these members, and NAME too if that is free. */
export async function savePool(pool: PoolDefinition): Promise<void> {
  const before = findPool(await knownPools(), pool.name);
  const leaving = (before ? parsePool(before).members : []).filter(({ address }) => !isIn(pool, address));
  const places = await Promise.all(leaving.map(({ address }) => canonicalAddress(address)));
  await updateKnownPools(({ pools, left, notes }) => ({
    // What was read when the pool last had these members is out of date.
    notes:
      notes &&
      Object.fromEntries(
        Object.entries(notes).filter(([address]) => address === before || address !== formatPool(pool)),
      ),
    left:
      places.length > 0
        ? { ...left, ...Object.fromEntries(places.map((place) => [place, pool.name])) }
        : left,
    pools: [...pools.filter((address) => parsePool(address).name !== pool.name), formatPool(pool)].sort(),
  }));
  await confirmMembers(pool.members.map(({ address }) => address));
  const names = await savedNames();
  if (before || names.has(pool.name)) return;
  await updateSettings({ names: Object.fromEntries(names.set(pool.name, `pool:${pool.name}`)) });
}

/** Whether the name already stands for a pool that has no member in common with this one. */
async function isAnotherPoolsName(pool: PoolDefinition): Promise<boolean> {
  const saved = findPool(await knownPools(), pool.name);
  return saved !== undefined && !parsePool(saved).members.some(({ address }) => isIn(pool, address));
}

/** Saves a pool, unless its name stands for another. */
export async function rememberPool(pool: PoolDefinition): Promise<void> {
  if (!(await isAnotherPoolsName(pool))) await savePool(pool);
}
