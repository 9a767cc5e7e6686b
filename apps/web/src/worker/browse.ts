import {
  type DirectoryEntry,
  FfsError,
  type Files,
  hasCode,
  joinPath,
  type Stat,
  type Volume,
} from '@ffs/core';
import { transfer } from 'comlink';
import { fold } from '../fold.ts';
import { partMissing } from '../offline/part-missing.ts';
import { nameOf } from '../paths.ts';
import { inForeground } from './foreground.ts';
import { followLinks } from './links.ts';
import type { Entry, Place } from './types.ts';

const FIRST_BATCH = 200;
const SEARCH_LIMIT = 2000;
const FOLDERS_AT_ONCE = 16;
/** A share is an album if this many of its files are pictures or videos. */
const ALBUM_SHARE = 0.8;

const pictures = () => import('./pictures.ts').catch(partMissing);

type OnBatch = (entries: Entry[]) => unknown;

export async function filesAt(volume: Volume, at: string | undefined): Promise<Files> {
  if (at === undefined) return volume;
  if (!volume.history) throw new FfsError('ENOTSUP', 'This volume keeps no history.');
  return volume.history.at(at);
}

export async function listAll(files: Files, path: string): Promise<DirectoryEntry[]> {
  const entries: DirectoryEntry[] = [];
  for await (const entry of files.list(path)) entries.push(entry);
  return entries;
}

export function toEntry(
  { kind, size, mtime, hasThumbnail, media, target, special }: Stat,
  { path, at }: Place,
): Entry {
  return { path, at, name: nameOf(path), kind, size, mtime, hasThumbnail, media, target, special };
}

export function browsing(volume: Volume) {
  return {
    /** Batches grow, so that the first rows show at once and a huge folder is sorted only a few times. */
    list: ({ path, at }: Place, onBatch: OnBatch, signal: AbortSignal): Promise<void> =>
      inForeground(async () => {
        let batch: Entry[] = [];
        let limit = FIRST_BATCH;
        for await (const entry of (await filesAt(volume, at)).list(path)) {
          batch.push(toEntry(entry, { path: joinPath(path, entry.name), at }));
          if (batch.length < limit) continue;
          await onBatch(batch);
          signal.throwIfAborted();
          batch = [];
          limit *= 3;
        }
        await onBatch(batch);
      }),

    /** Resolves with a remark if the result is not complete. */
    async search(query: string, at: string | undefined, onBatch: OnBatch, signal: AbortSignal) {
      const files = await filesAt(volume, at);
      const words = fold(query).split(/\s+/);
      const folders = ['/'];
      let room = SEARCH_LIMIT;
      let unreadable = 0;
      while (folders.length > 0 && room >= 0) {
        signal.throwIfAborted();
        const found: Entry[] = [];
        const look = async (folder: string) => {
          for await (const entry of files.list(folder)) {
            const path = joinPath(folder, entry.name);
            if (entry.kind === 'directory') folders.push(path);
            const name = fold(entry.name);
            if (!words.every((word) => name.includes(word))) continue;
            if (--room < 0) return;
            found.push(toEntry(entry, { path, at }));
          }
        };
        const skipDamage = (error: unknown) => {
          if (!hasCode(error, 'damaged')) throw error;
          unreadable++;
        };
        await Promise.all(folders.splice(0, FOLDERS_AT_ONCE).map((folder) => look(folder).catch(skipDamage)));
        if (found.length > 0) await onBatch(found);
      }
      if (room < 0) return 'There are more matches than these. Add a word to narrow the search.';
      return unreadable > 0 ? `Damaged folders that could not be searched: ${unreadable}.` : undefined;
    },

    async stat(place: Place): Promise<Entry | undefined> {
      const stat = await (await filesAt(volume, place.at)).stat(place.path);
      return stat && toEntry(stat, place);
    },

    /** What a path leads to through its symbolic links, if that is in the volume. */
    async follow({ path: link, at }: Place): Promise<Entry | undefined> {
      const files = await filesAt(volume, at);
      const path = await followLinks(files, link);
      const stat = path === undefined ? undefined : await files.stat(path);
      return stat && toEntry(stat, { path: path as string, at });
    },

    async thumbnail({ path, at }: Place): Promise<Uint8Array<ArrayBuffer> | undefined> {
      const bytes = await inForeground(async () => (await filesAt(volume, at)).thumbnail(path));
      if (!bytes) return undefined;
      // A view would carry its whole buffer across.
      const copy = new Uint8Array(bytes);
      return transfer(copy, [copy.buffer]);
    },

    /** Those of these paths that are still there. */
    async entries(paths: string[]): Promise<Entry[]> {
      const entries: Entry[] = [];
      for (const path of paths) {
        const stat = await volume.stat(path);
        if (stat) entries.push(toEntry(stat, { path }));
      }
      return entries;
    },

    months: async () => (await volume.mediaMonths?.('/')) ?? [],
    photosIn: (month: string) => inForeground(async () => (await volume.mediaIn?.('/', month)) ?? []),
    async isAlbum(): Promise<boolean> {
      if (volume.format !== 'share') return false;
      const photos = ((await volume.mediaMonths?.('/')) ?? []).reduce((sum, { count }) => sum + count, 0);
      return photos > 1 && photos >= ALBUM_SHARE * (await volume.status({ estimate: true })).files;
    },
    cameraOf: async (entry: Entry) => (await pictures()).cameraOf(await filesAt(volume, entry.at), entry),
    heicAsJpeg: async (entry: Entry) => (await pictures()).heicAsJpeg(await filesAt(volume, entry.at), entry),

    imagesOf: async ({ path, at }: Place) => (await filesAt(volume, at)).imagesOf(path),
  };
}
