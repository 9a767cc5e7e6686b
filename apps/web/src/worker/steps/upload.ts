import { FfsError, hasCode, joinPath, throwIfCancelled } from '@ffs/core';
import { formatCount, nearestDate } from '../../format.ts';
import { nameOf } from '../../paths.ts';
import type { OnClash, UploadRequest } from '../../steps/types.ts';
import { CameraRoll, type Copy } from '../camera-roll.ts';
import { readPicture } from '../thumbnail.ts';
import type { Upload } from '../types.ts';
import type { Changes } from './changes.ts';
import type { Folder } from './places.ts';
import { stampsOf } from './shown.ts';
import type { Turns } from './turns.ts';

const READ_BYTES = 4 << 20;
/** Enough to fill the line. Any other step, and a cancellation, is stored only after this much. */
const MOST_BYTES_AHEAD = 80 << 20;
const PAUSE_MS = 20;
const REFUSALS_SHOWN = 5;
const REFUSALS = [
  'EBUSY',
  'EEXIST',
  'EISDIR',
  'ENOENT',
  'ENOTDIR',
  'ENAMETOOLONG',
  'EILSEQ',
  'EFBIG',
] as const;

const pause = () => new Promise((resolve) => setTimeout(resolve, PAUSE_MS));

/** The place for a file changed while the file was being read. */
class Displaced extends Error {}

export interface UploadSetting {
  changes: Changes;
  /** Held for each change of a name, so that other steps come between files and never within one. */
  turns: Turns;
  signal: AbortSignal;
  /** Resolves when it is worth trying again after this failure of the store. */
  outwait(error: Error): Promise<void>;
  /** Resolves once the store has every change made so far. */
  store(): Promise<void>;
}

/** For each upload, the number of the first that came of the same dropped file or folder. Two may share a name. */
function originsOf(uploads: Upload[]): number[] {
  const latest = new Map<string, number>();
  return uploads.map(({ path }, index) => {
    const [first] = path.split('/');
    if (first === path || !latest.has(first)) latest.set(first, index);
    return latest.get(first) ?? index;
  });
}

/** Puts dropped files and folders in the open volume. It goes on past files that are refused. */
export class Uploader {
  readonly total: number;
  bytesRead = 0;
  readonly #request: UploadRequest;
  readonly #setting: UploadSetting;
  /** By the number of the dropped folder and the path within it. */
  readonly #folders = new Map<string, Folder>();
  readonly #shown: Set<string> | undefined;
  readonly #gone = new Set<Folder>();
  readonly #refusals: string[] = [];
  #added = 0;
  #skipped = 0;

  constructor(request: UploadRequest, setting: UploadSetting) {
    this.#request = request;
    this.#setting = setting;
    this.#shown = request.shown && new Set(request.shown);
    this.total = request.uploads.reduce((sum, { file }) => sum + (file?.size ?? 0), 0);
  }

