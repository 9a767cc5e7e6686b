import { FfsError, type Files, joinPath, type Stat } from '@ffs/core';

export async function statOrFail(files: Files, path: string): Promise<Stat> {
  const stat = await files.stat(path);
  if (stat) return stat;
  throw new FfsError('ENOENT', `${path}: no such file or folder in the volume`, { path });
}

/** Everything below a folder, each folder before its contents. One that cannot be listed goes to `onError`. */
export async function* walk(
  files: Files,
  folder: string,
  onError: (error: FfsError) => void,
): AsyncGenerator<{ path: string; stat: Stat }> {
  try {
    for await (const stat of files.list(folder)) {
      const path = joinPath(folder, stat.name);
      yield { path, stat };
      if (stat.kind === 'directory') yield* walk(files, path, onError);
    }
  } catch (error) {
    if (!(error instanceof FfsError) || error.code !== 'damaged') throw error;
    onError(error);
  }
}
