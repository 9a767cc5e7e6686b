import { randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import { isDeepStrictEqual } from 'node:util';
import { nodeFiles } from '@ffs/client/node';
import { joinPath, type Stat } from '@ffs/core';
import type { Request, Response } from 'express';
import { lookup } from 'mime-types';
import { keepUnseenEdit, requireSaved, saveMade, versionsIn } from './changes.ts';
import { catchUpAfterUpload } from './classic.ts';
import { type Disk, isServed, isShown } from './disk.ts';
import { etagOf, ORIGIN } from './etag.ts';
import {
  type Adapter,
  BadRequestError,
  ForbiddenError,
  type Lock,
  LockedError,
  MethodNotSupportedError,
  PreconditionFailedError,
  type Resource,
  ServiceUnavailableError,
} from './library.ts';
import type { Pages } from './pages.ts';
import { urlPathOf } from './paths.ts';
import { VolumeProperties } from './properties.ts';

const CONDITIONS = ['If-Match', 'If-None-Match', 'If-Unmodified-Since'];

/** What an upload keeps of the file that it replaces. */
const inheritedFrom = ({ mode, uid, gid, birthtime }: Partial<Stat>) => ({ mode, uid, gid, birthtime });

interface Exchange extends Adapter {
  disk: Disk;
  request: Request;
  response: Response;
  baseUrl: URL;
  pages: Pages<VolumeResource>;
  statOf(path: string): Promise<Stat | undefined>;
}

/** A file or folder, or a place for one. Every change is durable before it resolves. */
export class VolumeResource implements Resource {
  readonly baseUrl: URL;
  readonly disk: Disk;

  constructor(
    readonly adapter: Exchange,
    /** As the client knows them. */
    readonly names: string[],
    /** In the volume. */
    readonly path: string,
    readonly stat: Stat | undefined,
    private readonly isNewFolder = false,
  ) {
    this.baseUrl = adapter.baseUrl;
    this.disk = adapter.disk;
  }

  async isCollection() {
    return this.stat ? this.stat.kind === 'directory' : this.isNewFolder;
  }
  async getCanonicalName() {
    return this.names.at(-1) ?? '';
  }
  async getCanonicalPath() {
    return this.path;
  }
  async getCanonicalUrl() {
    return new URL(urlPathOf(this.names, await this.isCollection()), this.baseUrl);
  }
  async getLength() {
    return this.stat?.kind === 'file' ? this.stat.size : 0;
  }
  async getEtag() {
    return this.stat ? etagOf(this.stat) : '';
  }
  async getMediaType() {
    return (await this.isCollection()) ? null : lookup(this.path) || 'application/octet-stream';
  }
  async getProperties(): Promise<VolumeProperties> {
    return new VolumeProperties(this, this.disk, this.path, this.stat as Stat);
  }
  async getLocks() {
    return this.disk.locks.on(this.path);
  }
  getLocksByUser() {
    return this.getLocks();
  }
  async createLockForUser() {
    const isFolder = this.stat?.kind === 'directory';
    const isDeep = isFolder && this.adapter.request.get('Depth') !== '0';
    const etags = isDeep ? await versionsIn(this.disk.volume, this.path) : [await this.getEtag()];
    return this.disk.locks.draft(this.path, this, etags, isFolder && !isDeep);
  }

  async getInternalMembers(): Promise<VolumeResource[]> {
    if (this.adapter.request.method === 'PROPFIND') {
      const page = await this.adapter.pages.next(this.#members());
      for (const { stat } of page) await requireSaved(this.disk, stat as Stat);
      for (const { stat } of page) this.disk.locks.unlistedCopies.delete((stat as Stat).id);
      return page;
    }
    // A new lock looks for others below it, which must not take a walk of the whole tree.
    const locked: VolumeResource[] = [];
    for await (const member of this.#members())
      if (this.disk.locks.within(member.path).length > 0) locked.push(member);
    return locked;
  }

  async *#members(): AsyncIterable<VolumeResource> {
    for await (const entry of this.disk.files.list(this.path)) {
      const path = joinPath(this.path, entry.name);
      if (isShown(entry)) yield new VolumeResource(this.adapter, [...this.names, entry.name], path, entry);
    }
  }

  async getStream(range?: { start: number; end: number }): Promise<Readable> {
    const { start, end } = range ?? { start: 0, end: (await this.getLength()) - 1 };
    const pieces = this.disk.files.read(this.path, { start, end: end + 1 })[Symbol.asyncIterator]();
    // The first piece settles which contents are read, and fails while a status can still be sent.
    const first = await pieces.next();
    const now = await this.adapter.statOf(this.path);
    if (!now || etagOf(now) !== (await this.getEtag())) {
      await pieces.return?.();
      throw new ServiceUnavailableError('The file has just changed. Ask again.');
    }
    // Finder needs it for a range too.
    this.adapter.response.set('Content-Length', String(end + 1 - start));
    const stream = Readable.from({ [Symbol.asyncIterator]: () => pieces }, { objectMode: false });
    if (!first.done) stream.unshift(first.value);
    this.adapter.response.on('close', () => stream.destroy());
    return stream;
  }

  setStream(body: Readable): Promise<void> {
    return this.disk.locks.watchDuring(this.path, () => this.#upload(body));
  }

  async #upload(body: Readable): Promise<void> {
    const { request, response } = this.adapter;
    const { path, stat, disk, adapter } = this;
    this.requireServed();
    if (stat?.kind === 'directory') throw new MethodNotSupportedError('A folder has that name.');
    // Finder sends chunks, and tells the length in a header of its own.
    const length = request.get('Content-Length') ?? request.get('X-Expected-Entity-Length');
    const sizeHint = length === undefined ? undefined : Number(length);
    // This is how rclone and Nextcloud's clients keep a file's time.
    const seconds = request.get('X-OC-Mtime');
    const cut = new AbortController();
    response.on('close', () => cut.abort());
    const isConditional = CONDITIONS.some((name) => request.get(name)) || request.get('If')?.includes('["');
    const etag = await this.getEtag();
    let release: (() => void) | undefined;
    let locks: Lock[] = [];
    let replaced: Stat | undefined;
    let attributes: Iterable<[string, Uint8Array]> = [];

    async function* whole(): AsyncIterable<Uint8Array> {
      let size = 0;
      // The connection must outlive a refusal, to carry it.
      for await (const piece of body.iterator({ destroyOnReturn: false })) {
        size += piece.length;
        yield piece;
      }
      if (size !== (sizeHint ?? size))
        throw new BadRequestError(`${size} of ${sizeHint} bytes arrived. Nothing was changed.`);
      await catchUpAfterUpload(disk, path);
      // Its properties may have changed during a long upload.
      replaced = await adapter.statOf(path);
      if (replaced?.hasExtendedAttributes) attributes = await disk.volume.extendedAttributes(path);
      // Locks and conditions were checked before the first byte.
      locks = disk.locks.over(path);
      if (locks.length > 0 && !locks.some(({ token }) => request.get('If')?.includes(token)))
        throw new LockedError('Another program has locked it during the upload.');
      if (!isConditional) return;
      release = disk.locks.reserve(path);
      const now = await disk.volume.stat(path);
      if (!release || (now ? etagOf(now) : '') !== etag)
        throw new PreconditionFailedError('The file has changed during the upload.');
    }

    const inherited = inheritedFrom(stat ?? nodeFiles.ownAttributes(0o666));
    const origin = ORIGIN + randomUUID();
    await keepUnseenEdit(disk, path);
    await disk.volume
      .writeFile(path, whole(), {
        ...inherited,
        ...{ sizeHint, signal: cut.signal, origin },
        mtime: seconds ? Number(seconds) * 1000 : undefined,
      })
      .finally(() => release?.());
    for (const [name, value] of attributes) await disk.volume.setExtendedAttribute(path, name, value);
    if (replaced?.kind === 'file' && !isDeepStrictEqual(inheritedFrom(replaced), inherited))
      await disk.volume.setAttributes(path, inheritedFrom(replaced));
    let ownEtag: string | undefined;
    await saveMade(disk, path, (written) => {
      // Another device's version may have kept the name.
      if (written.origin !== origin && disk.volume.format !== 'classic') return;
      ownEtag = etagOf(written);
      disk.locks.seeAll(locks, [ownEtag]);
    });
    if (ownEtag) response.set('ETag', `"${ownEtag}"`);
    if (seconds) response.set('X-OC-Mtime', 'accepted');
    disk.onWritten(path);
  }

  async create(): Promise<void> {
    const { volume } = this.disk;
    // A client that tries again takes "it exists" for success.
    if (this.stat) await requireSaved(this.disk, this.stat);
    if (this.isNewFolder) await volume.mkdir(this.path, nodeFiles.ownAttributes(0o777));
    else await (await volume.create(this.path, nodeFiles.ownAttributes(0o666))).close();
    await saveMade(this.disk, this.path, (made) => this.disk.locks.see(this.path, made));
  }

  /** What a client cannot see, it must not replace. */
  requireServed(): void {
    if (this.stat && !isServed(this.stat))
      throw new ForbiddenError(
        'A link, pipe or device has that name, which WebDAV cannot show. Choose another.',
      );
  }

  // Nephele would call these name by name. The hooks of `whole-trees.ts` answer first.
  delete = unused;
  copy = unused;
  move = unused;
}

function unused(): never {
  throw new Error('A tree is changed as a whole.');
}
