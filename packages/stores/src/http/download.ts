import { type ByteRange, type Fetched, FfsError, throwIfCancelled } from '@ffs/core';
import { connectionFailure, missingImage, statusFailure } from '../contract/failures.ts';
import { NETWORK_TRAITS } from '../contract/traits.ts';
import { idleTimeout } from '../timing/idle-timeout.ts';

/** One GET, as this runtime makes it. An empty piece of the body only restarts the idle timeout. */
export type Transport = (
  url: string,
  headers: Record<string, string>,
  signal: AbortSignal,
  expectedBytes?: number,
) => Promise<{ status: number; type?: string | null; body: AsyncIterable<Uint8Array> }>;

export interface Download {
  /** Names the store in errors. */
  address: string;
  url: string;
  range?: ByteRange;
  signal?: AbortSignal;
  maxBytes?: number;
}

const PNG_START = 0x89;
const PAGE_START = 0x3c;

export const NO_BYTES: Fetched = { bytes: new Uint8Array(), whole: false };

export function rangeHeader({ start, end }: ByteRange): string {
  return Number.isFinite(end) ? `bytes=${start}-${end - 1}` : `bytes=${start}-`;
}

/** Joins a response's pieces, and stops a host that sends more than any store holds. */
export async function collect(
  address: string,
  body: AsyncIterable<Uint8Array>,
  onPiece: () => void,
  maxBytes = NETWORK_TRAITS.maxImageBytes,
): Promise<Uint8Array> {
  const pieces: Uint8Array[] = [];
  let length = 0;
  for await (const piece of body) {
    onPiece();
    length += piece.length;
    if (length > maxBytes)
      throw new FfsError('unreachable', `${address} sent more than ${maxBytes} bytes at once.`);
    if (piece.length > 0) pieces.push(piece);
  }
  // A Buffer may be a view of memory that Node shares out.
  if (pieces.length === 1 && pieces[0].constructor === Uint8Array) return pieces[0];
  const bytes = new Uint8Array(length);
  let offset = 0;
  for (const piece of pieces) {
    bytes.set(piece, offset);
    offset += piece.length;
  }
  return bytes;
}

/** Resolves with whatever status the host gave. */
export async function download(transport: Transport, request: Download) {
  const { address, url, range, signal, maxBytes } = request;
  throwIfCancelled(signal);
  const timeout = idleTimeout(signal);
  try {
    const headers: Record<string, string> = range ? { Range: rangeHeader(range) } : {};
    const expectedBytes = range && Number.isFinite(range.end) ? range.end - range.start : undefined;
    const { status, type, body } = await transport(url, headers, timeout.signal, expectedBytes);
    return { status, type, bytes: await collect(address, body, timeout.touch, maxBytes) };
  } catch (error) {
    throwIfCancelled(signal);
    throw error instanceof FfsError ? error : connectionFailure(address, timeout.signal.reason ?? error);
  } finally {
    timeout.end();
  }
}

export async function downloadImage(
  transport: Transport,
  locator: string,
  request: Download,
): Promise<Fetched> {
  if (request.range && request.range.end <= request.range.start) return NO_BYTES;
  const { status, type, bytes } = await download(transport, request);
  // Some hosts give their front page, or a part of it, for any missing file. Only a file's start tells for sure.
  const isHtml = type?.startsWith('text/html');
  if (status === 200 || (status === 206 && !request.range?.start)) {
    if (bytes[0] === PAGE_START || (isHtml && bytes[0] !== PNG_START))
      throw missingImage(request.address, locator);
  } else if (request.range?.start && (status === 416 || (status === 206 && isHtml))) {
    await downloadImage(transport, locator, { ...request, range: { start: 0, end: 1 } });
  }
  if (status === 200 || status === 206) return { bytes, whole: status === 200, disposable: true };
  if (status === 416) return NO_BYTES;
  if (status === 404 || status === 410) throw missingImage(request.address, locator);
  throw statusFailure(request.address, status);
}
