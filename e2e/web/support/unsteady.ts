import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { createServer, request as send } from 'node:http';
import type { AddressInfo } from 'node:net';
import { pipeline } from 'node:stream';
import { text } from 'node:stream/consumers';
import { type Files, openVolume } from '@ffs/core';
import { nodePlatform } from '@ffs/core/node';
import { openStore } from '@ffs/stores';
import { type Machine, type Running, waitFor, writeTree } from '../../support/index.ts';
import { prepared } from './prepared.ts';
import type { World } from './world.ts';

/** Files by their paths, with their text. A folder's path ends in a slash. */
export type Tree = Record<string, string>;

/**
 * `deaf`: uploads reach the store, and their answers are lost. `stuck`: they are never passed on or answered.
 * `dead`: no request is. `full`: uploads of over 100 KB are refused for lack of room.
 */
export type Line = 'good' | 'deaf' | 'stuck' | 'dead' | 'full';

export async function treeOf(files: Files, folder = ''): Promise<Tree> {
  const tree: Tree = {};
  for await (const { name, kind } of files.list(`/${folder}`.replace(/(.)\/$/, '$1'))) {
    const path = folder + name;
    if (kind === 'file') tree[path] = await text(files.read(`/${path}`));
    else Object.assign(tree, { [`${path}/`]: '' }, await treeOf(files, `${path}/`));
  }
  return tree;
}

/** `ffs serve` on a folder store, behind a tunnel. Tests stop, pause and restart it, and spoil the tunnel. */
export class UnsteadyServer {
  readonly machine: Machine;
  readonly store: string;
  readonly key = prepared().blank.key;
  line: Line = 'good';
  /** How many uploads the line has spoilt. */
  spoilt = 0;
  /** The link of the latest run. */
  url = '';
  #daemon: Running | undefined;
  #port = 0;
  readonly #tunnel = createServer((request, response) => {
    const { method, url: path, headers } = request;
    const line = method === 'POST' && path?.startsWith('/api/store/image') ? this.line : 'good';
    if (line === 'stuck' || this.line === 'dead') return void this.spoilt++;
    if (line === 'full' && Number(headers['content-length']) > 100_000) {
      const refusal = JSON.stringify({ code: 'full', message: 'The store is full.' });
      return void request.resume().on('end', () => response.writeHead(507).end(refusal));
    }
    const onward = send(
      { host: '127.0.0.1', port: this.#port, method, path, headers, agent: false },
      (reply) => {
        if (line !== 'deaf')
          return void pipeline(reply, response.writeHead(reply.statusCode ?? 500, reply.headers), () => {});
        this.spoilt++;
        reply.resume();
        response.destroy();
      },
    );
    request.pipe(onward.on('error', () => response.destroy()));
  });

  private constructor(world: World) {
    this.machine = world.box.machine({ FFS_PASSWORD: this.key });
    this.store = world.folder();
  }

  static async with(world: World, files: Record<string, string | Uint8Array>): Promise<UnsteadyServer> {
    const server = world.own(new UnsteadyServer(world));
    cpSync(prepared().blank.store, server.store, { recursive: true, preserveTimestamps: true });
    await server.machine.ok(['put', server.store, writeTree(world.folder(), files), '/']);
    await once(server.#tunnel.listen(0, '127.0.0.1'), 'listening');
    await server.start();
    return server;
  }

  get isRunning(): boolean {
    return this.#daemon !== undefined;
  }

  async start(): Promise<void> {
    const daemon = this.machine.start(['serve', this.store, '--port', `${this.#port}`], {
      env: { FFS_PASSWORD: undefined },
    });
    this.#daemon = daemon;
    const failure = daemon.done.then(({ stderr }) => Promise.reject(new Error(`ffs serve ended: ${stderr}`)));
    const printed = waitFor('ffs serve', () => /http:\S+(?=\n)/.exec(daemon.output())?.[0]);
    const link = new URL(await Promise.race([failure, printed]));
    this.#port = Number(link.port);
    link.port = `${(this.#tunnel.address() as AddressInfo).port}`;
    this.url = link.href;
  }

  signal(signal: 'SIGSTOP' | 'SIGCONT'): void {
    this.#daemon?.child.kill(signal);
  }

  async stop(): Promise<void> {
    this.#daemon?.child.kill('SIGKILL');
    await this.#daemon?.done;
    this.#daemon = undefined;
  }

  /** What another device finds in the store. */
  async tree(): Promise<Tree> {
    const store = await openStore(this.store, { env: this.machine.env });
    const volume = await openVolume(
      store,
      { password: this.key },
      { platform: nodePlatform, readOnly: true },
    );
    return treeOf(volume).finally(() => volume.close());
  }

  async close(): Promise<void> {
    this.#tunnel.close().closeAllConnections();
    await this.stop();
  }
}
