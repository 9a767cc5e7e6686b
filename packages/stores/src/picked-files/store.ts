import { FfsError, type Store, type StoredImage, throwIfCancelled } from '@ffs/core';
import { missingImage, reasonOf } from '../contract/failures.ts';
import { PUBLISHED_TRAITS, readOnlyMethods } from '../contract/traits.ts';
import { findLabel } from '../names/find-label.ts';

const ADDRESS = 'the chosen folder';

const loadPlatform = async () => (await import('@ffs/core/web')).webPlatform;

async function read(file: File, start?: number, end?: number): Promise<Uint8Array> {
  try {
    return new Uint8Array(await file.slice(start, end).arrayBuffer());
  } catch (cause) {
    const message = `Cannot read ${file.name} (${reasonOf(cause)}). Choose the folder again.`;
    throw new FfsError('unreachable', message, { cause });
  }
}

/** Files that a visitor picked from their disk, such as an account export. Their names may repeat. */
export function filesStore(files: File[]): Store {
  const byLocator = new Map(files.map((file, index) => [`${index}/${file.name}`, file]));
  const listed: StoredImage[] = [];
  let listing: Promise<void> | undefined;

  async function findLabels(): Promise<void> {
    for (const [locator, file] of [...byLocator].slice(listed.length)) {
      const { name, size, lastModified: time } = file;
      const source = { name, size, read: (length: number) => read(file, 0, length) };
      const label = await findLabel(source, PUBLISHED_TRAITS.maxImageBytes, loadPlatform);
      listed.push({ label, locator, name, time, size });
    }
  }

  return {
    address: ADDRESS,
    traits: { ...PUBLISHED_TRAITS, public: false, local: true },
    ...readOnlyMethods(ADDRESS),

    async get(locator, range, signal) {
      throwIfCancelled(signal);
      const file = byLocator.get(locator);
      if (!file) throw missingImage(ADDRESS, locator);
      return {
        bytes: await read(file, range?.start, range && Math.min(range.end, file.size)),
        whole: !range,
      };
    },

    async *list({ signal } = {}) {
      throwIfCancelled(signal);
      listing ??= findLabels().finally(() => {
        listing = undefined;
      });
      await listing;
      yield { images: listed.toSorted((a, b) => b.time - a.time), time: Date.now() };
    },
  };
}
