const AT_ONCE = 2;

/** Works a little ahead of a consumer who asks for the results of `names` in their order, and may skip some. */
export function lookAhead<T>(
  names: string[],
  make: (name: string) => Promise<T>,
): (name: string) => Promise<T> | undefined {
  const places = new Map(names.map((name, index) => [name, index]));
  const started = new Map<string, Promise<T>>();
  return (name) => {
    const index = places.get(name);
    if (index === undefined) return undefined;
    for (const coming of names.slice(index, index + AT_ONCE)) {
      if (started.has(coming)) continue;
      const result = make(coming);
      // The rejection is handled when the consumer asks for this name.
      result.catch(() => {});
      started.set(coming, result);
    }
    const result = started.get(name);
    started.delete(name);
    return result;
  };
}
