import { Observable } from '../ui/observable.ts';

/** Photos that another app has sent to this one. They wait here until a volume is unlocked. */
export const received = new Observable<File[]>([]);

export function askForReceived(): void {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = ({ data }) => received.set(data);
  if (__SERVICE_WORKER__) navigator.serviceWorker?.controller?.postMessage('received', [port2]);
}
