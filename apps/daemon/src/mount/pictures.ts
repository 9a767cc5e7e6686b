import { addFacts, hasPictureName, missingFacts, type PictureReader, storedPicture } from '@ffs/client';
import { hasCode, type Volume } from '@ffs/core';
import type { Inode } from './inode.ts';
import type { View } from './view.ts';

/** A program often closes a file, and then sets its times or renames it. */
const SETTLE_MS = 500;

/** Gives pictures and videos their dates and thumbnails, a moment after a program has written or named them. */
export class Pictures {
  /** With the path that each had, since the kernel may forget an inode and so its name. */
  readonly #waiting = new Map<Inode, string>();
  #timer: NodeJS.Timeout | undefined;
  #work = Promise.resolve();

  constructor(
    /** A rekey replaces it. */
    private readonly volume: () => Volume,
    private readonly view: View,
    private readonly readPicture: PictureReader,
    private readonly onError: (error: unknown) => void,
  ) {}

  note(inode: Inode): void {
    const path = inode.kind === 'file' && hasPictureName(inode.names[0]?.name ?? '') && inode.path();
    if (!path) return;
    this.#waiting.set(inode, path);
    this.#timer ??= setTimeout(() => void this.#start(), SETTLE_MS);
  }

  /** Resolves once all that has been noted is done. */
  async finish(): Promise<void> {
    do await this.#start();
    while (this.#waiting.size > 0);
  }

  #start(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const due = [...this.#waiting];
    this.#waiting.clear();
    this.#work = this.#work.then(async () => {
      for (const [inode, path] of due) await this.#describe(inode, inode.path() ?? path).catch(this.onError);
    });
    return this.#work;
  }

  async #describe(inode: Inode, pathInMount: string): Promise<void> {
    const volume = this.volume();
    try {
      const { path } = await this.view.forWriting(pathInMount);
      const stat = await volume.stat(path);
      if (stat?.id !== inode.id || !Object.values(missingFacts(volume, stat)).includes(true)) return;
      const facts = await this.readPicture(storedPicture(volume, path, stat.size));
      await addFacts(volume, path, stat, facts);
      // Its attributes or its folder's name may have changed meanwhile.
      const now = await volume.stat(path);
      if (now?.id === inode.id) inode.ctime = now.ctime;
      const isLeftOut = facts.thumbnail
        ? !now?.hasThumbnail
        : facts.media && now && missingFacts(volume, now).media;
      if (isLeftOut) this.note(inode);
    } catch (error) {
      if (!hasCode(error, 'ENOENT', 'ENOTDIR', 'EISDIR')) throw error;
      if (inode.path() !== pathInMount) this.note(inode);
    }
  }
}
