import type { Files, History, PastState, Stat } from '@ffs/core';

export const SNAPSHOTS_ID = 'snapshots';
const LOG_LIFETIME_MS = 1000;
const MAX_OPEN_STATES = 16;

/** The snapshots and versions of a volume, as the folders of `/.snapshots`. */
export class Snapshots {
  readonly #history: History;
  readonly #opened = new Map<string, Files>();
  #log: { states: Map<string, PastState>; time: number } | undefined;

  constructor(history: History) {
    this.#history = history;
  }

  async stat(): Promise<Stat> {
    const [newest] = (await this.#states()).values();
    const time = newest?.time ?? 0;
    return {
      ...{ kind: 'directory', id: SNAPSHOTS_ID, mode: 0o555, uid: 0, gid: 0, size: 0, links: 1 },
      ...{ atime: time, mtime: time, ctime: time, birthtime: time, hasThumbnail: false, position: '' },
    };
  }

  async names(): Promise<string[]> {
    return [...(await this.#states()).keys()];
  }

  async open(name: string): Promise<{ files: Files; tag: string } | undefined> {
    const state = (await this.#states()).get(name);
    if (!state) return undefined;
    const tag = `${name}@${state.time}`;
    const files = this.#opened.get(tag) ?? (await this.#history.at(name));
    if (this.#opened.size >= MAX_OPEN_STATES) this.#opened.clear();
    this.#opened.set(tag, files);
    return { files, tag };
  }

  async #states(): Promise<Map<string, PastState>> {
    if (!this.#log || performance.now() - this.#log.time > LOG_LIFETIME_MS) {
      const states = (await this.#history.log()).filter(({ name }) => !/^\.{0,2}$|[/\0]/.test(name));
      this.#log = { states: new Map(states.map((state) => [state.name, state])), time: performance.now() };
      // Another device may have purged a path from these states.
      this.#opened.clear();
    }
    return this.#log.states;
  }
}
