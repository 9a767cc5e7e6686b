import { FfsError, type Files, type Volume } from '@ffs/core';
import { partMissing } from '../offline/part-missing.ts';
import type { FromReader, FromWriter } from '../streams/port-stream.ts';
import { filesAt } from './browse.ts';
import { giveWay } from './foreground.ts';
import { throttled } from './rpc.ts';
import type { Archive, Content, Progress } from './types.ts';

const CHUNK_BYTES = 1 << 20;

let lifeline: Promise<string | undefined> | undefined;

/** The name of a lock that this worker holds until it dies. A page opened from a file gets no locks. */
function holdLifeline(): Promise<string | undefined> {
  lifeline ??= new Promise<string>((resolve, reject) => {
    const name = `ffs-${crypto.randomUUID()}`;
    navigator.locks.request(name, () => new Promise(() => resolve(name))).catch(reject);
  }).catch(() => undefined);
  return lifeline;
}

/** Gathers bytes into chunks, and posts one for each that the reader has asked for. */
class PortWriter {
  private credit = 0;
  private wake = () => {};
  private chunk = new Uint8Array(CHUNK_BYTES);
  private filled = 0;
  private readonly spare: ArrayBuffer[] = [];
  private readonly port: MessagePort;
  private readonly signal: AbortSignal;

  constructor(port: MessagePort, signal: AbortSignal) {
    // Safari before 17.4 has no `AbortSignal.any`.
    const reader = new AbortController();
    if (signal.aborted) reader.abort(signal.reason);
    signal.addEventListener('abort', () => reader.abort(signal.reason));
    this.port = port;
    this.signal = reader.signal;
    this.signal.addEventListener('abort', () => this.wake());
    port.onmessage = ({ data }: MessageEvent<FromReader>) => {
      if (data === 'cancel') reader.abort(new FfsError('cancelled', 'Cancelled.'));
      else this.credit++;
      if (data instanceof ArrayBuffer) this.spare.push(data);
      this.wake();
    };
  }

  post(message: FromWriter, transfer: Transferable[] = []): void {
    this.port.postMessage(message, transfer);
  }

  async write(bytes: Uint8Array): Promise<void> {
    this.signal.throwIfAborted();
    for (let at = 0; at < bytes.length; ) {
      // The last chunk waits for `flush`: a stream that fails must never have reached its full length.
      if (this.filled === CHUNK_BYTES) await this.flush();
      const part = bytes.subarray(at, at + CHUNK_BYTES - this.filled);
      this.chunk.set(part, this.filled);
      this.filled += part.length;
      at += part.length;
    }
  }

  async flush(): Promise<void> {
    while (this.credit === 0 && !this.signal.aborted) {
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
    }
    this.signal.throwIfAborted();
    this.credit--;
    this.post(this.chunk.subarray(0, this.filled), [this.chunk.buffer]);
    this.chunk = new Uint8Array(this.spare.pop() ?? new ArrayBuffer(CHUNK_BYTES));
    this.filled = 0;
  }
}

async function writeFile(
  files: Files,
  { path, size, range }: Content & { kind: 'file' },
  writer: PortWriter,
  report: (progress: Progress) => void,
): Promise<void> {
  const total = range ? range.end - range.start : size;
  const changed = new FfsError('EBUSY', `${path} has changed since it was listed. Try again.`, { path });
  let done = 0;
  for await (const piece of files.read(path, range)) {
    done += piece.length;
    if (done > total) throw changed;
    await writer.write(piece);
    report({ done, total });
    if (!range) await giveWay();
  }
  if (done < total) throw changed;
}

const zipping = () => import('./zip.ts').catch(partMissing);

export function sending(volume: Volume) {
  return {
    lifeline: holdLifeline,

    /** The length of an archive, before any of it is read. */
    zipSize: async (archive: Archive) =>
      (await zipping()).zipSize(await filesAt(volume, archive.at), archive),

    /** Streams `content` to whoever calls `readPort` on the other end, no faster than it reads. */
    async send(
      content: Content,
      port: MessagePort,
      onProgress: (progress: Progress) => void,
      signal: AbortSignal,
    ) {
      const writer = new PortWriter(port, signal);
      const report = throttled(onProgress);
      const fail = () => writer.post('error');
      // A store that is being waited for must not hold up a cancellation.
      signal.addEventListener('abort', fail);
      try {
        const files = await filesAt(volume, content.at);
        if (content.kind === 'file') await writeFile(files, content, writer, report);
        else await (await zipping()).writeZip(files, content, (bytes) => writer.write(bytes), report);
        await writer.flush();
        writer.post('end');
      } catch (error) {
        fail();
        throw error;
      }
    },
  };
}
