import { type ByteRange, type Files, hasCode, joinPath, refusal, type Stat } from '@ffs/core';
import type { GetOptions } from '../download-file.ts';
import { isHarmless, storedExtendedAttributes } from '../extended-attributes.ts';
import { type LocalFiles, unfitName } from '../local-files.ts';
import { select } from '../selection.ts';
import { nameOf, statOrFail } from '../stored-tree.ts';
import type { Tally } from '../tally.ts';
import { BLOCK, type Member, paddingAfter } from './format.ts';
import { cutShort, END_OF_TAR, startOfMember } from './write.ts';

/** Not every program can unpack a sparse member, so smaller holes are written out. */
const LEAST_HOLE_BYTES = 64 * 1024 * 1024;

/** The parts of a file to write, in whole blocks, if it has large holes. */
async function regionsOf(files: Files, path: string, size: number): Promise<ByteRange[] | undefined> {
  if (size < LEAST_HOLE_BYTES || !files.dataRanges) return undefined;
  const regions: ByteRange[] = [];
  let holes = size;
  for await (const range of files.dataRanges(path)) {
    const start = Math.max(range.start - (range.start % BLOCK), regions.at(-1)?.end ?? 0);
    const end = Math.min(size, range.end + paddingAfter(range.end));
    if (end > start) regions.push({ start, end });
    holes -= end - start;
  }
  return holes >= LEAST_HOLE_BYTES ? regions : undefined;
}

/** A file, or the contents of a folder, as a tar. After damage or an interruption it is cut short, and cannot pass for whole. */
export async function* getTar(
  files: Files,
  top: string,
  tally: Tally,
  options: Pick<GetOptions, 'include' | 'exclude' | 'trusted'> & Pick<LocalFiles, 'flawOfName'> = {},
): AsyncGenerator<Uint8Array> {
  const topStat = await statOrFail(files, top);
  const selection = await select(files, top, topStat, tally, options);
  const firstNames = new Map<string, string>();
  let isInFile = false;

  async function memberOf(path: string, name: string, stat: Stat, type: Member['type']): Promise<Member> {
    const firstName = stat.links > 1 ? firstNames.get(stat.id) : undefined;
    if (stat.links > 1 && !firstName) firstNames.set(stat.id, name);
    const all = [...(await storedExtendedAttributes(files, path, stat))];
    const extended = new Map(all.filter(([name]) => options.trusted || isHarmless(name)));
    if (extended.size < all.length) tally.notice('attributes-not-kept', path);
    const mode = options.trusted || type === 'directory' ? stat.mode : stat.mode & ~0o6000;
    if (mode !== stat.mode) tally.notice('mode-not-kept', path);
    const { uid, gid, mtime, special: { major, minor } = { major: 0, minor: 0 } } = stat;
    return {
      path: type === 'directory' ? `${name}/` : name,
      type: firstName ? 'link' : type,
      target: firstName ?? stat.target ?? '',
      size: type === 'file' && !firstName ? stat.size : 0,
      ...{ mode, uid, gid, mtime, major, minor, extended },
    };
  }

  async function* add(path: string, name: string, stat: Stat): AsyncGenerator<Uint8Array> {
    await tally.pause();
    const type = stat.special?.type ?? stat.kind;
    if (type === 'socket') return tally.notice('socket-left-out', path);
    if (type.endsWith('device') && !options.trusted)
      return tally.fail(path, refusal('EPERM', path, 'a device is never made from a share'));
    const member = await memberOf(path, name, stat, type);
    const regions = await regionsOf(files, path, member.size);
    yield* startOfMember(member, regions);
    let length = 0;
    isInFile = true;
    for (const range of regions ?? (member.size > 0 ? [{ start: 0, end: member.size }] : [])) {
      for await (const piece of files.read(path, range)) {
        await tally.pause();
        length += piece.length;
        tally.bytes += piece.length;
        yield piece;
      }
    }
    isInFile = false;
    yield new Uint8Array(paddingAfter(length));
    tally.record('added', member.path, type === 'directory' ? 'directories' : 'added');
    if (type === 'directory') yield* addContents(path, member.path);
  }

  async function* entriesOf(folder: string) {
    try {
      yield* files.list(folder);
    } catch (error) {
      if (!hasCode(error, 'damaged')) throw error;
      tally.fail(folder, error);
    }
  }

  /** Where the system forbids names, whatever unpacks the tar would merge them or write them elsewhere. */
  function fits(path: string, earlier = new Map<string, string>()): boolean {
    if (!options.flawOfName) return true;
    const key = nameOf(path).toUpperCase();
    const twin = earlier.get(key);
    const reason = `left out, since this system does not tell it from ${JSON.stringify(twin)}. Rename one of them`;
    const error = twin ? refusal('EEXIST', path, reason) : unfitName(options, path);
    if (error) tally.fail(path, error);
    else earlier.set(key, nameOf(path));
    return !error;
  }

  async function* addContents(folder: string, prefix: string): AsyncGenerator<Uint8Array> {
    const earlier = new Map<string, string>();
    for await (const entry of entriesOf(folder)) {
      const path = joinPath(folder, entry.name);
      if ((await selection.takes(folder, entry)) && fits(path, earlier))
        yield* add(path, prefix + entry.name, entry);
    }
  }

  try {
    if (topStat.kind === 'directory') yield* addContents(top, '');
    else if (fits(top)) yield* add(top, nameOf(top), topStat);
  } catch (error) {
    if (!isInFile) yield cutShort();
    throw error;
  }
  selection.confirm(tally);
  yield tally.hasMetDamage ? cutShort() : END_OF_TAR;
}
