import {
  type Attributes,
  type ByteRange,
  type FfsError,
  type Files,
  hasCode,
  joinPath,
  refusal,
  type Stat,
  type Volume,
} from '@ffs/core';

export interface Entry {
  path: string;
  stat: Stat;
}

/** Looking for holes in a smaller file costs more than reading through them. */
const LEAST_SPARSE_BYTES = 16 * 1024 * 1024;

export function nameOf(path: string): string {
  return /([^/]*)\/*$/.exec(path)?.[1] ?? '';
}

export async function statOrFail(files: Files, path: string): Promise<Stat> {
  const stat = await files.stat(path);
  if (stat) return stat;
  throw refusal('ENOENT', path, 'no such file or folder in the volume');
}

/** Makes the folders that lead to `path`. */
export async function makeParents(
  volume: Volume,
  path: string,
  attributes?: Partial<Attributes>,
): Promise<void> {
  const parent = path.slice(0, path.lastIndexOf('/')) || '/';
  await volume.mkdir(parent, { ...attributes, parents: true }).catch((error) => {
    if (!hasCode(error, 'EEXIST')) throw error;
    throw refusal('ENOTDIR', parent, 'not a folder');
  });
}

/** A stored file's bytes from `start` on, with a number in place of each long hole. */
export function readSparse(
  files: Files,
  path: string,
  size: number,
  start = 0,
): AsyncIterable<Uint8Array | number> {
  if (size < LEAST_SPARSE_BYTES || !files.dataRanges) return files.read(path, { start });
  return readRanges(files, path, files.dataRanges(path), size, start);
}

async function* readRanges(
  files: Files,
  path: string,
  ranges: AsyncIterable<ByteRange>,
  size: number,
  start: number,
): AsyncGenerator<Uint8Array | number> {
  let position = start;
  for await (const range of ranges) {
    if (range.end <= position) continue;
    if (range.start > position) yield range.start - position;
    yield* files.read(path, { start: Math.max(position, range.start), end: range.end });
    position = range.end;
  }
  if (size > position) yield size - position;
}

/** Everything below a folder, each folder before its contents. One that cannot be listed goes to `onError`. */
export async function* walk(
  files: Files,
  folder: string,
  onError: (error: FfsError) => void,
): AsyncGenerator<Entry> {
  try {
    for await (const stat of files.list(folder)) {
      const path = joinPath(folder, stat.name);
      yield { path, stat };
      if (stat.kind === 'directory') yield* walk(files, path, onError);
    }
  } catch (error) {
    if (!hasCode(error, 'damaged')) throw error;
    onError(error);
  }
}
