import { cpSync, writeFileSync } from 'node:fs';
import { PASSWORD } from '../../../e2e/support/index.ts';
import type { World } from '../../../e2e/web/support/world.ts';
import { QUIET_PEERS } from '../harness/results.ts';
import { atLeast, type Bench, ratio, type Target } from '../harness/suite.ts';
import { execute, newVolume, remove, settleDisk } from './commands.ts';
import { cryfsConfig } from './cryfs-config.ts';
import { MOUNT_PROGRAMS, type Mounted, mountFfs, startMount } from './mounts.ts';

export const DISK_PROGRAMS = [...MOUNT_PROGRAMS, 'gocryptfs', 'cryfs', 'rclone'];

/** An empty filesystem. Each `mount` is a fresh one, on what the last left. */
export interface Disk {
  name: string;
  mount(): Promise<Mounted>;
}

interface Needs {
  /** rclone can only change a file in place with its cache, which holds plaintext. */
  rewrites: boolean;
}

/** Makes an empty filesystem that keeps its data in `folder`. */
type Format = (folder: string) => Promise<Disk['mount']>;

const peerEnv = (world: World) => ({ PATH: process.env.PATH, HOME: world.folder(), ...QUIET_PEERS });

/** The settings of a remote `secret:` that encrypts into `remote`. */
export async function rcloneCryptEnv(world: World, remote: string): Promise<NodeJS.ProcessEnv> {
  const env = { ...peerEnv(world), RCLONE_CONFIG: '/dev/null' };
  return {
    ...env,
    RCLONE_CONFIG_SECRET_TYPE: 'crypt',
    RCLONE_CONFIG_SECRET_REMOTE: remote,
    RCLONE_CONFIG_SECRET_PASSWORD: (await execute(['rclone', 'obscure', PASSWORD], '/', env)).trim(),
  };
}

async function formats(world: World, { rewrites }: Needs): Promise<Record<string, Format>> {
  const [emptyVolume, passwordFile] = [world.folder(), world.box.path('password')];
  const { env } = await newVolume(world, emptyVolume);
  writeFileSync(passwordFile, `${PASSWORD}\n`);
  return {
    async FFS(folder) {
      cpSync(emptyVolume, folder, { recursive: true });
      const machine = world.box.machine({
        FFS_PASSWORD: env.FFS_PASSWORD,
        XDG_CACHE_HOME: env.XDG_CACHE_HOME,
      });
      return () => mountFfs(world, machine, folder);
    },
    async gocryptfs(folder) {
      const command = ['gocryptfs', '-q', '-passfile', passwordFile];
      await execute([...command, '-init', '-scryptn', '10', folder], '/');
      return () => startMount(world, (path) => [...command, '-fg', folder, path], peerEnv(world));
    },
    async CryFS(folder) {
      writeFileSync(`${folder}/cryfs.config`, cryfsConfig(PASSWORD));
      const own = peerEnv(world);
      const command = ['sh', '-c', 'exec cryfs --foreground "$1" "$2" <"$0"', passwordFile, folder];
      return () => startMount(world, (path) => [...command, path], own);
    },
    async 'rclone crypt'(folder) {
      const cache = rewrites ? ['--vfs-cache-mode=writes', '--vfs-write-back=0s'] : [];
      const own = await rcloneCryptEnv(world, folder);
      return async () => {
        const cacheFolder = world.folder();
        const flags = [...cache, `--cache-dir=${cacheFolder}`];
        const { path, unmount } = await startMount(
          world,
          (at) => ['rclone', 'mount', 'secret:', at, ...flags],
          own,
        );
        return { path, unmount: () => unmount().finally(() => remove(cacheFolder)) };
      };
    },
    'plain disk': async (path) => async () => ({ path, unmount: async () => 0 }),
  };
}

/** Does the same work on each filesystem in turn, an empty one each time. */
export async function onEachDisk(
  { world, turns }: Bench,
  needs: Needs,
  work: (disk: Disk) => Promise<void>,
): Promise<void> {
  for (const [name, format] of turns(Object.entries(await formats(world, needs)))) {
    const folder = world.folder();
    const mount = await format(folder);
    await settleDisk(folder);
    await work({ name, mount });
    await remove(folder);
  }
}

export function againstGocryptfs(what: string, row: string, times: number): Target {
  // A row of seconds is better where it is lower.
  const [ours, theirs] = row.endsWith(', s') ? ['gocryptfs', 'FFS'] : ['FFS', 'gocryptfs'];
  return atLeast(`Mount, ${what}, against gocryptfs`, times, '×', ratio(row, ours, theirs));
}

export function againstPeers(what: string, row: string, timesGocryptfs: number): Target[] {
  return [
    againstGocryptfs(what, row, timesGocryptfs),
    atLeast(`Mount, ${what}, against CryFS`, 1.5, '×', ratio(row, 'FFS', 'CryFS')),
  ];
}
