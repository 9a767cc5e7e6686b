import type { ListPage } from '@ffs/core';

/**
 * A listing that, unlike a generator, survives a failure: the next call asks for the same page again.
 * `next` is undefined after the last page.
 */
export function resumablePages<Cursor>(
  first: Cursor,
  fetchPage: (cursor: Cursor) => Promise<{ page: ListPage; next: Cursor | undefined }>,
): AsyncIterable<ListPage> {
  return {
    [Symbol.asyncIterator]() {
      let position: { cursor: Cursor } | undefined = { cursor: first };
      return {
        async next() {
          if (!position) return { done: true, value: undefined };
          const { page, next } = await fetchPage(position.cursor);
          position = next === undefined ? undefined : { cursor: next };
          return { done: false, value: page };
        },
      };
    },
  };
}
