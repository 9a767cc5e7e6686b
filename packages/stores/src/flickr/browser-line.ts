import { throwIfCancelled } from '@ffs/core';
import { connectionFailure } from '../contract/failures.ts';
import { PRIVATELY, requireAnswer, UNREDIRECTED } from '../http/fetch-transport.ts';
import { idleTimeout } from '../timing/idle-timeout.ts';
import { type Reply, UNREADABLE } from './api.ts';
import { getInBrowser } from './browser.ts';
import type { Line, Request } from './line.ts';

/** Flickr says nothing while it works on an upload. */
const IDLE_MS = 120_000;

function bodyOf({ fields, photo }: Request): BodyInit {
  if (!photo) return new URLSearchParams(fields);
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) form.append(name, value);
  form.append('photo', new Blob([photo.png as Uint8Array<ArrayBuffer>], { type: 'image/png' }), 'image.png');
  return form;
}

async function post(request: Request): Promise<Reply> {
  const { url, photo, signal } = request;
  throwIfCancelled(signal);
  const timeout = idleTimeout(signal, IDLE_MS);
  timeout.allowFor(photo?.png.length ?? 0);
  // A browser does not tell when the last byte is out, and a turn that lasted until the reply would idle the line.
  photo?.onSent();
  try {
    const init = {
      ...PRIVATELY,
      ...UNREDIRECTED,
      method: 'POST',
      body: bodyOf(request),
      signal: timeout.signal,
    };
    const response = await fetch(url, init).catch(() => requireAnswer(url, timeout.signal));
    const bytes = new Uint8Array((await response?.arrayBuffer()) ?? []);
    return { status: response?.status ?? UNREADABLE, bytes };
  } catch (error) {
    throwIfCancelled(signal);
    throw connectionFailure('Flickr', timeout.signal.reason ?? error);
  } finally {
    timeout.end();
  }
}

/** Flickr allows no preflight, so these are simple requests, with the signature among their fields. */
export function browserLine(onWait: Line['onWait']): Line {
  return {
    onWait,
    hidesReplies: true,
    get: getInBrowser,
    send(request, signature) {
      const fields = { ...request.fields, ...signature.fields };
      if (request.method === 'POST') return post({ ...request, fields });
      return getInBrowser(`${request.url}?${new URLSearchParams(fields)}`, { signal: request.signal });
    },
  };
}
