import type { Attributes, FileHandle, Stat } from '../api/files.ts';
import { refusal } from '../errors.ts';
import { MAX_TIME } from './records.ts';
import type { Session } from './session.ts';
import { type Node, statOf } from './tree.ts';

const MAX_FILE_BYTES = 2 ** 32 - 1;

function checkOffset(value: number, path: string): void {
  if (!Number.isSafeInteger(value) || value < 0)
    throw refusal('EINVAL', path, `${value} is no offset or length`);
}

export function checkSize(size: number, path: string): void {
  checkOffset(size, path);
  if (size > MAX_FILE_BYTES) {
    throw refusal(
      'EFBIG',
      path,
      'a file in a classic volume must be smaller than 4 GiB; use a native volume',
    );
  }
}

/** Sets the times, in whole milliseconds, and says whether any changed. The format has no modes or owners. */
export function setTimes(node: Node, attributes: Partial<Attributes>, path: string): boolean {
  const { birthtime = node.created, atime = node.accessed, mtime = node.modified } = attributes;
  const [created, accessed, modified] = [birthtime, atime, mtime].map((time) => {
    if (!(Math.abs(time) <= MAX_TIME)) throw refusal('EINVAL', path, `${time} is not a time`);
    return Math.floor(time);
  });
  if (created === node.created && accessed === node.accessed && modified === node.modified) return false;
  Object.assign(node, { created, accessed, modified });
  return true;
}

export class ClassicHandle implements FileHandle {
  readonly #session: Session;
  readonly #node: Node;
  /** The path at the time of opening, for errors. */
  readonly #path: string;
  #isOpen = true;

  constructor(session: Session, node: Node, path: string) {
    this.#session = session;
    this.#node = node;
    this.#path = path;
    session.retain(node);
  }

  stat(): Stat {
    return { ...statOf(this.#node), links: this.#session.tree.has(this.#node) ? 1 : 0 };
  }

  async read(offset: number, length: number): Promise<Uint8Array> {
    checkOffset(offset, this.#path);
    checkOffset(length, this.#path);
    return this.#session.reading(() => this.#node.content.read(offset, length, this.#path));
  }

  async write(offset: number, data: Uint8Array): Promise<void> {
    checkOffset(offset, this.#path);
    checkSize(offset + data.length, this.#path);
    if (data.length > 0) await this.#edit(() => this.#node.content.write(offset, data, this.#path));
  }

  async truncate(size: number): Promise<void> {
    checkSize(size, this.#path);
    await this.#edit(() => this.#node.content.resize(size, this.#path));
  }

  #edit(change: () => Promise<void>): Promise<void> {
    return this.#session.changing(this.#path, async () => {
      await this.#session.edit(this.#node, change);
      this.#node.modified = this.#session.album.site.platform.now();
    });
  }

  setAttributes(attributes: Partial<Attributes>): Promise<void> {
    return this.#session.changing(this.#path, async () => {
      if (setTimes(this.#node, attributes, this.#path)) this.#session.changed(this.#node);
    });
  }

  async close(): Promise<void> {
    if (this.#isOpen) this.#session.release(this.#node);
    this.#isOpen = false;
  }
}
