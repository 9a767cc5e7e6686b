import { ignore } from '../async.ts';
import { loadHeads } from '../commits/heads.ts';
import type { JournalKeeper } from '../commits/journal-keeper.ts';
import { findFreed, storeAgain } from '../commits/rescue.ts';
import type { State } from '../commits/state.ts';
import { dotKey, laterDot, sameDot } from '../dot.ts';
import type { Writer } from '../engine/writer.ts';
import { FfsError, hasCode } from '../errors.ts';
import { splitPath } from '../paths.ts';
import { WorkingTree } from '../tree/working-tree.ts';

const MOST_PATHS = 1000;
const MOST_NAMED = 10;

export const pinsOf = (state: State) =>
  state.pins.map(({ root }) => root.map(({ dot }) => dotKey(dot)).join());

/** Whether a writer has made the last change to a file, or has since moved a folder above it. */
async function isDueTo(writer: string, tree: WorkingTree, path: string): Promise<boolean> {
  const names = splitPath(path);
  const changed = (await tree.find(names))?.entry.dot;
  if (!changed || changed.writer === writer) return !!changed;
  let arrived = changed;
  // Where two folders have met at one path, their children carry the move.
  for (let depth = 1; depth <= names.length; depth++)
    arrived = laterDot(arrived, (await tree.find(names.slice(0, depth)))?.entry.placed);
  return arrived.writer === writer;
}

/** After a commit: looks for freed blocks if the state has a new pin, and tells of the files that stay lost. */
export class LostWrites {
  /** What has been found, and was still lost at the last look. */
  paths: string[] | undefined;
  /** With the volume's clock at the time. */
  readonly #fromJournals = new Map<string, number>();
  #knownPins: string[];
  /** An earlier process may have ended before its rescue, so none counts from the start. */
  #rescuedPins: string[] = [];
  /** Set until a look has got to its end, since the next collection takes the pins away. */
  #owesLook = false;
  /** Set from seeing a collection that a commit has missed until that is merged. */
  #isBehindCollection = false;
  #knownLosses = 0;
  #viewed: State | undefined;
  /** A loss of this writer's own fails one call of each kind, as a disk's failed write fails one fsync. */
  #untold: { commit?: FfsError; sync?: FfsError } = {};

  constructor(
    private readonly engine: Writer,
    private readonly journal: JournalKeeper,
  ) {
    this.#knownPins = pinsOf(engine.state);
    this.#viewed = engine.view.state;
  }

