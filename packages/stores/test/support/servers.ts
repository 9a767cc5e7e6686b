import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer as createHttpServer, type RequestListener, request } from 'node:http';
import { type AddressInfo, connect, createServer, type Server, type Socket } from 'node:net';
import { extname, join } from 'node:path';
import type { Duplex } from 'node:stream';

export interface LocalServer {
  url: string;
  port: number;
  close(): Promise<void>;
}

async function listen(server: Server, scheme: string): Promise<LocalServer> {
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => {
    sockets.add(socket.on('error', () => {}).on('close', () => sockets.delete(socket)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return {
    url: `${scheme}://127.0.0.1:${port}`,
    port,
    async close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}

export function startHttp(listener: RequestListener): Promise<LocalServer> {
  return listen(createHttpServer(listener), 'http');
}

const TYPES: Record<string, string> = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css' };

/** A plain static host for a folder. With `frontPage` it gives that for any missing file, as some do. */
export function startStaticHost(
  root: string,
  { ranges = true, frontPage = false } = {},
): Promise<LocalServer> {
  return startHttp(async ({ url = '/', headers }, response) => {
    const asked = decodeURIComponent(new URL(url, 'http://host').pathname).replace(/\/$/, '/index.html');
    const path = frontPage && !existsSync(join(root, join('/', asked))) ? '/index.html' : asked;
    const file = await readFile(join(root, join('/', path))).catch(() => undefined);
    if (!file) return void response.writeHead(404).end('Not found');
    response.setHeader('Content-Type', TYPES[extname(path)] ?? 'application/octet-stream');
    const range = ranges ? /^bytes=(\d+)-(\d*)$/.exec(headers.range ?? '') : null;
    if (!range) return void response.end(file);
    const start = Number(range[1]);
    const part = file.subarray(start, range[2] ? Number(range[2]) + 1 : undefined);
    if (part.length === 0) return void response.writeHead(416).end();
    response
      .writeHead(206, { 'Content-Range': `bytes ${start}-${start + part.length - 1}/${file.length}` })
      .end(part);
  });
}

export interface Counter extends LocalServer {
  /** The path and query of each request, and the bytes of its reply's body. */
  requests: { url: string; bytes: number }[];
}

/** Stands in front of a server on loopback, and notes what is asked of it. */
export async function startCounter(server: string): Promise<Counter> {
  const requests: Counter['requests'] = [];
  const front = await startHttp((incoming, response) => {
    const { url = '/', method, headers } = incoming;
    const noted = { url, bytes: 0 };
    requests.push(noted);
    const target = {
      host: '127.0.0.1',
      port: new URL(server).port,
      path: url,
      method,
      headers,
      agent: false,
    };
    const outgoing = request(target, (reply) => {
      reply.on('data', (piece) => {
        noted.bytes += piece.length;
      });
      reply.pipe(response.writeHead(reply.statusCode ?? 502, reply.headers));
    });
    incoming.pipe(outgoing.on('error', () => response.destroy()));
  });
  return { ...front, requests };
}

export interface LocalProxy extends LocalServer {
  /** Each `host:port` that a client asked for, as it was given. */
  targets: string[];
}

/** Whatever host is named, these proxies connect to loopback. So a name that they are given needs no look-up. */
function tunnel(client: Duplex, port: number, greeting: string | Uint8Array): void {
  const upstream = connect(port, '127.0.0.1', () => {
    client.write(greeting);
    client.pipe(upstream).pipe(client);
  });
  upstream.on('error', () => client.destroy());
  client.on('close', () => upstream.destroy());
}

export async function startHttpProxy(): Promise<LocalProxy> {
  const targets: string[] = [];
  const server = createHttpServer((incoming, response) => {
    const { host, port, pathname, search } = new URL(incoming.url ?? '');
    targets.push(host);
    const { method, headers } = incoming;
    const outgoing = request(
      { host: '127.0.0.1', port, path: pathname + search, method, headers, agent: false },
      (answer) => answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers)),
    );
    incoming.pipe(outgoing.on('error', () => response.destroy()));
  }).on('connect', ({ url = '' }, client) => {
    targets.push(url);
    tunnel(client, Number(url.split(':').at(-1)), 'HTTP/1.1 200 OK\r\n\r\n');
  });
  return { ...(await listen(server, 'http')), targets };
}

const SOCKS_NAME = 3;

export async function startSocksProxy(): Promise<LocalProxy> {
  const targets: string[] = [];
  const server = createServer((client) =>
    client.once('data', () => {
      client.write(Uint8Array.of(5, 0));
      client.once('data', (ask) => {
        const host = ask[3] === SOCKS_NAME ? ask.subarray(5, -2).toString() : ask.subarray(4, -2).join('.');
        const port = ask.readUInt16BE(ask.length - 2);
        targets.push(`${host}:${port}`);
        tunnel(client, port, Uint8Array.of(5, 0, 0, 1, 0, 0, 0, 0, 0, 0));
      });
    }),
  );
  return { ...(await listen(server, 'socks5')), targets };
}

/** A line to a server on loopback, which a test can cut and mend. */
export async function startTcpRelay(port: number): Promise<LocalServer & { cut(isCut: boolean): void }> {
  const line = { isCut: false };
  const server = createServer((client) => (line.isCut ? client.destroy() : tunnel(client, port, '')));
  return { ...(await listen(server, 'http')), cut: (isCut) => void Object.assign(line, { isCut }) };
}
