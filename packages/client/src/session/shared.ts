/** Calls that come while one is waiting for its turn share that turn. */
export function shared(task: () => Promise<void>): () => Promise<void> {
  let last: Promise<unknown> = Promise.resolve();
  let next: Promise<void> | undefined;
  return () => {
    next ??= last.then(() => {
      next = undefined;
      return task();
    });
    last = next.catch(() => {});
    return next;
  };
}
