import { FfsError, hasCode } from '@ffs/core';
import type { PublicSource } from '../contract/host-store.ts';
import { isObject, optionalText, parseObject } from '../network/json.ts';
import { checkPool, formatPool, type MemberDefinition } from './definition.ts';

interface NotedMember extends MemberDefinition {
  /** Where a browser finds it, if it is public. */
  source?: PublicSource;
}

/** What a volume says about its pool, on every member. */
export interface PoolNote {
  name: string;
  /** Grows with each change, so that an outdated note on a member that was away loses to the newer one. */
  revision: number;
  members: NotedMember[];
  /** The addresses of members that have left. A machine may still hold a journal for one of them. */
  formerMembers?: string[];
  /** The members' credentials, sealed under the owner password, in base64. */
  sealedCredentials?: string;
}

export function encodePoolNote(note: PoolNote): Uint8Array {
  checkPool(note);
  return new TextEncoder().encode(JSON.stringify({ pool: note }));
}

function decodeMember(entry: unknown): NotedMember {
  const { address, quota, source } = isObject(entry) ? entry : ({} as Record<string, unknown>);
  const member: NotedMember = { address: optionalText(address) ?? '' };
  if (quota !== undefined) member.quota = Number(quota);
  if (isObject(source) && typeof source.address === 'string') {
    const [apiKey, flickrUrl] = [source.apiKey, source.flickrUrl].map(optionalText);
    member.source = { address: source.address, apiKey, flickrUrl };
  }
  return member;
}

/** Undefined if the volume has no note, or one that names no pool. */
export function decodePoolNote(bytes: Uint8Array | undefined): PoolNote | undefined {
  const pool = bytes && parseObject(bytes)?.pool;
  if (!isObject(pool)) return undefined;
  const note = {
    name: optionalText(pool.name) ?? '',
    revision: Number(pool.revision) || 0,
    members: Array.isArray(pool.members) ? pool.members.map(decodeMember) : [],
    formerMembers: Array.isArray(pool.formerMembers) ? pool.formerMembers.map(String) : undefined,
    sealedCredentials: optionalText(pool.sealedCredentials),
  };
  try {
    checkPool(note);
  } catch (cause) {
    if (!hasCode(cause, 'usage')) throw cause;
    throw new FfsError(
      'newer-format',
      `This FFS cannot use the volume's pool. ${cause.message} Update FFS.`,
      { cause },
    );
  }
  return note;
}

/** The pool as an outsider opens it. Members that are not public keep their own address, and stay absent. */
export function publicPoolSource({ name, members }: Pick<PoolNote, 'name' | 'members'>): PublicSource {
  const flickr = members.find(({ source }) => source?.apiKey)?.source;
  return {
    address: formatPool({
      name,
      members: members.map(({ address, source }) => ({ address: source?.address ?? address })),
    }),
    apiKey: flickr?.apiKey,
    flickrUrl: flickr?.flickrUrl,
  };
}
