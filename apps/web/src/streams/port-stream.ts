/** The reader asks for one chunk with each `pull`. */
export type FromReader = 'pull' | 'cancel';
/** The writer first names a lock that it holds for as long as it lives. */
export type FromWriter = { lifeline: string | undefined } | Uint8Array<ArrayBuffer> | 'end' | 'error';

const CHUNKS_AHEAD = 3;

/** The bytes that the volume's worker sends to `port`. The stream ends well only if the worker says so. */
export function readPort(port: MessagePort): ReadableStream<Uint8Array<ArrayBuffer>> {
  const ask = (message: FromReader) => port.postMessage(message);
  const over = new AbortController();
  let asked = 0;
  return new ReadableStream(
    {
      start(controller) {
        const finish = (complete: boolean) => {
          if (over.signal.aborted) return;
          over.abort();
          port.close();
          if (complete) controller.close();
          else controller.error(new Error('The transfer did not finish.'));
        };
        port.onmessage = ({ data }: MessageEvent<FromWriter>) => {
          if (over.signal.aborted) return;
          if (typeof data === 'string') return finish(data === 'end');
          if (data instanceof Uint8Array) {
            asked--;
            controller.enqueue(data);
          } else if (data.lifeline) {
            // The watchdog: the lock comes free when the worker dies, as when its tab is locked or closed.
            const options = { mode: 'shared', signal: over.signal } as const;
            navigator.locks.request(data.lifeline, options, () => finish(false)).catch(() => {});
          }
        };
      },
      pull(controller) {
        for (; asked < (controller.desiredSize ?? 0); asked++) ask('pull');
      },
      cancel() {
        ask('cancel');
        over.abort();
      },
    },
    { highWaterMark: CHUNKS_AHEAD },
  );
}
