import { FfsError, INDEX_FOLDER } from '@ffs/core';
import { INDEX_PREFIX, isIndexLabel } from '../names/image-names.ts';
import { type HostStore, overriding } from './host-store.ts';

const NAMES_INDEX_FOLDER = new RegExp(`[/\\\\: ]${INDEX_FOLDER}(\\?|$)`);

/**
 * Refuses to list a store that is the index folder of another. A folder picker or a shell's completion
 * easily goes one step too far. The volume would open there, and put its commits where the real store never looks.
 */
export function refusingIndexFolder(store: HostStore): HostStore {
  if (!NAMES_INDEX_FOLDER.test(store.address)) return store;
  async function* list(options?: Parameters<HostStore['list']>[0]) {
    for await (const page of store.list(options)) {
      if (page.images.some(({ label, name }) => isIndexLabel(label) && !name.startsWith(INDEX_PREFIX))) {
        const message = `Only a part of a store is in ${store.address}. Use the folder that holds ${INDEX_FOLDER}.`;
        throw new FfsError('usage', message);
      }
      yield page;
    }
  }
  return overriding(store, { list });
}
