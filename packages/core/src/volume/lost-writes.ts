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
  /** What has been found, and was still lost at the last commit. */
  paths: string[] | undefined;
  #knownPins: string[];
  #knownLosses = 0;
  #viewed: State | undefined;

  constructor(
    private readonly engine: Writer,
    private readonly isIntact: (path: string) => Promise<boolean>,
  ) {
    this.#knownPins = pinsOf(engine.state);
    this.#viewed = engine.view.state;
  }

  /** The commit itself is stored, so a failure here counts only if a loss is certain. The next commit looks again. */
  async afterCommit(): Promise<void> {
    const earlier = this.paths ?? [];
    // A file that has been removed since is no longer missed.
    const verdicts = await Promise.all(earlier.map((path) => this.isIntact(path).catch(() => true)));
    this.paths = undefined;
    this.add(earlier.filter((_, i) => !verdicts[i]));
    await this.#look().catch((error) => {
      if (this.engine.outbox.lossCount !== this.#knownLosses) throw error;
    });
  }

  add(paths: string[]): void {
    if (paths.length > 0) this.paths = [...new Set([...paths, ...(this.paths ?? [])])].slice(0, MOST_PATHS);
  }

  async #look(): Promise<void> {
    if (await this.#missedCollection()) await this.engine.refresh();
    const { state, environment } = this.engine;
    const pins = pinsOf(state);
    const { lossCount } = this.engine.outbox;
    if (lossCount === this.#knownLosses && pins.every((pin) => this.#knownPins.includes(pin))) return;
    const lost = await this.#find(state);
    [this.#knownPins, this.#knownLosses] = [pins, lossCount];
    if (lost.length === 0) return;
    this.add(lost);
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
