import {
  type Attributes,
  FfsError,
  isWellFormed,
  joinPath,
  refusal,
  type Stat,
  type Volume,
} from '@ffs/core';
import { MAX_PICTURE_BYTES, mayHaveThumbnail } from '../../media/kinds.ts';
import { addFacts, storedPicture } from '../../media/stored.ts';
import { changesBetween, storedExtendedAttributes } from '../extended-attributes.ts';
import { type Excludes, excludesOf, resolvePatterns } from '../patterns.ts';
import { commit, locate } from '../put.ts';
import type { SourceOptions } from '../source-tree.ts';
import { makeParents, statOrFail } from '../stored-tree.ts';
import type { Tally } from '../tally.ts';
import type { PutOptions } from '../upload-entry.ts';
import { VolumeChanges } from '../volume-changes.ts';
import { type IncomingMember, readTar } from './read.ts';

type TarOptions = Pick<PutOptions, 'delete' | 'dryRun' | 'checksum' | 'commit' | 'readPicture'> &
  Pick<SourceOptions, 'exclude' | 'excludeLargerThan'> & {
    ownAttributes?: (mode: number) => Partial<Attributes>;
  };

/** Unpacks a tar into the folder `target`. It commits as `put` does, once the whole tar has been read. */
export async function putTar(
  volume: Volume,
  pieces: AsyncIterable<Uint8Array>,
  target: string,
  tally: Tally,
  options: TarOptions = {},
): Promise<void> {
  const { path } = await locate(volume, target, true);
  const excludes = excludesOf(await resolvePatterns(options.exclude ?? [], {}));
  for (const folder of excludes.overruling) tally.notice('not-taken-back', folder);
  for (const line of excludes.flawed) tally.notice('pattern-matches-nothing', line);
  const unpacking = new Unpacking(volume, path, excludes, tally, options);
  for await (const member of readTar(pieces)) await tally.attempt(member.path, () => unpacking.add(member));
  await unpacking.finish();
  if (!options.dryRun) await commit(volume, path, options);
}

function namesOf(path: string): string[] {
  const names = path.split('/').filter((name) => name !== '' && name !== '.');
  if (names.includes('..')) throw refusal('EINVAL', path, 'a path with ".." is left out');
  return names;
}

class Unpacking {
  readonly #changes: VolumeChanges;
  /** Kept only when the rest is to be deleted. */
  readonly #seen = new Set<string>();
  /** Members that were too large or failed. What the volume has under such a name is older. */
  readonly #unstored = new Set<string>();
  /** Adding a name sets its folder's time, so those come last. */
  readonly #folderTimes = new Map<string, number>();

  constructor(
    private readonly volume: Volume,
    private readonly top: string,
    private readonly excludes: Excludes,
    private readonly tally: Tally,
    private readonly options: TarOptions,
  ) {
    this.#changes = new VolumeChanges(volume, tally, options.dryRun);
  }

  async add(member: IncomingMember): Promise<void> {
    const { volume, tally, options } = this;
    const names = namesOf(member.path);
    const isFolder = member.type === 'directory';
    if (names.length === 0 && !isFolder)
      throw refusal('EINVAL', member.path, 'a member without a name is left out');
    if (names.length === 0 && this.top === '/') return;
    if (names.length > 0 && this.excludes(names.join('/') + (isFolder ? '/' : ''))) return;
    let path = this.top;
    for (const name of names) {
      path = joinPath(path, name);
      if (options.delete) this.#seen.add(path);
    }
    this.#unstored.add(path);
    if (member.size > (options.excludeLargerThan ?? Infinity)) return tally.notice('too-large', path);
    const stored = await volume.stat(path);
    const isKept = stored?.kind === 'directory' && isFolder;
    if (stored?.kind === 'directory' && !isFolder && !options.delete)
      throw refusal('EISDIR', path, 'is a folder in the volume.', 'replace-folder');
    if (!stored) await this.#changes.make(() => makeParents(volume, path, options.ownAttributes?.(0o777)));
    await this.#store(member, path, stored);
    this.#unstored.delete(path);
    if (member.type !== 'link' && volume.format === 'native') {
      const found = await storedExtendedAttributes(volume, path, isKept ? stored : undefined);
      await this.#changes.extendedAttributes(path, changesBetween(found, member.extended));
    }
    if (member.lacksAttributes) tally.notice('attributes-not-kept', path);
    if (isFolder) this.#folderTimes.set(path, member.mtime);
    const change = stored ? 'replaced' : 'added';
    if (!isKept) tally.record(change, isFolder ? `${path}/` : path, isFolder ? 'directories' : change);
  }

