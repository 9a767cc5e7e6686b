import { numberOf, type Version } from './inode.ts';

/** They take 15 MB. */
const MOST_CLAIMS = 500_000;

/** The number to try when this one stands for another file. No other version of the file is led to it. */
export const numberAfter = (number: number, { size, mtime, ctime }: Version) =>
  numberOf(`${number}/${size}/${mtime}/${ctime}`);

/** A map holds such a number without a box. */
const small = (number: number) => number & (2 ** 30 - 1);

/**
 * The version of a file that each number last stood for. A restored file or a conflict copy shares its id with
 * another, and `mv`, `cp` and `tar` store a link in place of a file whose number they have met, however long ago.
 */
export class Claims {
  readonly #versions = new Map<number, number>();

  constructor(private readonly most = MOST_CLAIMS) {}

  get isFull(): boolean {
    return this.#versions.size >= this.most;
  }

  /** Whether this version may have the number. Once there is no room to remember that, none may. */
  take(number: number, contents: Version): boolean {
    const [key, version] = [small(number), small(numberAfter(0, contents))];
    if (!this.#versions.has(key) && !this.isFull) this.#versions.set(key, version);
    return this.#versions.get(key) === version;
  }

  /** The file that has the number may have changed since it took it. */
  renew(number: number, contents: Version): void {
    if (this.#versions.has(small(number))) this.#versions.set(small(number), small(numberAfter(0, contents)));
  }
}
