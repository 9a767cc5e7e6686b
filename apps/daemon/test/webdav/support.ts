import { type IncomingHttpHeaders, request } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { createVolume, type Files } from '@ffs/core';
import { MemoryStore, testPlatform } from '@ffs/core/testing';
import { onTestFinished } from 'vitest';
import { listenForWebdav, type WebdavServer } from '../../src/webdav/server.ts';

export const LOCK =
  '<lockinfo xmlns="DAV:"><lockscope><exclusive/></lockscope><locktype><write/></locktype></lockinfo>';

interface Reply {
  status: number | undefined;
  headers: IncomingHttpHeaders;
  body: string;
}

export async function textOf(files: Files, path: string): Promise<string> {
  return (await buffer(files.read(path))).toString();
}

/** A new volume with no journal, so that whatever was acknowledged is in its store. */
export async function served(
  options: Partial<Parameters<WebdavServer['show']>[0]> = {},
  format: 'native' | 'classic' = 'native',
) {
  const store = new MemoryStore(format === 'classic' ? { local: true } : {});
  const volume = await createVolume(store, 'password', { platform: testPlatform, format });
  await volume.mkdir(options.subdir ?? '/', { parents: true });
  const errors: unknown[] = [];
  const server = await listenForWebdav(0);
  const mount = await server.show({
    ...{ volume, store, files: volume, writable: true, subdir: '/' },
    onError: (error) => errors.push(error),
    ...options,
  });
  onTestFinished(() => mount.end().then(() => volume.close()));
  const authorization = `Basic ${btoa(`${server.user}:${server.password}`)}`;

  /** Exactly as given, where `fetch` would tidy it up. */
  const begin = (method: string, path: string, headers = {}) =>
    request(server.url, { method, path, agent: false, headers: { authorization, ...headers } });

  const send = (method: string, path: string, headers = {}, body: string | Buffer = '') =>
    new Promise<Reply>((resolve, reject) => {
      begin(
        method,
        path,
        'Transfer-Encoding' in headers ? headers : { 'Content-Length': Buffer.byteLength(body), ...headers },
      )
        .on('response', (reply) =>
          buffer(reply).then(
            (bytes) => resolve({ status: reply.statusCode, headers: reply.headers, body: `${bytes}` }),
            reject,
          ),
        )
        .on('error', reject)
        .end(body);
    });
  const status = async (...given: Parameters<typeof send>) => (await send(...given)).status;
  return { store, volume, server, mount, errors, begin, send, status };
}
