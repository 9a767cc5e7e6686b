import { createHash } from 'node:crypto';
import { type Tally, walk } from '@ffs/client';
import { nodeFiles } from '@ffs/client/node';
import { FfsError, type Files, type Stat, type WritableFiles } from '@ffs/core';

interface Copied {
  path: string;
  stat: Stat;
  /** A file's SHA-256 in the source. */
  hash?: string;
}

async function hashOf(files: Files, path: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const piece of files.read(path)) hash.update(piece);
  return hash.digest('hex');
}

function timesOf({ mtime, atime, birthtime }: Stat) {
  return { mtime, atime, birthtime };
}

/** Copies the files, folders and times of one volume into another, and proves the copy afterwards. */
export class VolumeCopy {
  readonly #copied: Copied[] = [];

  constructor(
    private readonly source: Files,
    private readonly tally: Tally,
    private readonly overwrite: boolean,
  ) {}

  /** What is there already is compared and kept, so a second run goes on where the first stopped. */
  async copyInto(target: WritableFiles): Promise<void> {
    const { tally } = this;
    for await (const { path, stat } of walk(this.source, '/', (error) =>
      tally.fail(error.path ?? '/', error),
    )) {
      await tally.attempt(path, async () => {
        const existing = await target.stat(path);
        if (existing && existing.kind !== stat.kind) {
          throw new FfsError('EEXIST', `the native volume has a ${existing.kind} there. Move it away`);
        }
        if (stat.kind === 'file') return this.#copyFile(target, path, stat, existing);
        if (!existing) {
          await target.mkdir(path, { ...nodeFiles.ownAttributes(0o777), ...timesOf(stat) });
          tally.record('added', `${path}/`, 'directories');
        }
        this.#copied.push({ path, stat });
      });
    }
    // Adding a name sets its folder's time, so times come last.
    for (const { path, stat } of this.#copied) {
      if ((await target.stat(path))?.mtime !== stat.mtime) await target.setAttributes(path, timesOf(stat));
    }
  }

  async #copyFile(
    target: WritableFiles,
    path: string,
    stat: Stat,
    existing: Stat | undefined,
  ): Promise<void> {
    const { source, tally } = this;
    if (existing?.size === stat.size) {
      const hash = await hashOf(source, path);
      if (hash === (await hashOf(target, path))) {
        this.#copied.push({ path, stat, hash });
        return tally.recordUnchanged(stat.size);
      }
    }
    if (existing && !this.overwrite) {
      throw new FfsError(
        'EEXIST',
        'the native volume has a different file there. Add --overwrite to replace it',
      );
    }
    const hash = createHash('sha256');
    async function* content() {
      for await (const piece of source.read(path)) {
        hash.update(piece);
        tally.bytes += piece.length;
        yield piece;
      }
    }
    const attributes = { ...nodeFiles.ownAttributes(0o666), ...timesOf(stat) };
    await target.writeFile(path, content(), { ...attributes, sizeHint: stat.size, signal: tally.signal });
    this.#copied.push({ path, stat, hash: hash.digest('hex') });
    tally.record(existing ? 'replaced' : 'added', path);
  }

  /** Give it the target newly opened, so that it reads the store and no cache. Gives the files proven. */
  async verify(target: Files, onProgress: (done: number, total: number) => void): Promise<number> {
    let files = 0;
    for (const [index, { path, stat, hash }] of this.#copied.entries()) {
      onProgress(index, this.#copied.length);
      await this.tally.attempt(path, async () => {
        const copy = await target.stat(path);
        const isSame = copy?.kind === stat.kind && copy.mtime === stat.mtime;
        if (!isSame || (hash !== undefined && hash !== (await hashOf(target, path)))) {
          throw new FfsError('damaged', 'the copy differs from the original. Import again with --overwrite');
        }
        if (hash !== undefined) files++;
      });
    }
    return files;
  }
}
