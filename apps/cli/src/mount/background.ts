import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { isLink, localNameOf } from '@ffs/client/node';
import type { Secret } from '@ffs/core';
import type { CommonOptions } from '../frame/command.ts';
import { EXIT, raiseExitStatus } from '../frame/exit.ts';
import { Output } from '../frame/output.ts';
import { passwordState } from '../frame/password.ts';
import { quote } from '../frame/quote.ts';
import { readSecret } from '../frame/session.ts';
import { resolveStore } from '../frame/store.ts';

const MARKER = 'FFS_BACKGROUND_MOUNT';

export function isBackgroundProcess(): boolean {
  return process.env[MARKER] !== undefined && process.send !== undefined;
}

/**
 * Runs this same command in a process that outlives the terminal, and relays its messages until it has
 * mounted or failed. The passwords go over a pipe, since a process's environment stays readable.
 */
export async function startInBackground(
  address: string,
  mountPoint: string,
  options: CommonOptions,
): Promise<void> {
  // With a cache, only the mount itself can tell whether it needs the store.
  const named =
    options.cache && !isLink(await localNameOf(address)) ? undefined : await resolveStore(address, options);
  await named?.store.close?.();
  const secret = await readSecret(named?.shareToken, options);

  const child = spawn(process.execPath, [...process.execArgv, ...process.argv.slice(1)], {
    detached: true,
    env: { ...process.env, [MARKER]: '1' },
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  });
  child.stderr?.pipe(process.stderr);
  const mounted = new Promise<boolean>((resolve, reject) => {
    child.on('message', (message) =>
      message === 'mounted' ? resolve(true) : child.send({ secret, passwordState }),
    );
    child.on('close', () => resolve(false)).on('error', reject);
  });
  if (!(await mounted)) return raiseExitStatus(child.exitCode || EXIT.failed);
  child.stderr?.destroy();
  child.disconnect();
  child.unref();
  reportMounted(new Output(options), mountPoint, child.pid);
}

export async function secretFromParent(): Promise<Secret> {
  process.send?.('secret');
  const [message] = await once(process, 'message');
  Object.assign(passwordState, message.passwordState);
  return message.secret;
}

export function leaveParent(): void {
  // A working directory would keep its disk from being unmounted.
  process.chdir('/');
  // The parent may have been interrupted, which is no reason to give up the mount.
  process.send?.('mounted', undefined, undefined, () => {});
}

export function reportMounted(out: Output, mountPoint: string, pid: number | undefined): void {
  out.summary({ mountPoint, pid }, [`Mounted at ${quote(mountPoint)}. End it with "ffs unmount".`]);
}
