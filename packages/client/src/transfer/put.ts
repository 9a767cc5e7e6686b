import { type Attributes, FfsError, joinPath, refusal, splitPath, type Volume } from '@ffs/core';
import { changesAfterWrite } from './extended-attributes.ts';
import { refuseEmptySource, type Source } from './source-tree.ts';
import { makeParents } from './stored-tree.ts';
import type { Tally } from './tally.ts';
import { Upload } from './upload.ts';
import type { PutOptions } from './upload-entry.ts';
import { VolumeChanges } from './volume-changes.ts';

/**
 * Copies a file, or the contents of a folder, to `target`. A file goes inside a target that is a folder or
 * ends with a slash. It commits, unless it is interrupted: the caller may then commit what was read.
 */
export async function put(
  volume: Volume,
  source: Source,
  target: string,
  tally: Tally,
  options: PutOptions = {},
): Promise<void> {
  const isFolder = source.stat.kind === 'directory';
  if (options.ownFolders?.includes(source.stat.id)) {
    const message = `${source.path} is the store itself or a mount of it, so it cannot be stored. Give another source.`;
    throw new FfsError('usage', message, { path: source.path });
  }
  if (isFolder && options.delete) await refuseEmptySource(source);
  const place = await locate(volume, target, isFolder);
  const path = place.isFolder && !isFolder ? joinPath(place.path, source.name) : place.path;
  if (volume.format === 'native' && !source.disk.seesExtendedAttributes())
    tally.notice('attributes-unseen', source.path);
  for (const folder of source.excludes.overruling.map((folder) => joinPath(source.path, folder)))
    if (await source.disk.stat(folder).catch(() => undefined)) tally.notice('not-taken-back', folder);
  for (const line of source.excludes.flawed) tally.notice('pattern-matches-nothing', line);
  for (const line of source.excludes.ambiguous) tally.notice('pattern-is-ambiguous', line);
  const store = async (tally: Tally) => {
    const pair = { local: source.path, path, stored: await volume.stat(path) };
    if (!pair.stored && !options.dryRun) await makeParents(volume, path, source.disk.ownAttributes(0o777));
    await new Upload(volume, source, tally, options).run(pair, isFolder);
    if (!options.dryRun) await commit(volume, path, options);
  };
  const hasLostWrites = await store(tally).then(
    () => false,
    (error) => error?.reason === 'writes-lost' || Promise.reject(error),
  );
  // Blocks that this put reused were collected before it committed. A second pass stores those files again.
  if (volume.activity().lostFiles && !options.dryRun) await store(tally.forSecondPass());
  for (const lost of (hasLostWrites && volume.activity().lostFiles) || []) {
    const message = 'its data was freed before the commit, and could not be read again from the source.';
    if (joinPath(lost, '').startsWith(joinPath(path, '')))
      tally.fail(lost, new FfsError('damaged', message, { next: 'check' }));
  }
}

/** Stores a stream as the file `target`. It commits as `put` does. */
export async function putStream(
  volume: Volume,
  pieces: AsyncIterable<Uint8Array>,
  target: string,
  tally: Tally,
  options: Pick<PutOptions, 'dryRun' | 'checksum' | 'commit'> & {
    ownAttributes?: (mode: number) => Partial<Attributes>;
  } = {},
): Promise<void> {
  const { path, isFolder } = await locate(volume, target, false);
  if (isFolder) {
    const example = joinPath(path, 'input');
    throw new FfsError('usage', `The input needs a file name, such as ${example}.`, { path: example });
  }
  const stored = await volume.stat(path);
  async function* counted() {
    for await (const piece of pieces) {
      tally.bytes += piece.length;
      yield piece;
    }
  }
  if (!options.dryRun) {
    if (!stored) await makeParents(volume, path, options.ownAttributes?.(0o777));
    const kept = await changesAfterWrite(volume, path, stored);
    await volume.writeFile(path, counted(), {
      ...options.ownAttributes?.(0o666),
      verify: options.checksum,
      signal: tally.signal,
    });
    await new VolumeChanges(volume, tally).extendedAttributes(path, kept);
    await commit(volume, path, options);
  }
  tally.record(stored ? 'replaced' : 'added', path);
}

export function commit(volume: Volume, path: string, options: PutOptions): Promise<void> {
  return options.commit?.() ?? volume.commit({ message: `put ${path}` });
}

/** The target's path, and whether it is or must become a folder. */
export async function locate(volume: Volume, target: string, needsFolder: boolean) {
  const path = `/${splitPath(target).join('/')}`;
  const kind = (await volume.stat(path))?.kind;
  const isFolder = needsFolder || target.endsWith('/') || kind === 'directory';
  if (isFolder && kind && kind !== 'directory') {
    throw refusal('ENOTDIR', path, 'not a folder. Remove it, or choose another path.');
  }
  return { path, isFolder };
}
