import { FfsError } from '@ffs/core';
import { parseAddress } from '../address/parse.ts';

export interface MemberDefinition {
  /** As the member's store gives it. It is also the member's name. */
  address: string;
  /** The most bytes that the member may hold. */
  quota?: number;
}

export interface PoolDefinition {
  name: string;
  members: MemberDefinition[];
}

const MAX_MEMBERS = 64;

function refuse(problem: string): never {
  throw new FfsError('usage', problem);
}

export function checkPool(pool: PoolDefinition): PoolDefinition {
  const { name, members } = pool;
  if (!/^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,63}$/u.test(name)) {
    refuse(
      "A pool's name has up to 64 letters, digits, dots, dashes and underscores, and starts with a letter or digit.",
    );
  }
  if (members.length < 1 || members.length > MAX_MEMBERS) refuse(`A pool has 1 to ${MAX_MEMBERS} members.`);
  for (const [index, { address, quota }] of members.entries()) {
    if (parseAddress(address).kind === 'pool') refuse('A pool cannot be a member of a pool.');
    if (members.findIndex((other) => other.address === address) < index)
      refuse(`${address} is in the pool twice.`);
    if (quota !== undefined && !(Number.isSafeInteger(quota) && quota > 0)) {
      refuse(`The quota of ${address} must be a number of bytes above 0.`);
    }
  }
  return pool;
}

/** `pool:NAME?member=ADDRESS&quota=BYTES&member=…`, where a quota belongs to the member before it. */
export function formatPool(pool: PoolDefinition): string {
  const query = new URLSearchParams();
  for (const { address, quota } of checkPool(pool).members) {
    query.append('member', address);
    if (quota !== undefined) query.append('quota', String(quota));
  }
  return `pool:${pool.name}?${query.toString().replace(/%3A|%2F|%40/g, decodeURIComponent)}`;
}

export function parsePool(address: string): PoolDefinition {
  const [, name = '', query] = /^pool:([^?]*)\?(.*)$/s.exec(address) ?? [];
  if (!query) refuse('Give a pool by its saved name, or by one of its members.');
  const members: MemberDefinition[] = [];
  for (const [key, value] of new URLSearchParams(query)) {
    if (key === 'member') members.push({ address: value });
    else if (key === 'quota' && members.length > 0) members[members.length - 1].quota = Number(value);
    else refuse('A pool address looks like pool:NAME?member=STORE&quota=BYTES&member=STORE.');
  }
  return checkPool({ name, members });
}
