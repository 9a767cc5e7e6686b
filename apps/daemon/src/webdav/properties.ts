import { type Attributes, hasCode, type Stat } from '@ffs/core';
import { keepUnseenEdit, makeDurable } from './changes.ts';
import type { Disk } from './disk.ts';
import {
  BadRequestError,
  type Properties,
  PropertyIsProtectedError,
  PropertyNotFoundError,
  type Resource,
} from './library.ts';

type Value = string | object;
type Instruction = ['set' | 'remove', string, Value | undefined];

/** The extended attribute that holds what clients have set, as JSON. */
const ATTRIBUTE = 'user.ffs.webdav';
const WINDOWS = 'urn:schemas-microsoft-com:%%';
/** Windows sets these after it has copied a file. */
const TIMES = new Map<string, 'mtime' | 'atime' | 'birthtime'>([
  [`${WINDOWS}Win32LastModifiedTime`, 'mtime'],
  [`${WINDOWS}Win32LastAccessTime`, 'atime'],
  [`${WINDOWS}Win32CreationTime`, 'birthtime'],
]);
const [FREE, USED] = ['quota-available-bytes', 'quota-used-bytes'];
const PROTECTED =
  /^(creationdate|get(contentlength|contenttype|etag|lastmodified)|lockdiscovery|resourcetype|supportedlock|quota-.*)$/;
const LOCKS = ['exclusive', 'shared'].map((scope) => ({
  lockscope: { [scope]: {} },
  locktype: { write: {} },
}));

const textOf = (value: Value | undefined) => String((value as { _?: string })?._ ?? value);

/** Windows sets this on all that it writes. It is worth keeping only for what is read-only, hidden or the system's. */
const isOrdinary = (name: string, value: Value | undefined) =>
  name === `${WINDOWS}Win32FileAttributes` && (Number.parseInt(textOf(value), 16) & 0b111) === 0;

/** HTTP has dates only for the years 0 to 9999. */
const dateOf = (time: number) => new Date(Math.min(Math.max(time, -62167219200000), 253402300799000));

/** Nephele takes the attributes and the text of a `prop` element for properties. */
const isProperty = (name: string) => name !== '$' && name !== '_';

/** Of each disk, the last change of dead properties. They share an attribute, so changes take turns. */
const lastChanges = new WeakMap<Disk, Promise<unknown>>();

/** A property is *live* if it shows a fact of the file, and *dead* if it is only kept for a client. */
export class VolumeProperties implements Properties {
  #live: Promise<Map<string, Value>> | undefined;
  #dead: Promise<Map<string, Value>> | undefined;

  constructor(
    readonly resource: Resource,
    private readonly disk: Disk,
    private readonly path: string,
    private readonly stat: Stat,
  ) {}

  /** This one is for the headers of a download, which no stored value may break. */
  async get(name: string): Promise<Value> {
    const value = await this.getByUser(name);
    if (typeof value === 'string' && /^[ -~]*$/.test(value)) return value;
    throw new PropertyNotFoundError();
  }

