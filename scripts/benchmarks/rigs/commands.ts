import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Machine } from '../../../e2e/support/index.ts';
import type { World } from '../../../e2e/web/support/world.ts';
import { secondsOf } from '../harness/numbers.ts';

export const GNU_TIME = '/usr/bin/time';

export interface Usage {
  cpuSeconds: number;
  /** The most resident memory. */
  peakMib: number;
}

export async function execute(command: string[], cwd: string, env?: NodeJS.ProcessEnv): Promise<string> {
  const options = { cwd, env: { PATH: process.env.PATH, HOME: cwd, ...env }, maxBuffer: 1 << 26 };
  return (await promisify(execFile)(command[0], command.slice(1), options)).stdout;
}

export async function remove(...paths: string[]): Promise<void> {
  await execute(['rm', '-rf', '--', ...paths], '/');
}

/** Waits until nothing that was written before can slow the next measurement. */
export async function settleDisk(folder: string): Promise<void> {
  await execute(['sync', '--file-system', '.'], folder);
}

/** Has the kernel account for a command. `usage` works once that has ended. */
export function meter(folder: string) {
  const file = join(folder, 'usage');
  return {
    under: (command: string[]) => [GNU_TIME, '--quiet', '--format=%M %U %S', `--output=${file}`, ...command],
    usage(): Usage {
      const [kib, user, system] = readFileSync(file, 'utf8').split(' ').map(Number);
      return { peakMib: kib / 1024, cpuSeconds: user + system };
    },
  };
}

/** Times `ffs` from the start of its process to the end. */
export async function timedFfs(machine: Machine, args: string[]) {
  const { under, usage } = meter(machine.home);
  let stdout = '';
  const seconds = await secondsOf(async () => {
    ({ stdout } = await machine.ok(args, { under }));
  });
  return { seconds, stdout, ...usage() };
}

/** Throws unless two files or trees are equal. */
export async function verifyCopy(original: string, copy: string): Promise<void> {
  await execute(['diff', '--recursive', '--brief', original, copy], '/');
}

/** The machine that made a new, empty volume. */
export async function newVolume(world: World, store: string, env?: NodeJS.ProcessEnv): Promise<Machine> {
  const machine = world.box.machine({ XDG_CACHE_HOME: world.box.path('cache'), ...env });
  await machine.init(store, ['--redundancy', 'none']);
  return machine;
}
