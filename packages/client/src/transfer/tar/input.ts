import { FfsError } from '@ffs/core';

export function badTar(reason: string): FfsError {
  return new FfsError('usage', `The input is not a whole tar: ${reason}.`);
}

/** A stream that is taken in exact amounts. */
export class Input {
  position = 0;
  readonly #pieces: AsyncIterator<Uint8Array>;
  #rest: Uint8Array = new Uint8Array(0);

  constructor(pieces: AsyncIterable<Uint8Array>) {
    this.#pieces = pieces[Symbol.asyncIterator]();
  }

  async hasMore(): Promise<boolean> {
    while (this.#rest.length === 0) {
      const next = await this.#pieces.next();
      if (next.done) return false;
      this.#rest = next.value;
    }
    return true;
  }

  async *take(length: number): AsyncGenerator<Uint8Array> {
    for (const end = this.position + length; this.position < end; ) {
      if (!(await this.hasMore())) throw badTar('it ends too early');
      const piece = this.#rest.subarray(0, end - this.position);
      this.#rest = this.#rest.subarray(piece.length);
      this.position += piece.length;
      yield piece;
    }
  }

  async read(length: number): Promise<Uint8Array> {
    const [bytes, start] = [new Uint8Array(length), this.position];
    for await (const piece of this.take(length)) bytes.set(piece, this.position - piece.length - start);
    return bytes;
  }

  async skipTo(position: number): Promise<void> {
    for await (const _ of this.take(position - this.position));
  }

  async close(): Promise<void> {
    await this.#pieces.return?.();
  }
}
