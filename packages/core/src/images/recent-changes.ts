import type { LocalState } from '../api/local.ts';
import type { StoredImage } from '../api/store.ts';
import { utf8 } from '../bytes.ts';

export interface Change {
  image: StoredImage;
  deleted: boolean;
  /** By the store's clock. */
  time: number;
}

const PREFIX = 'recent-';

function parse(bytes: Uint8Array | undefined): Change[] {
  try {
    const changes: Change[] = JSON.parse(new TextDecoder().decode(bytes));
    return changes.filter(
      ({ image }) => typeof image.label === 'string' && typeof image.locator === 'string',
    );
  } catch {
    return [];
  }
}

/** This machine's uploads and deletions that listings may not show yet. They hold nothing that is not public. */
export class RecentChanges {
  readonly #local: LocalState | undefined;
  readonly #name: string;
  #own: Change[] = [];

  constructor(local: LocalState | undefined, processId: string) {
    this.#local = local;
    this.#name = PREFIX + processId;
  }

  add(change: Change): void {
    this.#own.push(change);
  }

  forgetOwn(): void {
    this.#own = [];
  }

  /** Tells the machine's other processes. */
  async save(): Promise<void> {
    await this.#local?.set(this.#name, utf8(JSON.stringify(this.#own)));
  }

  /** The changes made at or after `time`, deletions last. Older ones are forgotten. */
  async since(time: number): Promise<Change[]> {
    const others: Change[] = [];
    for (const name of (await this.#local?.names()) ?? []) {
      if (!name.startsWith(PREFIX) || name === this.#name) continue;
      const changes = parse(await this.#local?.get(name)).filter((change) => change.time >= time);
      if (changes.length === 0) await this.#local?.delete(name);
      others.push(...changes);
    }
    this.#own = this.#own.filter((change) => change.time >= time);
    return [...others, ...this.#own].sort((a, b) => +a.deleted - +b.deleted);
  }
}
