import type { StreamRequest } from './service-worker.ts';

const START_MS = 5000;
/** Firefox stops a service worker that has had no event for 30 s, and calls the cut download complete. */
const KEEP_ALIVE_MS = 10_000;

/** Posts a `Head` to the port and then, if there is a body, has the volume's worker send it. */
type Responder = (range: string | null, port: MessagePort) => void;

const responders = new Map<string, Responder>();
let started: Promise<boolean> | undefined;

async function start(container: ServiceWorkerContainer): Promise<boolean> {
  container.onmessage = ({ data, ports: [port] }: MessageEvent<StreamRequest>) => {
    const respond = responders.get(data.id);
    if (respond) respond(data.range, port);
    else port.postMessage(undefined);
  };
  setInterval(() => responders.size > 0 && container.controller?.postMessage('stay'), KEEP_ALIVE_MS);
  const controlled = new Promise((resolve) => container.addEventListener('controllerchange', resolve));
  const registration = await container.register('./service-worker.js');
  // After a hard reload the worker is active, but this page is not under its control.
  if (!container.controller) registration.active?.postMessage('claim');
  return Boolean(container.controller ?? (await controlled));
}

/** Whether a service worker is there to serve the addresses of `offer`. The first call starts it. */
export async function canStream(): Promise<boolean> {
  if (!__SERVICE_WORKER__ || !navigator.serviceWorker) return false;
  started ??= start(navigator.serviceWorker).catch(() => false);
  return Promise.race([started, new Promise<boolean>((resolve) => setTimeout(resolve, START_MS, false))]);
}

/** An address that `respond` answers until `signal` aborts. It is random, so a host that sees it learns nothing. */
export function offer(respond: Responder, signal: AbortSignal): string {
  const id = crypto.randomUUID();
  if (!signal.aborted) responders.set(id, respond);
  signal.addEventListener('abort', () => responders.delete(id));
  return new URL(`stream/${id}`, location.href).href;
}
