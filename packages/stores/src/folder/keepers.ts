import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** Programs that remember a folder's deleted files, by the entry that each leaves at the top of its tree. */
const KEEPERS = { '.git': 'git', '.dropbox.cache': 'Dropbox', '.stversions': 'Syncthing' };

/** Says so if the folder lies in the tree of such a program. */
export function keptByAnotherProgram(folder: string): string | undefined {
  for (let at = existsSync(folder) ? realpathSync(folder) : folder; ; at = dirname(at)) {
    const keeper = Object.entries(KEEPERS).find(([entry]) => existsSync(join(at, entry)))?.[1];
    if (keeper) {
      return `Deleted images stay in the history that ${keeper} keeps of ${at}, if it has them, and old passwords and links open them there. Erase that history to be rid of them.`;
    }
    if (at === dirname(at)) return undefined;
  }
}
