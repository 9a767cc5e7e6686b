import { randomBytes } from 'node:crypto';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { opaqueName, stateDirectory } from './directories.ts';
import { isListening, listen } from './journal/control-socket.ts';
import { makePrivateDirectory, readIfPresent, unlessMissing, writePrivateFile } from './private-files.ts';

const STATE = 'state';

export type SyncState = ReturnType<typeof syncStateOf>;

/** Where this machine keeps what a folder, given by its real path, last agreed on with a volume. */
export function syncStateOf(folder: string) {
  const directory = join(stateDirectory(), 'agreed', opaqueName(folder));
  const others = async (own?: string) =>
    ((await readdir(directory).catch(unlessMissing)) ?? [])
      .filter((name) => name !== STATE && name !== own)
      .map((name) => join(directory, name));
  const hasOwner = async (paths: string[]) =>
    (await Promise.all(paths.filter((path) => path.endsWith('.sock')).map(isListening))).includes(true);

  return {
    read: () => readIfPresent(join(directory, STATE)),
    write: (sealed: Uint8Array) => writePrivateFile(join(directory, STATE), sealed),
    isLocked: async () => hasOwner(await others()),

    /**
     * Gives the function that unlocks it, or undefined if another process has it. Each listens before it looks
     * for the others, so two cannot both succeed, and one that is killed holds nothing.
     */
    async lock(): Promise<(() => Promise<void>) | undefined> {
      await makePrivateDirectory(directory);
      const own = `${randomBytes(6).toString('hex')}.sock`;
      const unlock = await listen(join(directory, own), async () => undefined);
      const found = await others(own);
      if (await hasOwner(found)) return void (await unlock());
      for (const path of found) await rm(path, { force: true });
      return unlock;
    },
  };
}