  async #store(member: IncomingMember, path: string, stored: Stat | undefined): Promise<void> {
    const { volume } = this;
    const changes = this.#changes;
    const { type, target, mode, uid, gid, mtime, major, minor } = member;
    const attributes = { mode, uid, gid, mtime, atime: mtime };
    switch (type) {
      case undefined:
        throw refusal('ENOTSUP', member.path, 'this type of tar member is not known, so it is left out');
      case 'directory':
        if (stored?.kind === 'directory') return changes.make(() => volume.setAttributes(path, attributes));
        return changes.replace(path, stored, (place) => volume.mkdir(place, attributes));
      case 'file':
        if (this.options.dryRun) this.tally.bytes += member.size;
        return changes.write(path, stored, (place) => this.#write(member, place, attributes));
      case 'symlink':
        changes.requireFormatFor('such a link', !isWellFormed(target));
        return changes.replace(path, stored, (place) => volume.symlink(place, target, attributes));
      case 'link': {
        const existing = namesOf(target).reduce(joinPath, this.top);
        changes.requireFormatFor('hard links', false);
        if (existing === path) return;
        const isLeftOut = this.#unstored.has(existing) || this.excludes(namesOf(target).join('/') || '.');
        const kind = this.options.dryRun ? 'file' : (await volume.stat(existing))?.kind;
        if (isLeftOut || !kind || kind === 'directory')
          throw refusal('ENOENT', path, `a hard link to ${target}, which was not stored as a file`);
        return changes.replace(path, stored, (place) => volume.link(existing, place));
      }
      default:
        return changes.special(path, stored, { type, major, minor }, attributes);
    }
  }

  async #write(member: IncomingMember, path: string, attributes: Partial<Attributes>) {
    const { volume, tally } = this;
    if (member.isSparse) this.#changes.requireFormatFor('a sparse file', false);
    async function* counted() {
      for await (const piece of member.content) {
        if (typeof piece !== 'number') tally.bytes += piece.length;
        yield piece;
      }
    }
    const options = { ...attributes, verify: this.options.checksum, signal: tally.signal };
    const { size } = member;
    const isPicture = volume.format === 'native' && !member.isSparse && mayHaveThumbnail(path, size);
    const readPicture = isPicture ? this.options.readPicture : undefined;
    if (readPicture && size <= MAX_PICTURE_BYTES) {
      const picture = new Uint8Array(size);
      let at = 0;
      for await (const piece of counted() as AsyncIterable<Uint8Array>) {
        picture.set(piece, at);
        at += piece.length;
      }
      const read = async (start: number, length: number) => picture.subarray(start, start + length);
      return volume.writeFile(path, picture, {
        ...options,
        ...(await readPicture({ name: path, size, read })),
      });
    }
    if (volume.writeSparseFile) await volume.writeSparseFile(path, counted(), options);
    else await volume.writeFile(path, counted() as AsyncIterable<Uint8Array>, options);
    if (!readPicture) return;
    // A long video's index is at its end, so the few parts that are needed are read back.
    const stat = await statOrFail(volume, path);
    await addFacts(volume, path, stat, await readPicture(storedPicture(volume, path, size)));
  }

  async finish(): Promise<void> {
    const { volume } = this;
    if (this.options.delete) {
      if (this.#seen.size === 0)
        throw new FfsError('usage', 'The tar has nothing to store, so nothing is deleted.');
      await this.#prune(this.top, '');
    }
    for (const [path, mtime] of this.#folderTimes)
      if ((await volume.stat(path))?.kind === 'directory')
        await this.#changes.make(() => volume.setAttributes(path, { mtime }));
  }

  async #prune(folder: string, relative: string): Promise<void> {
    if ((await this.volume.stat(folder))?.kind !== 'directory') return;
    const entries = [];
    for await (const entry of this.volume.list(folder)) entries.push(entry);
    for (const entry of entries) {
      const path = joinPath(folder, entry.name);
      const below = relative + entry.name + (entry.kind === 'directory' ? '/' : '');
      if (this.excludes(below) || this.#unstored.has(path)) continue;
      if (!this.#seen.has(path)) await this.#changes.prune(path, entry);
      else if (entry.kind === 'directory') await this.#prune(path, below);
    }
  }
}
