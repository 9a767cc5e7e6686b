import { existsSync } from 'node:fs';
import { access, constants } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { cannotMount, IN_A_CONTAINER } from './advice.ts';
import type { Addon } from './binding/addon.ts';
import { loadAddon } from './binding/load.ts';

/** The build puts the binding beside the bundle. */
const BINDING = fileURLToPath(new URL('fuse', import.meta.url));

const isOnPath = (program: string) =>
  (process.env.PATH ?? '/bin:/usr/bin').split(delimiter).some((folder) => existsSync(join(folder, program)));

/** Checks that this machine can mount, and gives the binding. With `keep` false it leaves no build of that behind. */
export async function requireFuse(keep: boolean): Promise<Addon> {
  if (process.platform === 'linux') {
    if (!['fusermount3', 'fusermount'].some(isOnPath))
      throw cannotMount('there is no fusermount3', 'Install fuse3, such as with "sudo apt install fuse3".');
    await access('/dev/fuse', constants.R_OK | constants.W_OK).catch(() => {
      throw cannotMount(
        '/dev/fuse is missing or not open to you',
        `Run "sudo modprobe fuse". ${IN_A_CONTAINER}`,
      );
    });
  } else if (process.platform !== 'darwin') throw cannotMount('this system has no FUSE', 'Use "ffs serve".');
  return loadAddon(BINDING, keep);
}
