import {
  type Attributes,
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
