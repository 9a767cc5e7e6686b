import { FfsError } from '@ffs/core';
import { transfer } from 'comlink';
import { formatBytes } from '../format.ts';
import type { VolumeApi } from '../session/session.ts';
import type { Content, Entry, Progress } from '../worker/types.ts';
import { canStream, offer } from './addresses.ts';
import { previewHead } from './head.ts';
import type { Pacer } from './pacer.ts';
import { readPort } from './port-stream.ts';

/** The most that is gathered in memory where there is no service worker. */
export const MEMORY_LIMIT = 256 << 20;

export interface Watch {
  signal: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export function fileContent({ path, at, size }: Entry, range?: { start: number; end: number }): Content {
  return { kind: 'file', path, at, size, range };
}

export function sendTo(port: MessagePort, api: VolumeApi, content: Content, watch: Watch): Promise<void> {
  return api.send(content, transfer(port, [port]), (progress) => watch.onProgress?.(progress), watch.signal);
}

/** Reads `content` in the page. A failure is reported with the worker's own error, which says what happened. */
export async function readInto(
  sink: WritableStream<Uint8Array<ArrayBuffer>>,
  api: VolumeApi,
  content: Content,
  watch: Watch,
): Promise<void> {
  const lifeline = await api.lifeline();
  const { port1, port2 } = new MessageChannel();
  const [sent, piped] = await Promise.allSettled([
    sendTo(port2, api, content, watch),
    readPort(port1, lifeline).pipeTo(sink),
  ]);
  watch.signal.throwIfAborted();
  if (sent.status === 'rejected' && sent.reason.code !== 'cancelled') throw sent.reason;
  if (piped.status === 'rejected') throw piped.reason;
}

/** `type` must never be HTML, SVG or empty: such a blob, opened in a tab, would run script as this app. */
export async function readBlob(api: VolumeApi, content: Content, type: string, watch: Watch): Promise<Blob> {
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let length = 0;
  const write = (chunk: Uint8Array<ArrayBuffer>) => {
    length += chunk.length;
    if (length > MEMORY_LIMIT) throw tooLarge();
    chunks.push(chunk);
  };
  await readInto(new WritableStream({ write }), api, content, watch);
  return new Blob(chunks, { type });
}

export function tooLarge(): FfsError {
  return new FfsError(
    'unsupported',
    `This window has no service worker, so it cannot handle more than ${formatBytes(MEMORY_LIMIT)} at once. ` +
      'Open FFS from its web address in an ordinary window, or use “ffs get”.',
  );
}

export function blobAddress(blob: Blob, signal: AbortSignal): string {
  signal.throwIfAborted();
  const url = URL.createObjectURL(blob);
  signal.addEventListener('abort', () => URL.revokeObjectURL(url));
  return url;
}

function dataAddress(blob: Blob, type: string): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(new Blob([blob], { type }));
  });
}

/** An address for an element to show a file from, until `signal` aborts. Elements hide why a load failed, so `onError` tells. */
export async function previewAddress(
  api: VolumeApi,
  entry: Entry,
  type: string,
  signal: AbortSignal,
  { onError, pacer }: { onError?: (error: unknown) => void; pacer?: Pacer } = {},
): Promise<string> {
  if (await canStream()) {
    const lifeline = await api.lifeline();
    return offer(async (range, port) => {
      const head = previewHead(entry.name, type, entry.size, range);
      port.postMessage({ ...head, lifeline });
      if (head.status >= 300) return;
      // A player that buffers asks for all the rest.
      if (head.range && range?.endsWith('-')) await pacer?.admit(head.range.end - head.range.start);
      sendTo(port, api, fileContent(entry, head.range), { signal }).catch((error) => {
        if (error.code !== 'cancelled') onError?.(error);
      });
    }, signal);
  }
  if (entry.size > MEMORY_LIMIT) throw tooLarge();
  const inert = /^(image\/(?!svg)|video\/|audio\/|application\/pdf$)/.test(type);
  const blob = await readBlob(api, fileContent(entry), inert ? type : 'application/octet-stream', { signal });
  return inert ? blobAddress(blob, signal) : dataAddress(blob, type);
}
