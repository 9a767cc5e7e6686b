import { FfsError } from '@ffs/core';
import { savedNames } from '@ffs/machine';
import { absoluteAddress, isPool, type MemberDefinition, parseAddress } from '@ffs/stores';
import { requireHonestMember } from '@ffs/stores/doctor';
import type { CommonOptions } from '../frame/command.ts';
import { Output } from '../frame/output.ts';
import { quote } from '../frame/quote.ts';
import { withStore } from '../frame/store.ts';
import { parseSize } from '../frame/units.ts';

const MIN_QUOTA_BYTES = 1 << 20;

/** From `--quota SIZE`, for every member given, and `--quota MEMBER=SIZE`. `none` lifts a quota. */
function parseQuotas(given: string[], quotas: string[]): Map<string, number | undefined> {
  const byMember = new Map<string, number | undefined>();
  for (const text of quotas.toSorted((a, b) => Number(a.includes('=')) - Number(b.includes('=')))) {
    const cut = text.lastIndexOf('=');
    const size = text.slice(cut + 1);
    const bytes = size === 'none' ? undefined : parseSize(size);
    if (bytes !== undefined && bytes < MIN_QUOTA_BYTES)
      throw new FfsError('usage', 'A quota is 1M or more, or "none".');
    for (const member of cut < 0 ? given : [text.slice(0, cut)]) {
      if (!given.includes(member)) {
        throw new FfsError('usage', `--quota names ${quote(member)}, which is not among the members given.`);
      }
      byMember.set(member, bytes);
    }
  }
  return byMember;
}

/** Opens and tries each new member, making its folder or bucket, and learns the address that works from anywhere. */
export async function prepareMembers(given: string[], options: CommonOptions & { quota?: string[] }) {
  const quotas = parseQuotas(given, options.quota ?? []);
  const members: MemberDefinition[] = [];
  for (const argument of given) {
    const address = await withStore(argument, options, { create: true }, async (store) => {
      if (isPool(store)) throw new FfsError('usage', 'A pool cannot be a member of a pool.');
      if (!store.traits.writable) {
        throw new FfsError('usage', `${quote(store.address)} can only be read, so it cannot join a pool.`);
      }
      for (const warning of await requireHonestMember(store, store.address))
        new Output(options).warn(warning);
      return store.address;
    });
    members.push({ address, ...(quotas.has(argument) && { quota: quotas.get(argument) }) });
  }
  return members;
}

/** The member that the user means. It may well be gone, so it is not opened. */
export async function findMember(argument: string, members: MemberDefinition[]): Promise<MemberDefinition> {
  const address = absoluteAddress((await savedNames()).get(argument) ?? argument);
  const isShortFor = (full: string) =>
    address === 'flickr:'
      ? parseAddress(full).kind === 'flickr'
      : full.replace(/^flickr:as:/, 'flickr:').split('?')[0] === address.replace(/\/$/, '');
  const exact = members.filter((member) => member.address === address);
  const matches = exact.length > 0 ? exact : members.filter((member) => isShortFor(member.address));
  if (matches.length === 1) return matches[0];
  const list = members.map((member) => `\n  ${quote(member.address)}`).join('');
  throw new FfsError('usage', `${quote(argument)} does not name one member. The members are:${list}`);
}
