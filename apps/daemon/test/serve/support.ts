import { randomBytes } from 'node:crypto';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { type IncomingHttpHeaders, request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import type { Store } from '@ffs/core';
import { relayStore } from '@ffs/stores/browser';
import { afterAll } from 'vitest';
import { type Daemon, type ServeOptions, serve } from '../../src/serve/index.ts';

export const nativeLabel = () => `01${randomBytes(71).toString('hex')}`;

/** Temporary folders and daemons that last until the file's tests are over. */
export function workbench() {
  const root = mkdtempSync(join(tmpdir(), 'ffs-serve-'));
  const daemons: Daemon[] = [];
  const folder = () => mkdtempSync(join(root, 'store-'));
  const appDirectory = join(root, 'app');
  mkdirSync(appDirectory);
  writeFileSync(join(appDirectory, 'index.html'), '<title>The app</title>');
  afterAll(async () => {
    await Promise.all(daemons.map((daemon) => daemon.close()));
    rmSync(root, { recursive: true });
  });

  async function start(options: Partial<ServeOptions> = {}): Promise<Daemon> {
    const daemon = await serve({ appDirectory, port: 0, ...options });
    daemons.push(daemon);
    return daemon;
  }

  async function relay(store: Store): Promise<Store> {
    const { origin, token } = await start({ store });
    return relayStore(origin, token);
  }

  return { root, folder, start, relay };
}

export interface Reply {
  status: number | undefined;
  headers: IncomingHttpHeaders;
  body: string;
}

/** A request exactly as given, with the token unless `headers` replaces it. `fetch` would tidy it up. */
export function send(daemon: Daemon, method: string, path: string, headers = {}): Promise<Reply> {
  return new Promise((resolve, reject) => {
    const options = { method, path, headers: { authorization: `Bearer ${daemon.token}`, ...headers } };
    request(daemon.origin, options, async (reply) =>
      resolve({ status: reply.statusCode, headers: reply.headers, body: await text(reply) }),
    )
      .on('error', reject)
      .end();
  });
}
