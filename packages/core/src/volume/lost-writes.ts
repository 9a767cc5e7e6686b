import { ignore } from '../async.ts';
import type { Ref } from '../blocks/ref.ts';
import { loadHeads } from '../commits/heads.ts';
import type { State } from '../commits/state.ts';
import { dotKey, sameDot } from '../dot.ts';
import type { Writer } from '../engine/writer.ts';
import { Unmapped } from '../segments/segment-reader.ts';
import { Walker } from '../tree/walker.ts';

const MOST_PATHS = 1000;
const MOST_NAMED = 10;

const pinsOf = (state: State) => state.pins.map(({ root }) => root.map(({ dot }) => dotKey(dot)).join());

/**
 * Changes made without knowing of a collection may use blocks that it has deleted. Merging such changes
 * leaves a pin in the state, so each new pin is a reason to look for files that have lost data.
 */
export class LostWrites {
  /** What was found after the last commit. */
  paths: string[] | undefined;
  #knownPins: string[];
  #viewed: State | undefined;

  constructor(private readonly engine: Writer) {
    this.#knownPins = pinsOf(engine.state);
    this.#viewed = engine.view.state;
  }

  /** The commit itself is stored, so a failure here fails nothing: the next commit looks again. */
  async afterCommit(): Promise<void> {
    this.paths = undefined;
    await this.#look().catch(ignore);
  }

  async #look(): Promise<void> {
    if (await this.#missedCollection()) await this.engine.refresh();
    const { state, environment } = this.engine;
    const pins = pinsOf(state);
    if (pins.every((pin) => this.#knownPins.includes(pin))) return;
    const lost = await this.#find(state);
    this.#knownPins = pins;
    if (lost.length === 0) return;
    this.paths = lost;
    const more = lost.length > MOST_NAMED ? ' and more' : '';
    environment.warn(
      `These use data that was freed while a device was away, and cannot be read until they are stored again: ${lost.slice(0, MOST_NAMED).join(', ')}${more}.`,
      'check',
    );
  }

  /** Whether the listing that followed the commit showed a collection that is not merged yet. */
  async #missedCollection(): Promise<boolean> {
    const { replica, view, state } = this.engine;
    if (view.state === this.#viewed) return false;
    const { heads } = await loadHeads(replica, view.heads);
    this.#viewed = view.state;
    return heads.some((head) => !sameDot(head.state.collection?.dot, state.collection?.dot));
  }

  async #find(state: State): Promise<string[]> {
    const { trees, reader } = this.engine;
    const lost = new Set<string>();
    const add = (path: string) => void (lost.size < MOST_PATHS && lost.add(path));
    const isMapped = async (ref: Ref) => reader.isPending(ref) || (await reader.places(ref)).length > 0;
    await new Walker(trees, {
      async block(ref, role, path) {
        if (role === 'data' && !(await isMapped(ref))) add(path);
      },
      unreadable(error, path) {
        if (error instanceof Unmapped) add(path);
      },
    }).tree(state);
    return [...lost];
  }
}
