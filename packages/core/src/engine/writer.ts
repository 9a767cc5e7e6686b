import type { OfflineStorage } from '../api/offline.ts';
import type { OpenOptions } from '../api/options.ts';
import type { CommitOptions, FormatVersion, Settings } from '../api/volume.ts';
import { startOver } from '../commits/carry-over.ts';
import type { Commit } from '../commits/commit-image.ts';
import { dateOf } from '../commits/dating.ts';
import type { Environment } from '../commits/environment.ts';
import { firstView } from '../commits/first-view.ts';
import { featuresOf, formatOf } from '../commits/format.ts';
import { hasItsData, loadHeads, mergeHeads } from '../commits/heads.ts';
import type { MarkedState } from '../commits/mark.ts';
import type { Rearrangement } from '../commits/pending-commit.ts';
import { Publisher } from '../commits/publisher.ts';
import { hasPassword } from '../commits/rekey-attempts.ts';
import { Replica } from '../commits/replica.ts';
import { rescueCollected, rescueReplaced } from '../commits/rescue.ts';
import { changedSettings, type State } from '../commits/state.ts';
import { addVersion, keepBaseAsVersion } from '../commits/versions.ts';
import { ignoring, needsFormat2, partNotLoaded, refusal } from '../errors.ts';
import type { Workspace } from '../files/workspace.ts';
import type { ImageEntry } from '../images/image-entry.ts';
import type { Draft, JobEngine } from './engine.ts';
import { storeSettings } from './settings.ts';
import { takeBack } from './take-back.ts';

const JOB_CACHE_BYTES = 64 * 2 ** 20;

const CONCERNS = {
  lacking:
    'Some images of this volume are not in the store, so the files in them cannot be read. If the store is ' +
    'being copied or synced, wait for that.',
  damaged:
    'The newest commit is corrupt, so an older state of the volume is shown and nothing will be deleted.',
  incomplete:
    'Images that the newest commit needs are not in the store, so recent changes may not show, and nothing will ' +
    'be deleted. If the store is being copied or synced, wait for that.',
};

/** Runs once a state is stored and before any image is deleted, to update what points at images from outside. */
export type AfterCommit = (engine: JobEngine, state: State) => Promise<void>;

/** A replica with the publisher of its changes. */
export class Writer implements JobEngine {
  readonly replica: Replica;
  readonly publisher: Publisher;
  /** How many calls of `change` may yet go back to an earlier state. */
  changesUnderWay = 0;
  readonly #afterCommit: AfterCommit;

  private constructor(environment: Environment, options: OpenOptions, afterCommit: AfterCommit) {
    this.replica = new Replica(environment, options);
    this.publisher = new Publisher(this.replica, (state) => afterCommit(this, state));
    this.#afterCommit = afterCommit;
    this.replica.checkpoint = () => this.commit({ version: 'none' });
    this.replica.currentAt = environment.catalog.listedAt;
  }

  /** Opens the newest state that the catalog shows. It must include `seen`, or else this machine's mark. */
  static async open(
    environment: Environment,
    options: OpenOptions,
    afterCommit: AfterCommit,
    seen?: MarkedState,
  ): Promise<Writer> {
    const { catalog, warn } = environment;
    const writer = new Writer(environment, options, afterCommit);
    const { replica, publisher } = writer;
    if (options.offline) await writer.#loadShelf(options.offline);
    await publisher.mark.requireUnretired(options.acceptRollback);
    const mark = (await publisher.mark.read()) ?? seen;
    const view = await firstView(replica, { ...options, mark });
    await replica.moveTo(view);
    if (!options.salvage && !options.acceptRollback) await publisher.watch.requireHeads(mark?.heads ?? []);
    const { rekeyAttempts, formerVolumes } = replica.state.settings;
    if (options.acceptRollback || !(view.behind || rekeyAttempts?.some((one) => hasPassword(catalog, one))))
      await publisher.mark.requireUncopied(options.acceptRollback);
    if (environment.local && formerVolumes?.length) {
      const { followRekeys } = await import('../commits/former-marks.ts').catch(partNotLoaded);
      await followRekeys(replica, publisher.mark, options.acceptRollback);
    }
    await publisher.saveMark();
    if (catalog.store.traits.local) await replica.reader.fetcher.lookFor(view.state.map);
    const concern = options.salvage
      ? undefined
      : (view.behind ?? (hasItsData(catalog, view.state) ? undefined : 'lacking'));
    if (concern) warn(CONCERNS[concern], 'check');
    return writer;
  }

