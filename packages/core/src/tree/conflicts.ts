import type { IsCollected } from '../blocks/btree-diff.ts';
import { laterBlock } from '../blocks/index-records.ts';
import { addressOf, movedTo, type Ref } from '../blocks/ref.ts';
import { KIB, toHex, utf8 } from '../bytes.ts';
import { sumOf } from '../collections.ts';
import { digest } from '../crypto/sealing.ts';
import { compareDots, dotKey } from '../dot.ts';
import { ignoring } from '../errors.ts';
import { MAX_NAME_BYTES, utf8Length } from '../paths.ts';
import { type Entry, isDirectory, sameContent } from './entry.ts';

const MOST_XATTR_BYTES_PER_NAME = 160 * KIB;
/** The pattern of the note in a conflict copy's name. Its group is the device and date. */
export const CONFLICT_NOTE = String.raw`conflict ([^()]+ \d{4}-\d\d-\d\d )?[0-9a-f]{8}`;
const CONFLICT_NAME = new RegExp(String.raw`^(.*) \(${CONFLICT_NOTE}\)(?:\.[^.]{1,16})?$`, 's');
const LATEST_DATE = Date.UTC(9999, 11, 31);

/** An entry as a listing shows it. */
export interface Shown {
  name: string;
  entry: Entry;
  /** The directory's own entry, if `entry` comes from the link table. */
  link?: Entry;
}

/** `name` with a note before its extension, shortened to fit if need be. */
export function annotatedName(name: string, note: string): string {
  const extension = /(?<=.)\.[^.]{1,16}$/s.exec(name)?.[0] ?? '';
  const ending = ` (${note})${extension}`;
  const stem = [...name.slice(0, name.length - extension.length)];
  let length = utf8Length(stem.join('') + ending);
  while (length > MAX_NAME_BYTES && stem.length > 0) length -= utf8Length(stem.pop() as string);
  return stem.join('') + ending;
}

export function conflictName(name: string, version: Entry): string {
  return conflictNameFor(name, dotKey(version.dot) + version.id, version);
}

/** `identity` tells this version from all others. */
export function conflictNameFor(
  name: string,
  identity: string,
  { device, ctime }: Pick<Entry, 'device' | 'ctime'>,
): string {
  const date = new Date(Math.min(Math.max(ctime || 0, 0), LATEST_DATE)).toISOString().slice(0, 10);
  const origin = device ? `${device} ${date} ` : '';
  return annotatedName(name, `conflict ${origin}${toHex(digest(utf8(identity)).subarray(0, 4))}`);
}

/** Format 1 does not count a name with a device in it, so that counts only on an entry that has a device too. */
export function isConflictCopy(name: string, entry: Entry): boolean {
  const match = name.includes(' (conflict ') && CONFLICT_NAME.exec(name);
  return !!match && (match[2] === undefined || entry.device !== undefined);
}

/** For a conflict copy's name: how the name of its original starts. */
export function conflictStem(name: string): string | undefined {
  return name.includes(' (conflict ') ? CONFLICT_NAME.exec(name)?.[1] : undefined;
}

/** The version that keeps the name comes first: a folder, or else the latest. */
export function byPrecedence(a: Entry, b: Entry): number {
  return +isDirectory(b) - +isDirectory(a) || compareDots(b.dot, a.dot);
}

/** Versions by precedence, less those that repeat an earlier one's content. */
export function distinctVersions(versions: Entry[]): Entry[] {
  if (versions.length === 1) return versions;
  const repeats = (a: Entry, b: Entry) =>
    a.kind === b.kind && (isDirectory(a) || (a.kind === 'link' ? a.id === b.id : sameContent(a, b)));
  const sorted = versions.toSorted(byPrecedence);
  return sorted.filter((version, i) => !sorted.slice(0, i).some((earlier) => repeats(earlier, version)));
}

const equalsOf = (version: Entry, versions: Entry[]) =>
  versions.filter((other) => other.kind === 'file' && sameContent(other, version));

const refsOf = ({ chunks = [], tree, thumbnail }: Entry) =>
  [...chunks.map(({ ref }) => ref), tree, thumbnail].filter((ref) => ref !== undefined);

/**
 * A block is stored a second time when the first copy is found damaged, and a listing shows only one of several equal
 * versions. So each takes the copy that was written last, which every device can tell without asking the store.
 */
function withLatestBlocks(version: Entry, versions: Entry[], freed?: Set<string>): Entry {
  const equals = equalsOf(version, versions);
  if (equals.length < 2) return version;
  const latest = (refIn: (entry: Entry) => Ref | undefined) => {
    const all = [version, ...equals].map(refIn);
    const sound = all.filter((ref) => ref && !freed?.has(addressOf(ref)));
    return (sound.length > 0 ? sound : all).reduce(laterBlock);
  };
  return {
    ...version,
    chunks: version.chunks?.map(({ offset, ref }, i) => ({
      offset,
      ref: movedTo(latest(({ chunks }) => chunks?.[i].ref) ?? ref, ref),
    })),
    tree: latest(({ tree }) => tree),
    thumbnail: version.thumbnail && latest(({ thumbnail }) => thumbnail),
  };
}

/** For a merge, which knows better than the writers' clocks: a freed copy gives way to any other. */
export async function withUnfreedBlocks(versions: Entry[], isCollected?: IsCollected): Promise<Entry[]> {
  if (versions.length < 2) return versions;
  const freed = new Set<string>();
  for (const version of versions) {
    const others = equalsOf(version, versions).map((equal) => refsOf(equal).map(addressOf));
    for (const ref of refsOf(version)) {
      if (others.every((addresses) => addresses.includes(addressOf(ref)))) continue;
      if (await isCollected?.(ref).catch(ignoring('damaged', 'unreachable'))) freed.add(addressOf(ref));
    }
  }
  return freed.size > 0 ? versions.map((version) => withLatestBlocks(version, versions, freed)) : versions;
}

/** The versions as they are stored: less the extended attributes that would not fit one block. History has those. */
export function fitted(versions: Entry[]): Entry[] {
  if (versions.length < 2) return versions;
  let room = MOST_XATTR_BYTES_PER_NAME;
  return versions.toSorted(byPrecedence).map((version) => {
    room -= sumOf(version.xattrs ?? [], ({ name, value }) => utf8Length(name) + value.length + 4);
    return withLatestBlocks(room < 0 ? { ...version, xattrs: undefined } : version, versions);
  });
}
