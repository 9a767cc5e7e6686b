import { mindingRoom } from '../files/room.tsx';
import { mindingLinks } from '../files/shared-moves.tsx';
import { pickFiles } from '../files/uploads.tsx';
import { formatCount } from '../format.ts';
import type { Workspace } from '../shell/workspace.ts';
import { isPending } from '../steps/steps.ts';
import { stayAwake } from './awake.ts';
import { PHOTOS_FOLDER } from './dates.ts';

const ACCEPTED = 'image/*,video/*,.heic,.heif';

function stayAwakeUntilStored({ steps, session }: Workspace, onEnded?: () => void): void {
  const stored = new AbortController();
  stayAwake(stored.signal);
  stored.signal.onabort = steps.subscribe(() => {
    if (steps.get().steps.some(isPending)) return;
    stored.abort();
    onEnded?.();
  });
  session.closed.addEventListener('abort', () => stored.abort(), { signal: stored.signal });
}

/** Queues one step for all of them. `onEnded` is called once that has shown its outcome, and not after a lock. */
export async function addPhotos(workspace: Workspace, files: File[], onEnded?: () => void): Promise<void> {
  if (files.length === 0) return;
  // Neighbours in time then have their thumbnails in one image.
  const uploads = files
    .toSorted((a, b) => a.lastModified - b.lastModified)
    .map((file) => ({ path: file.name, file }));
  const request = { folder: '/', uploads, taken: [], onClash: 'keep-both' as const, asPhotos: true };
  async function start() {
    await workspace.steps.upload(`Upload ${formatCount(files.length, 'photo')}`, request);
    stayAwakeUntilStored(workspace, onEnded);
  }
  const isNew = (await workspace.api.taken('/', [PHOTOS_FOLDER])).length === 0;
  const bytes = files.reduce((sum, { size }) => sum + size, 0);
  await mindingRoom(workspace, bytes, () =>
    mindingLinks(workspace, isNew ? [{ to: `/${PHOTOS_FOLDER}` }] : [], start),
  );
}

export async function pickPhotos(workspace: Workspace): Promise<void> {
  await addPhotos(workspace, await pickFiles(false, ACCEPTED)).catch(workspace.report);
}
