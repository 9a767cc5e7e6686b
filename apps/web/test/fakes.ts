import { type ByteRange, FfsError, type PutOptions } from '@ffs/core';
import { MemoryJournal, MemoryStore } from '@ffs/core/testing';
import { expect } from 'vitest';
import type { Cover, Journals, StepJournal } from '../src/worker/steps/journal.ts';

export const until = (condition: () => boolean) =>
  expect.poll(condition, { interval: 1, timeout: 20_000 }).toBe(true);

const hang = (signal?: AbortSignal) =>
  new Promise<never>((_, reject) =>
    signal?.addEventListener('abort', () => reject(new FfsError('cancelled', 'Cancelled.'))),
  );

export class Line extends MemoryStore {
  /** `deaf`: uploads arrive, and their answers are lost. `mute`: they arrive, and wait. `hung`: nothing moves. */
  state: 'good' | 'cut' | 'deaf' | 'mute' | 'hung' = 'good';
  capacity = Infinity;
  /** How many uploads have been kept waiting. */
  waiting = 0;

  override async put(label: string, png: Uint8Array, options?: PutOptions) {
    const { state } = this;
    if (this.storedBytes + png.length > this.capacity) throw new FfsError('full', 'The store is full.');
    const image = state === 'cut' || state === 'hung' ? undefined : await super.put(label, png, options);
    if (image && state === 'good') return image;
    if (state === 'cut' || state === 'deaf') throw new FfsError('restricted', 'No answer.');
    this.waiting++;
    return hang(options?.signal);
  }

  override get(locator: string, range?: ByteRange) {
    return this.state === 'hung' ? hang() : super.get(locator, range);
  }
}

export class TabJournal extends MemoryJournal implements StepJournal {
  readonly takesEverything = true;
  held: Cover | undefined;
  cover = async () => this.held;
  setCover = async (cover: Cover) => void Object.assign(this, { held: cover });
  clear = async () => void Object.assign(this, { held: undefined, record: undefined });
  remove = () => this.clear();

  override copy(): TabJournal {
    return Object.assign(new TabJournal(), super.copy(), { held: this.held });
  }
}

/** `left` is what a closed tab has left. */
export const journalsOf = (own: TabJournal, left?: TabJournal): Journals => ({
  own,
  covers: async () => [own, left].flatMap((journal) => journal?.held ?? []),
  adopt: async (wants) => void (left && (await wants(left))),
});
