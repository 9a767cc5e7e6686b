import type { Addon } from './addon.ts';

/** The largest write that Linux sends, and room for its header. */
const BUFFER_BYTES = 1024 * 1024 + 4096;
const MAX_SPARE = 4;

/** The memory that requests arrive in. A handler that borrows it gets written data without a copy. */
export class ReceiveBuffers {
  readonly #addon: Addon;
  readonly #spare: Uint8Array[] = [];
  #current: Uint8Array = new Uint8Array(BUFFER_BYTES);

  constructor(addon: Addon) {
    this.#addon = addon;
    addon.receiveInto(this.#current);
  }

  /** Takes the buffer of the request being handled, so it must be called before the handler awaits. */
  borrow(): Uint8Array {
    const borrowed = this.#current;
    this.#current = this.#spare.pop() ?? new Uint8Array(BUFFER_BYTES);
    this.#addon.receiveInto(this.#current);
    return borrowed;
  }

  giveBack(buffer: Uint8Array): void {
    if (this.#spare.length < MAX_SPARE) this.#spare.push(buffer);
  }

  /** Must also be called before the handler awaits. */
  copy(start: number, length: number): Uint8Array {
    return this.#current.slice(start, start + length);
  }
}
