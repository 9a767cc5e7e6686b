/** Keeps the screen on until `signal` aborts, where the browser can. A phone that sleeps stops the page. */
export function stayAwake(signal: AbortSignal): void {
  const request = async () => {
    const lock = document.hidden
      ? undefined
      : await navigator.wakeLock?.request('screen').catch(() => undefined);
    if (signal.aborted) await lock?.release();
    else signal.addEventListener('abort', () => lock?.release());
  };
  // The lock ends whenever the page is hidden.
  document.addEventListener('visibilitychange', request, { signal });
  request();
}
