import { randomBytes } from 'node:crypto';
import { FfsError } from '@ffs/core';
import { codeError, type Reply, statusError, transientFailure } from './api.ts';
import type { Request } from './node-http.ts';

/** Flickr fills in the account's defaults for whatever is left out, so nothing is. */
export function uploadFields(title: string, isPublic: boolean): Record<string, string> {
  return {
    title,
    is_public: isPublic ? '1' : '0',
    is_friend: '0',
    is_family: '0',
    // Safe, "other" rather than a photograph, and hidden from public search.
    safety_level: '1',
    content_type: '3',
    hidden: '2',
  };
}

/** Framed here because `FormData` would copy the image, and could not be sent at a set pace. */
export function multipartBody(
  fields: Record<string, string>,
  png: { length: number; pieces: AsyncIterable<Uint8Array> | Iterable<Uint8Array> },
): Request['body'] {
  const boundary = randomBytes(16).toString('hex');
  const part = (name: string) => `--${boundary}\r\nContent-Disposition: form-data; name="${name}"`;
  const texts = Object.entries(fields).map(([name, value]) => `${part(name)}\r\n\r\n${value}\r\n`);
  const head = Buffer.from(
    `${texts.join('')}${part('photo')}; filename="image.png"\r\nContent-Type: image/png\r\n\r\n`,
  );
  const tail = Buffer.from(`\r\n--${boundary}--\r\n`);
  async function* pieces() {
    yield head;
    yield* png.pieces;
    yield tail;
  }
  const length = head.length + png.length + tail.length;
  return { type: `multipart/form-data; boundary=${boundary}`, length, pieces: pieces() };
}

function uploadError(code: number): FfsError {
  switch (code) {
    case 3:
    case 14:
      return transientFailure(`upload error ${code}`);
    case 5:
      return new FfsError('unreachable', 'Flickr does not take this file for a picture.');
    case 6:
      return new FfsError(
        'full',
        'The Flickr account has reached its upload limit, which for a free account is 1,000 items. It needs Pro.',
      );
    case 8:
      return new FfsError('unreachable', 'Flickr refuses an image this large.');
    default:
      return codeError(code);
  }
}

/** The reply is XML whatever was asked for, and has status 200 even when the upload failed. */
export function uploadedPhotoId({ status, bytes }: Reply): string {
  if (status !== 200) throw statusError(status, 'Flickr');
  const xml = new TextDecoder().decode(bytes);
  const id = /<photoid\b[^>]*>\s*(\w+)\s*<\/photoid>/.exec(xml)?.[1];
  if (id) return id;
  const code = /<err\b[^>]*\bcode="(\d+)"/.exec(xml)?.[1];
  throw code ? uploadError(Number(code)) : transientFailure('a reply that cannot be read');
}