  async getByUser(name: string): Promise<Value> {
    if (this.stat.kind === 'directory' && (name === FREE || name === USED)) {
      const { totalBytes, freeBytes } = await this.disk.space();
      return String(name === FREE ? freeBytes : totalBytes - freeBytes);
    }
    const time = TIMES.get(name);
    if (time) return dateOf(this.stat[time]).toUTCString();
    const value = (await this.#liveOnes()).get(name) ?? (await this.#deadOnes()).get(name);
    if (value === undefined) throw new PropertyNotFoundError();
    return value;
  }

  async getAll() {
    return Object.fromEntries([...(await this.#deadOnes()), ...(await this.#liveOnes())]);
  }

  /** All or none. */
  async runInstructions(instructions: Instruction[]): Promise<[string, Error][] | undefined> {
    const { volume } = this.disk;
    const changes = new Map<string, Value | undefined>();
    const times: Partial<Attributes> = {};
    const refusals: [string, Error][] = [];
    for (const [action, name, value] of instructions) {
      const time = TIMES.get(name);
      if (PROTECTED.test(name)) refusals.push([name, new PropertyIsProtectedError()]);
      else if (action === 'remove' || isOrdinary(name, value)) changes.set(name, undefined);
      else if (!time) changes.set(name, value ?? '');
      else {
        times[time] = Date.parse(textOf(value));
        if (Number.isNaN(times[time])) refusals.push([name, new BadRequestError('That is no date.')]);
      }
    }
    if (refusals.length > 0) return refusals;
    await keepUnseenEdit(this.disk, this.path);
    const change = Promise.allSettled([lastChanges.get(this.disk)]).then(() => this.#changeDead(changes));
    lastChanges.set(this.disk, change);
    await change;
    if (Object.keys(times).length > 0) await volume.setAttributes(this.path, times);
    this.disk.locks.see(this.path, await volume.stat(this.path));
    await makeDurable(this.disk);
    return undefined;
  }

  async set(name: string, value: Value | undefined) {
    await this.runInstructions([['set', name, value]]);
  }
  async remove(name: string) {
    await this.runInstructions([['remove', name, undefined]]);
  }
  async list() {
    return Object.keys(await this.getAll());
  }
  async listLive() {
    return [...(await this.#liveOnes()).keys()];
  }
  async listDead() {
    return [...(await this.#deadOnes()).keys()];
  }

  // There is one user.
  getAllByUser = this.getAll;
  runInstructionsByUser = this.runInstructions;
  setByUser = this.set;
  removeByUser = this.remove;
  listByUser = this.list;
  listLiveByUser = this.listLive;
  listDeadByUser = this.listDead;

  #liveOnes(): Promise<Map<string, Value>> {
    this.#live ??= this.#readLive();
    return this.#live;
  }

  #deadOnes(): Promise<Map<string, Value>> {
    this.#dead ??= this.#readDead(this.stat.hasExtendedAttributes);
    return this.#dead;
  }

  async #readLive(): Promise<Map<string, Value>> {
    const { stat, resource } = this;
    const type = await resource.getMediaType();
    const live = new Map<string, Value>([
      ['creationdate', dateOf(stat.birthtime).toISOString().replace(/\.\d+/, '')],
      ['getlastmodified', dateOf(stat.mtime).toUTCString()],
      ['getetag', `"${await resource.getEtag()}"`],
      ['resourcetype', type ? {} : { collection: {} }],
      ['supportedlock', this.disk.writable ? { lockentry: LOCKS } : {}],
    ]);
    return type ? live.set('getcontenttype', type).set('getcontentlength', String(stat.size)) : live;
  }

  async #changeDead(changes: Map<string, Value | undefined>): Promise<void> {
    const before = await this.#readDead(true);
    const after = [...new Map([...before, ...changes])].filter(
      ([name, value]) => isProperty(name) && value !== undefined,
    );
    const text = JSON.stringify(after);
    if (text === JSON.stringify([...before])) return;
    const stored = after.length > 0 ? Buffer.from(text) : undefined;
    await this.disk.volume.setExtendedAttribute(this.path, ATTRIBUTE, stored);
  }

  async #readDead(mayHaveAny: boolean | undefined): Promise<Map<string, Value>> {
    if (!mayHaveAny) return new Map();
    const all = await this.disk.files.extendedAttributes(this.path).catch((error) => {
      // It may have gone since its folder was listed.
      if (!hasCode(error, 'ENOENT')) throw error;
    });
    const stored = all?.get(ATTRIBUTE);
    try {
      return new Map(stored ? JSON.parse(Buffer.from(stored).toString()) : []);
    } catch {
      // Any program can set the attribute, and that must not hide the file.
      return new Map();
    }
  }
}
