/** A host that says nothing for this long has gone away. */
const SILENCE_MS = 60_000;

export interface Watch {
  signal: AbortSignal;
  /** Call at each sign of life. */
  touch(): void;
  end(): void;
}

/** A timeout that a slow but steady transfer never meets. Its signal also follows the caller's. */
export function watchSilence(outer: AbortSignal | undefined, silenceMs = SILENCE_MS): Watch {
  const controller = new AbortController();
  const cancel = () => controller.abort();
  let timer: ReturnType<typeof setTimeout> | undefined;
  let ended = false;
  const touch = () => {
    clearTimeout(timer);
    if (!ended) timer = setTimeout(() => controller.abort(new Error('no answer in time')), silenceMs);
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
