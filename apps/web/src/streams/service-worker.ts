import { answerForApp } from '../offline/kept-files.ts';
import { awaitPage, isForShareTarget, receive, waitingBatches } from '../photos/share-target.ts';
import type { Head } from './head.ts';
import { readPort } from './port-stream.ts';

/** What this worker sends to each page, with a port. The page that knows `id` answers with a `Head`. */
export interface StreamRequest {
  id: string;
  range: string | null;
}

interface LastingEvent {
  waitUntil(work: Promise<unknown>): void;
}

/** The little that is used of a service worker's scope, whose own types clash with the DOM's. */
declare const self: {
  registration: { scope: string };
  clients: { claim(): Promise<void>; matchAll(options: ClientQueryOptions): Promise<MessagePort[]> };
  skipWaiting(): Promise<void>;
  oninstall(event: LastingEvent): void;
  onactivate(event: LastingEvent): void;
  onmessage(event: LastingEvent & { data: unknown; ports: MessagePort[] }): void;
  onfetch(event: LastingEvent & { request: Request; respondWith(response: Promise<Response>): void }): void;
};

const PATIENCE_MS = 30_000;

function askPage(page: MessagePort, request: StreamRequest): Promise<Response> {
  const { port1, port2 } = new MessageChannel();
  page.postMessage(request, [port2]);
  return new Promise((resolve, reject) => {
    setTimeout(reject, PATIENCE_MS);
    port1.onmessage = ({ data: head }: MessageEvent<Head | undefined>) => {
      if (!head) return reject();
      const { status, headers, lifeline } = head;
      resolve(
        new Response(status < 300 ? readPort(port1, lifeline, { recycle: true }) : null, { status, headers }),
      );
    };
  });
}

/** Browsers stop this worker at will, so it remembers nothing and asks the pages each time. */
async function answer(request: StreamRequest): Promise<Response> {
  const pages = await self.clients.matchAll({ type: 'window', includeUncontrolled: true });
  return Promise.any(pages.map((page) => askPage(page, request))).catch(
    () => new Response('This file is no longer open in FFS.', { status: 404 }),
  );
}

self.oninstall = (event) => event.waitUntil(self.skipWaiting());
self.onactivate = (event) => event.waitUntil(self.clients.claim());
self.onmessage = (event) => {
  if (Array.isArray(event.data)) {
    const waiting = waitingBatches(self.registration.scope, event.data);
    event.waitUntil(waiting.then((batches) => event.ports[0]?.postMessage(batches)));
  }
  // Any other message is there only to keep this worker alive.
  if (event.data === 'claim') event.waitUntil(self.clients.claim());
};
self.onfetch = (event) => {
  const { scope } = self.registration;
  if (isForShareTarget(scope, event.request)) {
    const received = receive(scope, event.request);
    event.waitUntil(awaitPage(received));
    return event.respondWith(received);
  }
  const prefix = `${scope}stream/`;
  const { url, headers } = event.request;
  const response = url.startsWith(prefix)
    ? answer({ id: url.slice(prefix.length), range: headers.get('Range') })
    : answerForApp(scope, event.request);
  if (response) event.respondWith(response);
};