  /** Goes on from heads that this machine has kept, as a writer would that had lost its store just after them. */
  static async resume(
    environment: Environment,
    options: OpenOptions & { offline: OfflineStorage },
    afterCommit: AfterCommit,
    heads: Commit[],
  ): Promise<Writer> {
    const writer = new Writer(environment, options, afterCommit);
    const { replica, publisher } = writer;
    await writer.#loadShelf(options.offline);
    // Long ago, so that no commit is made and no stored block reused before a listing.
    replica.currentAt = 0;
    for (const head of heads) replica.addMapOf(head);
    const merged = await mergeHeads(replica.trees, heads).catch(ignoring('unreachable'));
    const view = merged ? { heads, state: merged } : { heads: [heads[0]], state: heads[0].state };
    await replica.moveTo({ ...view, behind: undefined });
    publisher.watch.expectHeads((await publisher.mark.read())?.heads ?? []);
    return writer;
  }

  async #loadShelf(storage: OfflineStorage): Promise<void> {
    await this.reader.shelf?.keepIn(storage.blocksOf(this.environment.keyring.volumeId));
  }

  /** Stores the first commit of a new volume. */
  static async start(
    environment: Environment,
    options: OpenOptions,
    afterCommit: AfterCommit,
    format: FormatVersion,
    settings: Partial<Settings> = {},
  ): Promise<Writer> {
    const writer = new Writer(environment, options, afterCommit);
    writer.replica.state = { ...writer.state, readFeatures: featuresOf(format) };
    await storeSettings(writer, (stored) => changedSettings(stored, settings, format));
    return writer;
  }

  get environment() {
    return this.replica.environment;
  }

  get catalog() {
    return this.replica.catalog;
  }

  get reader() {
    return this.replica.reader;
  }

  get trees() {
    return this.replica.trees;
  }

  get commits() {
    return this.replica.commits;
  }

  get context() {
    return this.replica.context;
  }

  get view() {
    return this.replica.view;
  }

  get state() {
    return this.replica.state;
  }

  get roots() {
    return this.replica.roots;
  }

  get dot() {
    return this.replica.dot;
  }

  get outbox() {
    return this.replica.outbox;
  }

  get index() {
    return this.replica.index;
  }

  get canUploadAgain(): boolean {
    return this.outbox.spool.segments.every((segment) => segment.isHeld);
  }

  get isHalted(): boolean {
    return this.replica.halt !== undefined;
  }

  requireWritable({ evenIfBehind = false } = {}): void {
    const { halt, neverWrites } = this.replica;
    if (neverWrites) throw refusal('EROFS', '/', neverWrites);
    if (halt && (!evenIfBehind || halt.code === 'no-volume')) throw halt;
  }

  startOver(): Promise<string[]> {
    const { replica, publisher } = this;
    return this.inTurn(async () => {
      await this.catalog.refresh('full');
      let losses: string[] = [];
      if (publisher.watch.lacksHead) {
        const view = await firstView(replica, { acceptRollback: true, salvage: true });
        if (publisher.isDirty && formatOf(replica.state) > formatOf(view.state))
          throw needsFormat2('The store has gone back to before its upgrade. What still waits to be stored');
        publisher.abandon();
        losses = await startOver(replica, view);
      }
      await publisher.watch.requireHeads([]);
      // What other processes have marked is given up too.
      await publisher.mark.read();
      await publisher.saveMark();
      return losses;
    });
  }

  snapshot(): Promise<State> {
    return this.replica.snapshot();
  }

  prepare<T>(apply: (draft: Draft) => Promise<T>): Promise<T> {
    const { replica } = this;
    this.publisher.mayKeepBase = false;
    return replica.workspace.locked(async () => {
      await replica.flush();
      const result = await apply(replica);
      await replica.flush();
      return result;
    });
  }

  change<T>(message: string, apply: (draft: Draft) => Promise<T>, { forgets = false } = {}): Promise<T> {
    this.changesUnderWay++;
    return this.#change(message, apply, forgets).finally(() => this.changesUnderWay--);
  }

  async #change<T>(message: string, apply: (draft: Draft) => Promise<T>, forgets: boolean): Promise<T> {
    this.requireWritable();
    // The commit also stores this writer's changes to files, which may remove what no version holds yet.
    const mayKeepBase = this.publisher.mayKeepBase && !forgets;
    const { before, result, after } = await this.prepare(async (draft) => {
      const before = draft.state;
      const result = await apply(draft);
      await draft.flush();
      this.publisher.mayKeepBase = mayKeepBase;
      return { before, result, after: draft.state };
    });
    try {
      await this.commit({ message });
    } catch (error) {
      await this.prepare((draft) => takeBack(draft, before, after));
      this.publisher.mayKeepBase = mayKeepBase;
      throw error;
    }
    return result;
  }

  editFiles<T>(edit: (workspace: Workspace) => Promise<T>): Promise<T> {
    const { workspace } = this.replica;
    return workspace.locked(() => edit(workspace));
  }

  commit(options?: CommitOptions): Promise<void> {
    return this.publisher.commit(options);
  }

  keepVersion(message: string): Promise<void> {
    this.replica.isUnversioned = true;
    return this.commit({ message });
  }

  noteVersion(message: string): Promise<number> {
    return this.prepare(async (draft) => {
      const dated = await this.publisher.clock.next(draft.state);
      draft.amend(dated);
      await addVersion(this.replica, { time: dated.time, date: dateOf(dated) }, { message });
      return dated.time;
    });
  }

  keepStoredState(): Promise<void> {
    return this.prepare(({ state }) => keepBaseAsVersion(this.replica, { files: state }));
  }

  refresh(takeAny?: boolean): Promise<boolean> {
    return this.publisher.refresh(takeAny);
  }

  async listedStates(): Promise<State[]> {
    const { heads } = await loadHeads(this.replica, this.view.heads);
    return heads.map(({ state }) => state);
  }

  refreshAtAnyRate(): Promise<boolean> {
    return this.publisher.refreshAtAnyRate();
  }

  inTurn<T>(task: () => Promise<T>): Promise<T> {
    return this.publisher.inTurn(task);
  }

  async rescueCollected(): Promise<boolean> {
    return (await rescueCollected(this.replica)) && this.#stageCopies();
  }

  async rescueReplaced(mapped: ImageEntry[], readable: ImageEntry[]): Promise<boolean> {
    return (await rescueReplaced(this.replica, mapped, readable)) && this.#stageCopies();
  }

  async #stageCopies(): Promise<true> {
    const { outbox } = this;
    await outbox.queue.finish(outbox.batch.jobs);
    outbox.staged = [...new Set([...outbox.staged, ...outbox.batch.entries])];
    return true;
  }

  rearrange(rearrangement: Rearrangement): Promise<void> {
    return this.publisher.rearrange(rearrangement);
  }

  acceptView(): void {
    this.replica.view = { ...this.view, behind: undefined };
  }

  runJob<T>(options: OpenOptions, job: (engine: JobEngine) => Promise<T>): Promise<T> {
    return this.catalog.withAllListed(() => this.#runJob(options, job));
  }

  async #runJob<T>(options: OpenOptions, job: (engine: JobEngine) => Promise<T>): Promise<T> {
    const seen = { heads: this.view.heads.map(({ dot }) => dot), time: this.state.time };
    const opening = { ...options, cacheBytes: JOB_CACHE_BYTES };
    const writer = await Writer.open(this.environment, opening, this.#afterCommit, seen);
    // A checkpoint would commit copies without the removal of their originals.
    writer.replica.checkpoint = async () => {};
    try {
      // The store may have gained a write feature since the caller last looked.
      if (!options.readOnly) writer.requireWritable();
      return await job(writer);
    } finally {
      await writer.close();
    }
  }

  close(): Promise<void> {
    return this.replica.close();
  }
}
