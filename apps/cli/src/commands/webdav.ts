import { hasCode } from '@ffs/core';
import { nodePlatform } from '@ffs/core/node';
import type { WebdavServer } from '@ffs/daemon/webdav';
import type { Command } from 'commander';
import { storeCommand, wholeNumber } from '../frame/command.ts';
import { type Output, table } from '../frame/output.ts';
import type { MountFlags } from '../mount/open.ts';
import { checkDiskOptions, withDiskOptions } from '../mount/options.ts';
import { runMount } from '../mount/run.ts';
import { withThreads } from '../threads/pool.ts';

const USUAL_PORT = 7338;

export function register(program: Command): void {
  const command = storeCommand(program, 'webdav', {
    summary: 'use the volume as a network disk, with no driver',
    details:
      'It listens on this machine only, and prints an address and a new password for Finder, Explorer or any ' +
      'WebDAV client. It runs until Ctrl-C or "ffs unmount ADDRESS", and then waits for the last upload.',
    examples: ['ffs webdav vault', 'ffs webdav flickr: --subdir /photos --read-only --port 8080'],
  }).option(
    '--port <number>',
    `listen here, or with 0 on any free port (default: ${USUAL_PORT} if free)`,
    wholeNumber('--port', 0, 65535),
  );
  withDiskOptions(command).action(async (address: string, flags: MountFlags & { port?: number }) => {
    checkDiskOptions(flags);
    const { listenForWebdav } = await import('@ffs/daemon/webdav');
    const server = await listenForWebdav(flags.port ?? USUAL_PORT).catch((error) => {
      if (flags.port === undefined && hasCode(error, 'EBUSY')) return listenForWebdav(0);
      throw error;
    });
    await runMount(address, flags, {
      mountPoint: server.url,
      platform: withThreads(nodePlatform),
      show: server.show,
      announce: (out) => announce(out, server),
    }).finally(server.close);
  });
}

function announce(out: Output, { url, user, password }: WebdavServer): void {
  out.note('Connect a WebDAV client to this, and press Ctrl-C when you are done:');
  const rows = Object.entries({ Address: url, User: user, Password: password });
  out.line(out.json ? JSON.stringify({ url, user, password }) : table(rows).join('\n'));
}
