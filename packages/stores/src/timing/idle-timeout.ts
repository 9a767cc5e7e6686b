/** A request on which no byte moves for this long is given up. */
const IDLE_MS = 60_000;
/** A poor mobile line that several uploads share. */
const SLOWEST_BYTES_PER_MS = 8;

export interface IdleTimeout {
  signal: AbortSignal;
  /** Restarts the timeout. Call it whenever bytes move. */
  touch(): void;
  /** For an upload whose progress cannot be seen, as in a browser: waits as long as it could take. */
  allowFor(bytes: number): void;
  end(): void;
}

/** Aborts a request that stalls, but never one that is slow and steady. `outer` aborts it too. */
export function idleTimeout(outer: AbortSignal | undefined, idleMs = IDLE_MS): IdleTimeout {
  const controller = new AbortController();
  const cancel = () => controller.abort();
  let timer: ReturnType<typeof setTimeout> | undefined;
  let ended = false;
  const restart = (ms: number) => {
    clearTimeout(timer);
    if (!ended) timer = setTimeout(() => controller.abort(new Error('no answer in time')), ms);
  };
  const touch = () => restart(idleMs);
  if (outer?.aborted) cancel();
  outer?.addEventListener('abort', cancel);
  touch();
  return {
    signal: controller.signal,
    touch,
    allowFor: (bytes) => restart(idleMs + bytes / SLOWEST_BYTES_PER_MS),
    end() {
      ended = true;
      clearTimeout(timer);
      outer?.removeEventListener('abort', cancel);
    },
  };
}
