/** The reader asks for one chunk with each `pull`, or with each buffer that it gives back. */
export type FromReader = 'pull' | ArrayBuffer | 'cancel';
export type FromWriter = Uint8Array<ArrayBuffer> | 'end' | 'error';

const CHUNKS_AHEAD = 3;
/** A chunk with this many behind it has left the queue, and the reader has gone on to later ones. */
const CHUNKS_IN_USE = CHUNKS_AHEAD + 3;

/**
 * The bytes that the volume's worker sends to `port`. The stream ends well only if the worker says so.
 * `lifeline` names a lock that the worker holds while it lives.
 * `recycle` suits a reader that keeps no chunk: their buffers are used again, and leave no garbage.
 */
export function readPort(
  port: MessagePort,
  lifeline: string | undefined,
  { recycle = false } = {},
): ReadableStream<Uint8Array<ArrayBuffer>> {
  const ask = (message: FromReader) =>
    port.postMessage(message, typeof message === 'string' ? [] : [message]);
  const buffers: ArrayBuffer[] = [];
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
          asked--;
          if (recycle) buffers.push(data.buffer);
          controller.enqueue(data);
        };
        // The lock comes free when the worker dies, as when its tab is locked or closed.
        const options = { mode: 'shared', signal: over.signal } as const;
        if (lifeline) navigator.locks.request(lifeline, options, () => finish(false)).catch(() => {});
      },
      pull(controller) {
        for (; asked < (controller.desiredSize ?? 0); asked++) {
          ask((buffers.length > CHUNKS_IN_USE && buffers.shift()) || 'pull');
        }
      },
      cancel() {
        ask('cancel');
        over.abort();
      },
    },
    { highWaterMark: CHUNKS_AHEAD },
  );
}
