import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CLI, type Machine, waitFor } from '../../../e2e/support/index.ts';
import type { World } from '../../../e2e/web/support/world.ts';
import { secondsOf } from '../harness/numbers.ts';
import { execute, GNU_TIME, meter, type Usage } from './commands.ts';

export const MOUNT_PROGRAMS = ['fusermount', GNU_TIME];
/** Lets a filesystem finish starting before the clock does. */
const START_PAUSE_MS = 100;

export interface Mounted {
  path: string;
  /** Ends when the filesystem's process has, and tells how many seconds that took. */
  unmount(): Promise<number>;
}

const isMounted = (path: string) =>
  readFileSync('/proc/self/mounts', 'utf8').includes(` ${path.replaceAll(' ', '\\040')} `);

/** Runs a FUSE filesystem in the foreground. */
export async function startMount(
  world: World,
  command: (path: string) => string[],
  env: NodeJS.ProcessEnv,
): Promise<Mounted & { usage(): Usage }> {
  const path = world.folder();
  const { under, usage } = meter(world.folder());
  const [program, ...args] = under(command(path));
  const child = spawn(program, args, { cwd: world.box.root, env, stdio: ['ignore', 'ignore', 'pipe'] });
  let log = '';
  child.stderr.on('data', (text) => {
    log = (log + text).slice(-4000);
  });
  const ended = once(child, 'close');
  const failure = () => new Error(`${command(path).join(' ')} exited with ${child.exitCode}:\n${log}`);
  world.own({
    async close() {
      if (isMounted(path)) spawnSync('fusermount', ['-uz', path]);
      await ended;
    },
  });
  await waitFor('the mount', () => child.exitCode !== null || isMounted(path));
  if (child.exitCode !== null) throw failure();
  await execute(['stat', join(path, '.')], '/');
  await sleep(START_PAUSE_MS);
  const unmount = () =>
    secondsOf(async () => {
      await execute(['fusermount', '-u', path], '/');
      await ended;
      if (child.exitCode !== 0) throw failure();
    });
  return { path, unmount, usage };
}

export function mountFfs(world: World, machine: Machine, store: string, flags: string[] = []) {
  return startMount(world, (path) => [process.execPath, CLI, 'mount', store, path, ...flags], machine.env);
}
