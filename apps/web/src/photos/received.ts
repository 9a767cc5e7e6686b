import { Observable } from '../ui/observable.ts';
import type { Batch } from './share-target.ts';

/** What other apps have sent to this one. It waits here until a volume is unlocked. */
export const received = new Observable<Batch[]>([]);

/** The service worker offers a batch to each page that starts, until one has settled it. */
export function settle(batches: Batch[], replyTo: MessagePort[] = []): void {
  const ids = batches.map(([id]) => id);
  if (__SERVICE_WORKER__) navigator.serviceWorker?.controller?.postMessage(ids, replyTo);
}

export function askForReceived(): void {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = ({ data }) => received.set(data);
  settle([], [port2]);
}
