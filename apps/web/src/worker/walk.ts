import { type Files, joinPath, type Stat } from '@ffs/core';

/** What is at `path` and below it, each folder before its contents. */
export async function* walk(
  files: Files,
  path: string,
  known?: Stat,
): AsyncGenerator<{ path: string; stat: Stat }> {
  const stat = known ?? (await files.stat(path));
  if (!stat) return;
  yield { path, stat };
  if (stat.kind !== 'directory') return;
  for await (const entry of files.list(path)) yield* walk(files, joinPath(path, entry.name), entry);
}
