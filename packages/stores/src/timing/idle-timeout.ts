/** A request on which no byte moves for this long is given up. */
const IDLE_MS = 60_000;

export interface IdleTimeout {
  signal: AbortSignal;
  /** Restarts the timeout. Call it whenever bytes move. */
  touch(): void;
  end(): void;
}

/** Aborts a request that stalls, but never one that is slow and steady. `outer` aborts it too. */
export function idleTimeout(outer: AbortSignal | undefined, idleMs = IDLE_MS): IdleTimeout {
  const controller = new AbortController();
  const cancel = () => controller.abort();
  let timer: ReturnType<typeof setTimeout> | undefined;
  let ended = false;
  const touch = () => {
    clearTimeout(timer);
    if (!ended) timer = setTimeout(() => controller.abort(new Error('no answer in time')), idleMs);
  };
  if (outer?.aborted) cancel();
  outer?.addEventListener('abort', cancel);
  touch();
  return {
    signal: controller.signal,
    touch,
    end() {
      ended = true;
      clearTimeout(timer);
      outer?.removeEventListener('abort', cancel);
    },
  };
}
