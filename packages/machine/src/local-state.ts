import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { FfsError, type LocalState } from '@ffs/core';
import { opaqueName, stateDirectory } from './directories.ts';
import { readIfPresent, unlessMissing, writePrivateFile } from './private-files.ts';

const NAME = /^[a-z0-9-]+$/;

/** What this machine remembers about one store. Nothing is created until something is set. */
export function localStateOf(storeAddress: string) {
  return filesIn(join(stateDirectory(), 'marks', opaqueName(storeAddress)));
}

export function filesIn(
  directory: string,
): LocalState & { changedAt(name: string): Promise<number | undefined> } {
  const pathOf = (name: string) => {
    if (!NAME.test(name)) throw new FfsError('EINVAL', `"${name}" is not a valid name for local state.`);
    return join(directory, name);
  };
  return {
    names: async () =>
      ((await readdir(directory).catch(unlessMissing)) ?? []).filter((name) => NAME.test(name)),
    get: async (name) => readIfPresent(pathOf(name)),
    changedAt: async (name) => (await stat(pathOf(name)).catch(unlessMissing))?.mtimeMs,
    set: async (name, value) => writePrivateFile(pathOf(name), value),
    delete: async (name) => rm(pathOf(name), { force: true }),
  };
}
