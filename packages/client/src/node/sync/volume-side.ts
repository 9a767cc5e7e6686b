import type { Content, SparseContent } from '@ffs/core';
import type { Move } from '../../sync/moves.ts';
import { conflictPath, pathForGit } from '../../sync/names.ts';
import type { Step } from '../../sync/plan.ts';
import {
  type Agreed,
  agreeOn,
  isFolder,
  type Seen,
  sameVersion,
  setAgreed,
  versionOf,
} from '../../sync/trees.ts';
import { attributesOf } from '../../transfer/compare.ts';
import { changesAfterWrite } from '../../transfer/extended-attributes.ts';
import { withLocalFile } from '../../transfer/local-files.ts';
import { SideBySide } from '../../transfer/side-by-side.ts';
import { nodeFiles } from '../files/node-files.ts';
import { changeOf } from './changes.ts';
import { hasName } from './local-names.ts';
import { overtaken, type Run } from './run.ts';

/** A larger file keeps the threads busy by itself. */
const SMALL_BYTES = 256 * 1024;
/** The volume holds uncommitted entries in memory, where the three trees are too. */
const FILES_PER_CHECKPOINT = 10_000;

/** Makes a plan's changes to the volume. What it notes as agreed holds only once they are committed. */
export class VolumeSide {
  constructor(
    private readonly run: Run,
    private readonly agreed: Agreed,
  ) {}

  async makeTop(): Promise<void> {
    await this.run.volume.mkdir(this.run.tops.volume, { ...nodeFiles.ownAttributes(0o777), parents: true });
  }

  async move({ from, to, newFolders }: Move): Promise<void> {
    const { run } = this;
    for (const { path, mode } of newFolders)
      await run.volume.mkdir(run.at('volume', path), { ...nodeFiles.ownAttributes(0), mode });
    await this.#rename(from, to);
  }

  async renameForGit(from: string): Promise<void> {
    const { run } = this;
    const to = pathForGit(from);
    if (!to) return run.volume.remove(run.at('volume', from));
    await this.#rename(from, to);
    run.tell({ side: 'volume', change: 'conflict', path: to, from });
  }

  /** Contents come last: once they are being written, a checkpoint may merge other devices' changes at any moment. */
  async apply(steps: Step[], checkpoint: () => Promise<void>): Promise<void> {
    const isUpload = ({ action, local }: Step) => action === 'copy' && local?.kind === 'file';
    for (const step of steps)
      if (!isUpload(step)) await this.run.attempt(step.path, () => this.#change(step));
    const uploads = new SideBySide();
    try {
      for (const [index, step] of steps.filter(isUpload).entries()) {
        if (index > 0 && index % FILES_PER_CHECKPOINT === 0) await uploads.finish().then(checkpoint);
        const local = step.local as Seen;
        const upload = () => this.run.attempt(step.path, () => this.#upload(step, local));
        await (local.size > SMALL_BYTES ? upload() : uploads.start(local.size, upload));
      }
    } finally {
      await uploads.finish();
    }
  }

  async #rename(from: string, to: string): Promise<void> {
    const { run } = this;
    await this.#require(to, undefined);
    await run.volume.rename(run.at('volume', from), run.at('volume', to));
  }

  async #require(path: string, expected: Seen | undefined) {
    const stat = await this.run.volume.stat(this.run.at('volume', path));
    if (!(isFolder(expected) ? isFolder(stat) : sameVersion(stat, expected))) throw overtaken();
    return stat;
  }

  async #change(step: Step): Promise<void> {
    const { run, agreed } = this;
    const { volume } = run;
    const { action, path, local } = step;
    const [source, target] = [run.at('local', path), run.at('volume', path)];
    const stored = await this.#require(path, step.volume);
    if (action === 'set-aside' && stored) {
      const to = conflictPath(path, stored, stored.device);
      await this.#rename(path, to);
      setAgreed(agreed, path, undefined);
      run.wantsAnotherPass = true;
      return run.tell({ side: 'volume', change: 'conflict', path: to, from: path });
    }
    if (action === 'remove') {
      // An editor's save takes the name away for a moment.
      if (!local && hasName(run.tops.local, path)) throw overtaken();
      await volume.remove(target);
      setAgreed(agreed, path, undefined);
      return run.tell(changeOf(step));
    }
    if (!local) return;
    if (action === 'update') {
      const { mode, mtime } = local;
      const before = step.agreed?.local;
      const changed = { ...(mode !== before?.mode && { mode }), ...(mtime !== before?.mtime && { mtime }) };
      if (Object.keys(changed).length > 0) await volume.setAttributes(target, changed);
    } else if (local.kind === 'symlink') {
      const leadsTo = await nodeFiles.readLink(source);
      if (stored) await volume.remove(target);
      await volume.symlink(target, leadsTo, {
        ...nodeFiles.ownAttributes(0),
        mode: undefined,
        mtime: local.mtime,
      });
    } else await volume.mkdir(target, { ...nodeFiles.ownAttributes(0), mode: local.mode });
    const now = await volume.stat(target);
    if (now) agreeOn(agreed, path, { local, volume: versionOf(now) });
    if (!sameVersion(now, stored)) run.tell(changeOf(step));
  }

  async #upload(step: Step, local: Seen): Promise<void> {
    const { run } = this;
    const { volume, tally, options } = run;
    const target = run.at('volume', step.path);
    await withLocalFile(nodeFiles, run.at('local', step.path), async (file) => {
      const { stat, isSparse } = file;
      const count = (bytes: number) => {
        tally.bytes += bytes;
      };
      const requireUnchanged = () => this.#require(step.path, step.volume);
      // From the moment that it reads, the volume keeps what another device stores at this path.
      async function* content() {
        await requireUnchanged();
        const pieces: SparseContent = isSparse ? file.sparseContent(count) : file.content(count);
        yield* pieces instanceof Uint8Array ? [pieces] : pieces;
      }
      const source = { name: target, size: stat.size, read: file.read.bind(file) };
      const picture = await options.readPicture?.(source).catch(() => undefined);
      const origin = `${local.id}:${local.ctime}`;
      const replaced = step.volume && (await volume.stat(target));
      const kept = await changesAfterWrite(volume, target, replaced);
      const writing = { ...attributesOf(stat, replaced), ...picture, origin, signal: tally.signal };
      if (isSparse) await volume.writeSparseFile?.(target, content(), writing);
      else await volume.writeFile(target, content() as Content, { ...writing, sizeHint: stat.size });
      for (const [name, value] of kept) await volume.setExtendedAttribute(target, name, value);
      const stored = await volume.stat(target);
      if (stored?.origin !== origin) throw overtaken();
      // If the file has changed since it was scanned, it differs from what is noted here, and is stored again.
      agreeOn(this.agreed, step.path, { local, volume: versionOf(stored) });
      run.tell(changeOf(step));
      if (stat.ctime !== local.ctime || (await file.hasChanged())) throw overtaken();
    });
  }
}