  get remark(): string | undefined {
    if (this.#skipped === 0) return undefined;
    const skipped = `${formatCount(this.#skipped, 'file')} that ${this.#skipped === 1 ? 'was' : 'were'} there already.`;
    return this.#added > 0
      ? `Uploaded ${formatCount(this.#added, 'file')}, and skipped ${skipped}`
      : `Skipped ${skipped}`;
  }

  get error(): string | undefined {
    if (this.#refusals.length === 0) return undefined;
    const listed = [...new Set(this.#refusals)].slice(0, REFUSALS_SHOWN).join('; ');
    return `${formatCount(this.#refusals.length, 'file')} left out: ${listed}.`;
  }

  async run(destination: Folder): Promise<void> {
    const { uploads, taken, onClash, asPhotos } = this.#request;
    if (asPhotos) return this.#addPhotos(destination);
    const origins = originsOf(uploads);
    // The choice holds for the first of a name, so that nothing dropped with it is replaced or skipped.
    const undecided = new Set(taken);
    const chosen = new Set(origins.filter((origin) => undecided.delete(uploads[origin].path.split('/')[0])));
    for (const [index, { path, file }] of uploads.entries()) {
      const origin = origins[index];
      const choice = chosen.has(origin) ? onClash : 'keep-both';
      const names = path.split('/');
      await this.#persist(file, async () => {
        let folder = destination;
        for (let depth = 1; depth <= names.length - (file ? 1 : 0); depth++) {
          const key = [origin, ...names.slice(0, depth)].join('/');
          const beside = depth === 1 && choice === 'keep-both';
          folder = this.#folders.get(key) ?? (await this.#enter(folder, names[depth - 1], beside));
          this.#folders.set(key, folder);
        }
        if (file) await this.#write(folder, nameOf(path), file, choice);
      });
    }
  }

  /** People clear their camera roll afterwards, so a photo counts as skipped only once the store has its copy. */
  async #addPhotos(top: Folder): Promise<void> {
    const { changes, signal, store } = this.#setting;
    const earlier = store();
    let roll = new CameraRoll(changes.volume);
    const copies: [File, Copy][] = [];
    for (const { file } of this.#request.uploads) {
      if (!file) continue;
      await this.#persist(file, async () => {
        const copy = await this.#addPhoto(top, roll, file);
        if (copy) copies.push([file, copy]);
      });
    }
    if (copies.length === 0) return;
    // An earlier batch may yet be cancelled, and a copy or its images may have been deleted from elsewhere.
    throwIfCancelled(signal);
    const cancelled = new Promise((resolve) => signal.addEventListener('abort', resolve));
    await Promise.race([earlier, cancelled]);
    await this.#persist(undefined, async () => void (await changes.volume.refresh({ listAll: true })));
    roll = new CameraRoll(changes.volume);
    this.#folders.clear();
    for (const [file, copy] of copies) {
      this.bytesRead -= file.size;
      await this.#persist(file, async () => {
        if ((await roll.stillHas(copy)) || (await this.#addPhoto(top, roll, file))) this.#skipped++;
      });
    }
    // No commit follows a batch that adds nothing, and a copy may have come since, as from a closed tab's journal.
    if (changes.isEmpty) await Promise.race([store(), cancelled]);
  }

  /** Writes nothing if the volume has a copy, which it gives. */
  async #addPhoto(top: Folder, roll: CameraRoll, file: File): Promise<Copy | undefined> {
    const { folders, copy, added } = await roll.place(file);
    if (copy) return copy;
    let folder = top;
    for (const [depth, name] of folders.entries()) {
      const key = folders.slice(0, depth + 1).join('/');
      folder = this.#folders.get(key) ?? (await this.#enter(folder, name, false));
      this.#folders.set(key, folder);
    }
    await this.#write(folder, file.name, file, 'keep-both', added);
    return undefined;
  }

  /** Blocks that an earlier try has stored are not sent again. */
  async #persist(file: File | undefined, work: () => Promise<void>): Promise<void> {
    const start = this.bytesRead;
    for (;;) {
      throwIfCancelled(this.#setting.signal);
      this.bytesRead = start;
      try {
        await work();
        break;
      } catch (error) {
        if ((error as FfsError).reason === 'collected-meanwhile') continue;
        if (hasCode(error, ...REFUSALS)) {
          this.#refusals.push(error.message);
          break;
        }
        if (hasCode(error, 'unreachable', 'restricted', 'full')) await this.#setting.outwait(error);
        // Another upload that is withdrawn breaks this one off.
        else if (hasCode(error, 'cancelled')) await pause();
        else if (!(error instanceof Displaced)) throw error;
      }
    }
    this.bytesRead = start + (file?.size ?? 0);
  }

  async #pathIn(folder: Folder, name: string): Promise<string> {
    const found = this.#gone.has(folder) ? undefined : await this.#setting.changes.places.find(folder);
    if (found) return joinPath(found, name);
    this.#gone.add(folder);
    throw new FfsError('ENOENT', `the folder “${nameOf(folder.path)}” has been deleted`);
  }

  #enter(parent: Folder, name: string, beside: boolean): Promise<Folder> {
    const { changes, turns } = this.#setting;
    return turns.run(async () => {
      const wanted = await this.#pathIn(parent, name);
      const path = beside ? await changes.places.free(wanted) : wanted;
      if ((await changes.volume.stat(path))?.kind !== 'directory') await changes.mkdir(path);
      return changes.places.folder(path);
    });
  }

  /** Whether something has come to `path` since the user chose to replace what was there. */
  async #isUnseen(path: string): Promise<boolean> {
    const shown = this.#shown;
    return (
      !!shown && (await stampsOf(this.#setting.changes.volume, [path])).some((stamp) => !shown.has(stamp))
    );
  }

  async #write(
    folder: Folder,
    name: string,
    file: File,
    choice: OnClash,
    onAdded?: (path: string) => void,
  ): Promise<void> {
    const { changes, turns, signal } = this.#setting;
    const { volume, places } = changes;
    const place = async () => {
      const path = await this.#pathIn(folder, name);
      if (choice === 'skip' && (await volume.stat(path))) return undefined;
      return choice === 'keep-both' || (await this.#isUnseen(path)) ? places.free(path) : path;
    };
    const path = await turns.run(place);
    if (path === undefined) return void this.#skipped++;
    const pieces = this.#piecesOf(file, path);
    let endTurn: (() => void) | undefined;
    let lost: (() => void) | undefined;
    // The volume gives a file its name once the content has ended, so that is when the place must be right.
    async function* content() {
      yield* pieces;
      endTurn = await turns.take();
      throwIfCancelled(signal);
      if (path !== (await place()) || path === undefined) throw new Displaced();
      if (await volume.stat(path)) lost = await changes.willLose(path);
    }
    try {
      const picture = await readPicture(file);
      await volume.writeFile(path, content(), {
        mtime: nearestDate(file.lastModified),
        sizeHint: file.size,
        ...picture,
        // People upload a file again because its stored copy is damaged.
        verify: true,
        signal,
      });
      lost?.();
      await changes.added(path);
      this.#added++;
      onAdded?.(path);
    } catch (error) {
      throw hasCode(error, 'ENOENT') && path !== (await place()) ? new Displaced() : error;
    } finally {
      endTurn?.();
    }
  }

  async *#piecesOf(file: File, path: string): AsyncIterable<Uint8Array> {
    const { changes, signal } = this.#setting;
    // While the store is away, the browser's storage takes as much as it can.
    const isAhead = ({ pendingBytes, failure } = changes.volume.activity()) =>
      pendingBytes > MOST_BYTES_AHEAD && !failure && changes.volume.format === 'native';
    for (let at = 0; at === 0 || at < file.size; at += READ_BYTES) {
      while (isAhead() && !signal.aborted) await pause();
      // A file that seems empty may have been filled or removed since. No slice of it would tell.
      const piece = await (file.size === 0 ? file : file.slice(at, at + READ_BYTES))
        .arrayBuffer()
        .catch((cause) => {
          throw new FfsError('EBUSY', `${path}: the file cannot be read, or changed meanwhile`, {
            path,
            cause,
          });
        });
      yield new Uint8Array(piece);
      this.bytesRead += piece.byteLength;
    }
  }
}
