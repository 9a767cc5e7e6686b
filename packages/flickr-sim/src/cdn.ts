import { type FileHandle, open } from 'node:fs/promises';
import { finished } from 'node:stream';
import type { Request, Response } from 'express';
import { type Fault, sendErrorPage } from './faults.ts';
import type { Photo } from './photo.ts';
import { plainPng } from './pictures.ts';
import type { World } from './world.ts';

const CORS = { 'Access-Control-Allow-Origin': '*', 'Access-Control-Allow-Methods': 'GET, OPTIONS' };
const TYPES = { png: 'image/png', jpg: 'image/jpeg', gif: 'image/gif' };
const PLACEHOLDER = plainPng(500, 374);
const FAST_CHUNK_BYTES = 1024 * 1024;
/** Small enough that transfers on a throttled line take turns. */
const PACED_CHUNK_BYTES = 64 * 1024;

/** `end` is exclusive. */
interface Span {
  start: number;
  end: number;
  size: number;
}

function isCurrent(world: World, photo: Photo): boolean {
  return world.library.livePhoto(photo.id)?.originalSecret === photo.originalSecret;
}

function isWithheld(world: World, photo: Photo): boolean {
  return world.library.ownerOf(photo).state === 'free' && !world.settings.keepKnownUrls;
}

function sendGone(world: World, response: Response): void {
  const { gone } = world.settings;
  if (gone === 'placeholder')
    response.writeHead(200, { ...CORS, 'Content-Type': TYPES.png }).end(PLACEHOLDER);
  else sendErrorPage(response, gone === 'served' ? 404 : Number(gone));
}

/** Resolves once `bytes` may be reused. A write to a connection that has closed may never call back. */
function write(response: Response, bytes: Uint8Array): Promise<void> {
  return new Promise((resolve, reject) => {
    const unwatch = finished(response, reject);
    response.write(bytes, (error) => {
      unwatch();
      if (error) reject(error);
      else resolve();
    });
  });
}

/** One buffer serves the whole reply: with a fresh one for each chunk, garbage collection took most of the time. */
async function writeSpan(world: World, response: Response, file: FileHandle, { start, end, size }: Span) {
  const altered = world.settings.alterOriginals ? Math.floor(size / 2) : -1;
  const buffer = Buffer.allocUnsafe(Math.min(end - start, FAST_CHUNK_BYTES));
  for (let at = start; at < end; ) {
    const { downMbit } = world.settings;
    const length = Math.min(end - at, downMbit ? PACED_CHUNK_BYTES : FAST_CHUNK_BYTES);
    const { bytesRead } = await file.read(buffer, 0, length, at);
    if (bytesRead === 0) return;
    if (altered >= at && altered < at + bytesRead) buffer[altered - at] ^= 1;
    await world.down.carry(bytesRead, downMbit);
    world.counters.bytesDown += bytesRead;
    at += bytesRead;
    await write(response, buffer.subarray(0, bytesRead));
  }
}

/** Sets the status and headers, and gives the bytes that are to follow. */
function beginReply(world: World, request: Request, response: Response, photo: Photo, size: number): Span {
  response.set({
    ...CORS,
    'Content-Type': TYPES[photo.format],
    'Cache-Control': 'public, max-age=31536000',
    'Last-Modified': new Date(photo.time).toUTCString(),
    ETag: `"${photo.id}.1"`,
    'X-Ttdb-L': String(size),
  });
  if (request.path.includes('_o_d.')) response.set('Content-Disposition', 'attachment');
  const ranges = world.settings.range ? request.range(size) : undefined;
  if (ranges === -1) {
    response.status(416).set('Content-Range', `bytes */${size}`);
    return { start: 0, end: 0, size };
  }
  if (typeof ranges !== 'object' || ranges.length !== 1) return { start: 0, end: size, size };
  const [{ start, end: last }] = ranges;
  response.status(206).set({
    'Accept-Ranges': 'bytes',
    'Content-Range': `bytes ${start}-${last}/${size}`,
    'Content-Length': String(last + 1 - start),
  });
  return { start, end: last + 1, size };
}

async function sendSpan(world: World, response: Response, file: FileHandle, span: Span, fault?: Fault) {
  world.counters.downloads++;
  response.flushHeaders();
  const end = fault ? Math.floor((span.start + span.end) / 2) : span.end;
  await writeSpan(world, response, file, { ...span, end });
  if (fault) world.strike(fault, response);
  else response.end();
}

/** The image CDN. It serves originals only, and asks for no credentials. */
export async function serveOriginal(world: World, request: Request, response: Response): Promise<void> {
  if (request.method === 'OPTIONS') return void response.writeHead(200, CORS).end();
  const photo = world.library.originals.get(request.path.replace('_o_d.', '_o.'));
  if (!photo) return sendErrorPage(response, 404);
  if (world.throttles('cdn', response)) return;
  const fault = world.faults.next(['download']);
  const halfWay = fault?.when === 'after' && (fault.kind === 'cut' || fault.kind === 'hang');
  if (fault && !halfWay) return world.strike(fault, response);
  if (!isCurrent(world, photo) && world.settings.gone !== 'served') return sendGone(world, response);
  if (isWithheld(world, photo)) return sendErrorPage(response, 403);

  const file = await open(photo.file).catch(() => undefined);
  if (!file) return sendGone(world, response);
  try {
    const span = beginReply(world, request, response, photo, (await file.stat()).size);
    if (request.method === 'HEAD') response.end();
    else await sendSpan(world, response, file, span, fault);
  } finally {
    await file.close();
  }
}
