import type { OfflineStorage } from '../../api/offline.ts';
import type { FoundCopy, UnlockOptions } from '../../api/options.ts';
import type { Store, StoredImage } from '../../api/store.ts';
import { isMarkedRetired } from '../../commits/mark.ts';
import { Writer } from '../../engine/writer.ts';
import { FfsError, ignoring } from '../../errors.ts';
import { Catalog } from '../../images/catalog.ts';
import { afterCommit } from '../after-commit.ts';
import { environmentOf, findNative, unlocked } from '../unlock.ts';
import { allKeptSlots, type KeptSlot, Records } from './records.ts';

const imageOf = ({ label }: KeptSlot): StoredImage => ({ label, locator: label, name: label, time: 0 });

/** Just enough of a store to unlock a volume in the usual way. */
function storeOf(slots: KeptSlot[]): Store {
  const store = {
    address: 'the offline copy',
    traits: { listingLagMs: 0 },
    async *list() {
      yield { images: slots.map(imageOf), time: 0 };
    },
    get: async (locator: string) => ({
      bytes: slots.find(({ label }) => label === locator)?.png,
      whole: true,
    }),
  };
  return store as unknown as Store;
}

type Options = Pick<UnlockOptions, 'platform' | 'onStep'>;

async function openCopy(storage: OfflineStorage, images: KeptSlot[], password: string, options: Options) {
  const slots = new Catalog(storeOf(images), options.platform, undefined);
  const found = await findNative(slots, password, options).catch(ignoring('damaged'));
  if (!found) return undefined;
  const volume = { id: found.keyring.volumeId, journalKey: found.keyring.key('journal') };
  const kept = await new Records(options.platform, storage.records, volume).view();
  return kept && { ...found, slots, kept };
}

/**
 * Finds the offline copy that a password or recovery key opens. If the address has led to several volumes with one
 * password, it is that of the last.
 */
export async function findCopy(
  storage: OfflineStorage,
  password: string,
  { platform, onStep }: Options,
): Promise<FoundCopy | undefined> {
  let last: Awaited<ReturnType<typeof openCopy>>;
  for (const images of await allKeptSlots(storage.records)) {
    const copy = await openCopy(storage, images, password, { platform, onStep });
    if (copy && (!last || copy.kept.savedAt > last.kept.savedAt)) last = copy;
  }
  if (!last) return undefined;
  const { keyring, key, slots, kept } = last;
  return {
    facts: kept.facts,
    unlock(store, options) {
      const catalog = new Catalog(store, options.platform, options.local, kept.listsIndex);
      catalog.resume(slots.own(keyring).map(({ image }) => image));
      const environment = environmentOf(catalog, keyring, options);
      return unlocked(environment, key, options, async (opening) => {
        if (await isMarkedRetired(options.local, keyring.volumeId)) {
          const message =
            'The volume has been rekeyed since its offline copy was made, so it needs its store.';
          throw new FfsError('unreachable', message);
        }
        return Writer.resume(environment, { ...opening, offline: storage }, afterCommit, kept.heads);
      });
    },
  };
}
