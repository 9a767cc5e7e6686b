import { FfsError, hasCode, INDEX_FOLDER, type ListPage, type Store } from '@ffs/core';
import { type HostStore, overriding } from './host-store.ts';

const INDEX_UNLISTABLE = `These keys may not list the folder ${INDEX_FOLDER}, so only format 1 works. Allow every prefix below the store's.`;

export const firstIndexPage = async (store: Store, signal?: AbortSignal): Promise<ListPage> =>
  (await store.list({ indexOnly: true, signal })[Symbol.asyncIterator]().next()).value;

/** For a store with a `twoFolderListing`, whose keys may list only its very prefix. */
export const tellingOfIndex = (store: HostStore): HostStore =>
  overriding(store, {
    whyOnlyFormat1: async (signal) =>
      (await firstIndexPage(store, signal)).unlisted ? undefined : INDEX_UNLISTABLE,
  });

/** Once there is an index folder that the keys may not list, no volume in the store opens with them. */
export function refuseIndexImage(cause: unknown): never {
  if (!(cause instanceof FfsError) || !hasCode(cause, 'restricted') || cause.next) throw cause;
  throw new FfsError('restricted', `${cause.message} ${INDEX_UNLISTABLE}`, { cause });
}