  get #isLossCertain(): boolean {
    return this.engine.outbox.lossCount !== this.#knownLosses;
  }

  #hasPinBeyond(known: string[]): boolean {
    return pinsOf(this.engine.state).some((pin) => !known.includes(pin));
  }

  get #canRescue(): boolean {
    return this.engine.reader.shelves.length > 0 && !this.engine.replica.neverWrites;
  }

  /** Whether this device may hold the only copy of blocks that stored files use. */
  get isRescueDue(): boolean {
    return this.#canRescue && (this.#owesLook || this.#hasPinBeyond(this.#rescuedPins));
  }

  /**
   * The call itself has done its work, so a failure to look counts only if a loss is certain or can be undone, or if
   * the store failed while there was a reason to look. Damage lasts, and must not fail every later commit.
   */
  async after(call: 'commit' | 'sync'): Promise<void> {
    if (call === 'commit') await this.#forgetRewritten().catch(ignore);
    if (call === 'commit' || this.#isLossCertain) {
      await this.#look().catch(async (error) => {
        this.#owesLook = this.isRescueDue && (this.#owesLook || this.#hasPinBeyond(this.#knownPins));
        if (this.#owesLook) await this.journal.markUnfinished().catch(ignore);
        const isInDoubt = this.#isBehindCollection || this.#hasPinBeyond(this.#knownPins);
        const isDamage = hasCode(error, 'damaged', 'image-missing');
        if (this.#isLossCertain || this.#owesLook || (isInDoubt && !isDamage)) throw error;
      });
    }
    const error = this.#untold[call];
    this.#untold[call] = undefined;
    if (error && this.paths) throw error;
  }

  /** An earlier try at a journal may have ended before its rescue, so the next look must not fail in silence. */
  #inherit(): void {
    if (this.isRescueDue) this.#knownPins = this.#rescuedPins;
    this.#owesLook ||= this.#canRescue && this.engine.state.collection !== undefined;
  }

  afterRecovery(): Promise<void> {
    this.#inherit();
    return this.after('commit');
  }

  /** The look needs the store, so this writer's journal must wait for it in place of the one taken over. */
  async afterTakeOver(): Promise<void> {
    this.#inherit();
    if (this.isRescueDue) await this.journal.markUnfinished();
  }

  /** For paths whose changes never reached the tree. They are named until the next look. */
  add(paths: string[]): void {
    if (paths.length > 0) this.paths = [...new Set([...paths, ...(this.paths ?? [])])].slice(0, MOST_PATHS);
  }

  /** Nobody may be watching when a journal is recovered, so its losses outlast the next commit. */
  get fromJournals(): string[] | undefined {
    return this.#fromJournals.size > 0 ? [...this.#fromJournals.keys()] : undefined;
  }

  addFromJournal(paths: string[]): void {
    for (const path of paths.slice(0, MOST_PATHS)) this.#fromJournals.set(path, this.engine.state.clock);
  }

  async #forgetRewritten(): Promise<void> {
    const { trees, state, dot } = this.engine;
    for (const [path, clock] of this.#fromJournals) {
      const changed = (await new WorkingTree(trees, state).find(splitPath(path)))?.entry.dot;
      if (changed?.writer === dot.writer && changed.clock > clock) this.#fromJournals.delete(path);
    }
  }

  async #look(): Promise<void> {
    const { engine } = this;
    if (await this.#missedCollection()) this.#isBehindCollection = true;
    const wasBehind = this.#isBehindCollection;
    if (wasBehind) await engine.refresh();
    this.#isBehindCollection = false;
    const { state } = engine;
    const [pins, { lossCount }] = [pinsOf(state), engine.outbox];
    const mayHaveMore = this.#isLossCertain || this.#hasPinBeyond(this.#knownPins);
    // Files that were lost may have been renamed, removed or stored again.
    const isNews = mayHaveMore || this.paths !== undefined;
    if (!isNews && !this.isRescueDue) return;
    const lost = (await this.#rescue(wasBehind)).slice(0, MOST_PATHS);
    if (engine.reader.shelves.length > 0) [this.#rescuedPins, this.#owesLook] = [pins, false];
    if (!isNews) return;
    const fresh = mayHaveMore ? lost.filter((path) => !this.paths?.includes(path)) : [];
    [this.#knownPins, this.#knownLosses] = [pins, lossCount];
    this.paths = lost.length > 0 ? lost : undefined;
    if (fresh.length > 0) await this.#tell(state, fresh);
  }

  async #tell(state: State, lost: string[]): Promise<void> {
    const { environment, trees, dot } = this.engine;
    const names = lost.slice(0, MOST_NAMED).join(', ') + (lost.length > MOST_NAMED ? ' and more' : '');
    const message = `These use data that was freed while a device was away, and cannot be read until they are stored again: ${names}.`;
    environment.warn(message, 'check');
    const tree = new WorkingTree(trees, state);
    for (const path of lost) {
      if (!(await isDueTo(dot.writer, tree, path).catch(ignore))) continue;
      const error = new FfsError('damaged', `${message} The rest is stored.`, {
        path,
        reason: 'writes-lost',
      });
      this.#untold = { commit: error, sync: error };
      return;
    }
  }

  /** Whether the listing that followed the commit showed a collection that is not merged yet. */
  async #missedCollection(): Promise<boolean> {
    const { replica, view, state } = this.engine;
    if (view.state === this.#viewed) return false;
    const { heads } = await loadHeads(replica, view.heads);
    this.#viewed = view.state;
    return heads.some((head) => !sameDot(head.state.collection?.dot, state.collection?.dot));
  }

  /** Stores again what it can, and gives the paths that are still lost. */
  async #rescue(wasBehind: boolean): Promise<string[]> {
    const { engine } = this;
    const { replica } = engine;
    const freed = await findFreed(replica, 'present');
    if (replica.readOnly || (freed.atHand.size === 0 && !wasBehind)) return freed.paths;
    if (freed.atHand.size > 0) {
      this.#owesLook = this.#canRescue;
      await this.journal.markUnfinished().catch(ignore);
      await engine.inTurn(() => storeAgain(replica, freed));
    }
    // The merge is stored too: it may have used collected listings that only this writer has, in memory.
    await (wasBehind ? engine.keepVersion('merge') : engine.commit({ version: 'none' }));
    return freed.paths.length > 0 ? (await findFreed(replica, 'present')).paths : [];
  }
}
