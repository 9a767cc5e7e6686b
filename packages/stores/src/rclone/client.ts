import { randomBytes } from 'node:crypto';
import { Agent, type IncomingMessage, request } from 'node:http';
import { posix } from 'node:path';
import { type ByteRange, FfsError, throwIfCancelled } from '@ffs/core';
import { connectionFailure } from '../contract/failures.ts';
import { collect, rangeHeader } from '../http/download.ts';
import { urlPath } from '../names/image-names.ts';
import type { Connection } from '../network/connection.ts';
import { type JsonObject, optionalText, parseObject } from '../network/json.ts';
import { uploadBody } from '../network/upload-body.ts';
import { idleTimeout } from '../timing/idle-timeout.ts';
import { rcloneFailure } from './failures.ts';
import { type Rclone, REMOTE, startRclone } from './process.ts';

/** rclone says nothing while it lists a large folder or sends on what it has buffered. */
const IDLE_MS = 300_000;

interface Request {
  path: string;
  headers?: Record<string, string>;
  body?: Uint8Array[];
  paced?: boolean;
  signal?: AbortSignal;
}

/** Talks to one rclone process, and starts another if that one dies. */
export class RcloneClient {
  readonly #agent = new Agent({ keepAlive: true });
  #running: Promise<Rclone> | undefined;
  #closed = false;

  constructor(
    private readonly address: string,
    private readonly remote: string,
    private readonly connection: Connection,
  ) {}

  /** Runs a remote-control command. Undefined if the file or folder that it is about does not exist. */
  async call(command: string, parameters: JsonObject, signal?: AbortSignal): Promise<JsonObject | undefined> {
    const body = [Buffer.from(JSON.stringify(parameters))];
    const headers = { 'Content-Type': 'application/json' };
    const { status, bytes } = await this.#send({ path: `/${command}`, headers, body, signal });
    return status === 404 ? undefined : parseObject(bytes);
  }

  async upload(path: string, content: Uint8Array, signal?: AbortSignal): Promise<void> {
    const { dir, base: name } = posix.parse(path);
    const boundary = randomBytes(16).toString('hex');
    const part = `Content-Disposition: form-data; name="file"; filename*=UTF-8''${encodeURIComponent(name)}`;
    const { status, bytes } = await this.#send({
      path: `/operations/uploadfile?fs=${REMOTE}&remote=${encodeURIComponent(dir)}`,
      headers: { 'Content-Type': `multipart/form-data; boundary=${boundary}` },
      body: [
        Buffer.from(`--${boundary}\r\n${part}\r\n\r\n`),
        content,
        Buffer.from(`\r\n--${boundary}--\r\n`),
      ],
      paced: true,
      signal,
    });
    if (status === 404) throw this.#failure(bytes);
  }

  download(path: string, range?: ByteRange, signal?: AbortSignal) {
    const headers = range && { Range: rangeHeader(range) };
    return this.#send({ path: `/[${REMOTE}]/${urlPath(path)}`, headers, signal });
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#agent.destroy();
    await (await this.#running?.catch(() => undefined))?.stop();
  }

  #rclone(): Promise<Rclone> {
    if (this.#closed) throw new FfsError('cancelled', `${this.address} has been closed.`);
    if (this.#running) return this.#running;
    this.#running = startRclone(this.remote, this.connection);
    const forget = () => {
      this.#running = undefined;
    };
    this.#running.then(({ ended }) => ended).then(forget, forget);
    return this.#running;
  }

  #failure(bytes: Uint8Array): FfsError {
    return rcloneFailure(
      this.address,
      optionalText(parseObject(bytes)?.error) ?? new TextDecoder().decode(bytes),
    );
  }

  /** Resolves with a success, a 404 or a 416. */
  async #send({
    path,
    headers,
    body,
    paced,
    signal,
  }: Request): Promise<{ status: number; bytes: Uint8Array }> {
    throwIfCancelled(signal);
    const { port, auth } = await this.#rclone();
    const timeout = idleTimeout(signal, IDLE_MS);
    try {
      const response = await new Promise<IncomingMessage>((resolve, reject) => {
        const target = { host: '127.0.0.1', port, path, auth, headers, method: body ? 'POST' : 'GET' };
        const outgoing = request({ ...target, agent: this.#agent, signal: timeout.signal }, resolve).on(
          'error',
          reject,
        );
        uploadBody(body ?? [], paced ? this.connection.pace : undefined, timeout).pipe(outgoing);
      });
      const status = response.statusCode ?? 0;
      if (status === 404 && !body) {
        // rclone 1.60 gives this reply the length of the file, and then drops the connection.
        response.destroy();
        return { status, bytes: new Uint8Array() };
      }
      const bytes = await collect(this.address, response, timeout.touch);
      if (![200, 206, 404, 416].includes(status)) throw this.#failure(bytes);
      return { status, bytes };
    } catch (error) {
      throwIfCancelled(signal);
      throw error instanceof FfsError
        ? error
        : connectionFailure(this.address, timeout.signal.reason ?? error);
    } finally {
      timeout.end();
    }
  }
}
