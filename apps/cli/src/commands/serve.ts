import { knownMembersOf, refuseLoneMember } from '@ffs/client/node';
import { FfsError, hasCode } from '@ffs/core';
import type { Daemon, ServeOptions } from '@ffs/daemon/serve';
import { listMounts, readSettings, serveSecret } from '@ffs/machine';
import { type HostStore, requireOpenToBrowsers } from '@ffs/stores';
import type { Command } from 'commander';
import { type CommonOptions, defineCommand, wholeNumber } from '../frame/command.ts';
import { nextSignal } from '../frame/exit.ts';
import { Output } from '../frame/output.ts';
import { storeOpener, withStore } from '../frame/store.ts';
import { USUAL_PORT, webAppDirectory } from '../frame/web-app.ts';
import { standingsIn } from '../status/for-app.ts';

type Options = CommonOptions & { port?: number; pair?: boolean };

export function register(program: Command): void {
  defineCommand(program, 'serve', {
    summary: 'use a volume in the browser',
    details:
      'It listens on this machine only, and relays encrypted images between the app and the store. The ' +
      'password is typed in the browser and stays there. Without a store, it serves just the app.',
    examples: ['ffs serve ./vault', 'ffs serve flickr: --port 8080', 'ffs serve'],
  })
    .argument('[store]', 'a folder, an address or a saved name')
    .option(
      '--port <number>',
      `listen here, or with 0 on any free port (default: ${USUAL_PORT} if free)`,
      wholeNumber('--port', 0, 65535),
    )
    .option(
      '--pair',
      "let the app's Settings pair a phone; whoever has the link can then take the store's keys",
    )
    .action((address: string | undefined, options: Options) =>
      address === undefined
        ? serveUntilStopped(undefined, options)
        : withStore(address, options, {}, async (store) => {
            await refuseLoneMember(store.address);
            await serveUntilStopped(store, options);
          }),
    );
}

async function serveUntilStopped(store: HostStore | undefined, options: Options): Promise<void> {
  const out = new Output(options);
  if (options.pair) {
    if (!store) throw new FfsError('usage', 'Name the store: ffs serve STORE --pair');
    (store.traits.members ?? [store.address]).forEach(requireOpenToBrowsers);
    out.warn("While this runs, whoever has its link can take the store's keys, without the password.");
  }
  const daemon = await listen(options.port, {
    store,
    pools: store && { members: () => knownMembersOf(store), open: storeOpener(options) },
    secret:
      store &&
      (await serveSecret().catch((error) => {
        out.warn(`After a restart, open tabs will need the new link: ${error.message}`);
        return undefined;
      })),
    appDirectory: await webAppDirectory(),
    appUrl: async () => (await readSettings()).appUrl,
    mounts: listMounts,
    pairs: options.pair,
    standingOf: store && standingsIn(store),
  });
  // Being stopped is how a server ends, so it is no failure.
  const stopped = nextSignal();
  const { url, token, port } = daemon;
  if (store && options.port === undefined && port !== USUAL_PORT) {
    out.warn(
      `Port ${USUAL_PORT} is in use, so this is on ${port}. Changes that a browser keeps for another port ` +
        'wait until the store is served there again.',
    );
  }
  out.note(`Serving ${store?.address ?? 'the app'}. Open this link, and press Ctrl-C when you are done:`);
  out.line(out.json ? JSON.stringify({ url, token, port }) : url);
  await stopped;
  await daemon.close();
}

async function listen(port: number | undefined, options: Omit<ServeOptions, 'port'>): Promise<Daemon> {
  const { serve } = await import('@ffs/daemon/serve');
  try {
    return await serve({ ...options, port: port ?? USUAL_PORT });
  } catch (error) {
    if (port === undefined && hasCode(error, 'EBUSY')) return serve({ ...options, port: 0 });
    throw error;
  }
}
