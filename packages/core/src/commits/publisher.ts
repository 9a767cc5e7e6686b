import type { CommitOptions } from '../api/volume.ts';
import { Mutex } from '../async.ts';
import { FfsError, hasCode } from '../errors.ts';
import { idOf } from '../images/image-entry.ts';
import { GRACE_MS, HOUR, LEASE_MS } from '../time.ts';
import { ClockWatch } from './clock-watch.ts';
import type { Commit } from './commit-image.ts';
import { dateOf } from './dating.ts';
import { formatOf, formatOfKeys, needsFullListings } from './format.ts';
import { areReadable, findView, hasItsMetadata, isSeenBy } from './heads.ts';
import { Mark } from './mark.ts';
import { isPastLease, PendingCommit, type Rearrangement } from './pending-commit.ts';
import type { Replica } from './replica.ts';
import { rescueCollected } from './rescue.ts';
import { spillClocks, withDots } from './seen.ts';
import type { State } from './state.ts';
import { sweep } from './sweep.ts';
import { addVersion, checkOwnDate, keepBaseAsVersion, mergesEarlierDay } from './versions.ts';
import { Watch } from './watch.ts';

const UNCONFIRMED = 'a commit that took over a day cannot be confirmed';

/** Takes a replica's changes to the store, and other writers' commits to the replica. */
export class Publisher {
  readonly mark: Mark;
  readonly watch: Watch;
  readonly clock: ClockWatch;
  /** Whether the next commit may keep the state before it as a version. That of a `forget` must not. */
  mayKeepBase = true;
  /** Why the last commit failed, until one succeeds. */
  failure: Error | undefined;
  readonly #replica: Replica;
  readonly #beforeSweep: (state: State) => Promise<void>;
  readonly #turn = new Mutex();
  #pending: PendingCommit | undefined;
  /** The calls to `commit` that have not ended, in order. */
  readonly #asked: CommitOptions[] = [];

  /** `beforeSweep` brings up to date whatever points at images from outside the map. */
  constructor(replica: Replica, beforeSweep: (state: State) => Promise<void>) {
    const { platform, keyring, local } = replica.environment;
    this.#replica = replica;
    this.#beforeSweep = beforeSweep;
    this.watch = new Watch(replica);
    this.clock = new ClockWatch(replica.environment);
    this.mark = new Mark(platform, keyring, local);
  }

  get isDirty(): boolean {
    const replica = this.#replica;
    const hasBlocks = replica.index.freshCount > 0 || replica.outbox.hasImages;
    return replica.isChanged || replica.unpublished !== undefined || this.#pending !== undefined || hasBlocks;
  }

  get pending(): PendingCommit | undefined {
    return this.#pending;
  }

  /** Runs after every commit and refresh that has been asked for. */
  inTurn<T>(task: () => Promise<T>): Promise<T> {
    return this.#turn.run(task);
  }

  /** With `takeAny`, a commit is merged even if some of its metadata is missing. */
  refresh(takeAny = false): Promise<boolean> {
    return this.inTurn(async () => {
      if (!this.#pending) return this.#catchUp(takeAny);
      if (this.#replica.halt) await this.#checkHalt();
      return false;
    });
  }

  /** Like `refresh(true)`, and a commit that waits is given up for it. The next stores the same changes. */
  refreshAtAnyRate(): Promise<boolean> {
    return this.inTurn(() => {
      if (this.#pending) this.abandon();
      return this.#catchUp(true);
    });
  }

  async #catchUp(takeAny = false): Promise<boolean> {
    const replica = this.#replica;
    const { catalog } = replica;
    const { state, behind } = replica.view;
    await this.watch.poll();
    const { hasJustLostHead } = this.watch;
    await this.#mergeListed(takeAny);
    // If no newer commit has folded the head, older images may have gone with it.
    const isUnexplained = hasJustLostHead && !hasItsMetadata(catalog, replica.state, undefined);
    if (isUnexplained || (replica.view.behind && !behind) || this.watch.hasJustLostHead) {
      await catalog.refresh('full');
      await this.#mergeListed(takeAny);
    }
    await this.watch.checkListing();
    replica.currentAt = catalog.listedAt;
    await this.saveMark();
    return replica.view.state !== state;
  }

  async #mergeListed(takeAny: boolean): Promise<void> {
    const replica = this.#replica;
    const view = await findView(replica, replica.view, takeAny);
    const { state } = view;
    if (state && state !== replica.view.state) await replica.moveTo({ ...view, state });
    else replica.view = view;
    if (state && needsFullListings(state)) await replica.catalog.listAllFromNowOn();
  }

  /** Nothing is merged beside a pending commit, but the images that it builds on may have come back. */
  async #checkHalt(): Promise<void> {
    await this.#replica.catalog.refresh('full');
    await this.watch.checkListing();
  }

  /** The mark is a safeguard, so a disk that does not take it fails nothing. */
  async saveMark(): Promise<void> {
    const { view, halt, catalog, environment, trees } = this.#replica;
    if (view.behind || halt) return;
    const mark = { heads: view.heads.map(({ dot }) => dot), time: catalog.now() };
    await this.mark.save(mark, { has: (dot) => isSeenBy(trees, view.heads, dot) }).catch((error) => {
      environment.warn(
        `Could not save this machine's mark, so a rollback may go unnoticed: ${error.message}`,
      );
    });
  }

  async commit(options: CommitOptions = {}): Promise<void> {
    if (options.date !== undefined) {
      checkOwnDate(this.#replica, options.date);
      this.#replica.isUnversioned = true;
    }
    this.#asked.push(options);
    return this.inTurn(async () => {
      try {
        const attempt = () =>
          this.#commit().catch(async (error) => {
            if (hasCode(error, 'damaged') && (await this.#giveUpLostContents())) return false;
            throw error;
          });
        if (!(await attempt()) && !(await attempt()) && !(await attempt())) throw imagesGone();
        this.failure = undefined;
      } catch (error) {
        this.failure = error as Error;
        throw error;
      } finally {
        this.#asked.shift();
      }
    });
  }

  /** False if the commit's images vanished and have been queued again. */
  async #commit(): Promise<boolean> {
    const replica = this.#replica;
    const { catalog, outbox } = replica;
    if (this.#pending?.isInDoubt) {
      await catalog.refresh('full');
      catalog.requireWhole(UNCONFIRMED);
      this.#pending.isInDoubt = false;
      if (!(await this.#store(this.#pending))) return false;
    }
    if (this.#pending?.isExpired || isPastLease(replica, outbox.batch.firstUploadAt)) this.abandon();
    if (this.#pending && replica.halt) await this.#checkHalt();
    if (this.#pending && !(await this.#store(this.#pending))) return false;
    // A checkpoint also keeps the version that a later call is waiting for.
    const wantsVersion = () => replica.isUnversioned && this.#asked.find(({ version }) => version !== 'none');
    // Asked under the lock, since a change that is being entered shows nowhere for a moment.
    if (!(await replica.workspace.locked(async () => this.isDirty || wantsVersion()))) return true;
    await outbox.catchUpWithJournal();
    const isStale =
      !(await this.#confirmBase()) || catalog.now() - replica.currentAt > catalog.store.traits.pollIntervalMs;
    if (isStale || replica.halt || this.watch.isOnAlert) await this.#catchUp();
    if (replica.halt) throw replica.halt;
    replica.workspace.context.requireWritable('/');
    await rescueCollected(replica);
    const pending = await this.#cut(async () => {
      const lasting = this.#asked.some(({ version = 'always' }) => version === 'always');
      if (this.mayKeepBase && (replica.isUnversioned || mergesEarlierDay(replica)))
        await keepBaseAsVersion(replica, { lasting });
      this.mayKeepBase = true;
      return wantsVersion() || undefined;
    });
    return this.#store(pending);
  }

  /** A commit relies on the commits and shares that the catalog shows. False if it had to be listed anew. */
  async #confirmBase(): Promise<boolean> {
    const { catalog, environment, state } = this.#replica;
    if (!catalog.isRecalled) return true;
    const commits = state.map.filter(({ kind }) => kind === 'commit');
    const shares = catalog.own(environment.keyring).filter(({ kind }) => kind === 'share');
    await catalog.confirm([
      ...commits.flatMap(({ ids }) => ids.flatMap((id) => catalog.uploadsOf(id)).slice(0, 1)),
      ...shares.map(({ image }) => image),
    ]);
    return catalog.isRecalled;
  }

  /** Uploads that were collected while this device slept cannot be sent again, and must not hold up the rest. */
  async #giveUpLostContents(): Promise<boolean> {
    const replica = this.#replica;
    const { catalog, outbox } = replica;
    if (outbox.lostSegments.length === 0) return false;
    await catalog.listAllFromNowOn();
    await catalog.refreshUntilStable();
    await this.watch.checkListing();
    catalog.requireWhole('the images of this commit cannot be found');
    const lost = outbox.lostSegments;
    if (replica.halt || lost.length === 0) return false;
    const released = outbox.giveUp(lost);
    this.abandon();
    await released;
    return true;
  }

  /** Gives up the pending commit. Its blocks are sent again for the next. */
  abandon(): void {
    this.#replica.outbox.restart(this.#pending?.shipment);
    this.#pending = undefined;
  }

  /** Commits a collection or a repair on the state that it was planned for. Nothing is swept. */
  rearrange(rearrangement: Rearrangement): Promise<void> {
    return this.inTurn(async () => {
      const pending = await this.#cut();
      pending.rearrange(rearrangement);
      if (!(await this.#upload(pending))) throw imagesGone();
    });
  }

  /** A commit that began before an upgrade is given up with its lease, so the last listing has shown them all. */
  #hasOutlastedFormat1(): boolean {
    const { catalog, state, view, currentAt } = this.#replica;
    const isWhole = catalog.absentMembers.length === 0 && catalog.store.traits.partOfPool === undefined;
    const quietFor = currentAt - (state.upgradedAt ?? Infinity) - 2 * catalog.lagMs;
    return isWhole && !view.behind && quietFor > LEASE_MS + HOUR;
  }

  /** `prepare` runs with the lock held, and gives the options of the version to keep, if any. */
  #cut(prepare?: () => Promise<CommitOptions | undefined>): Promise<PendingCommit> {
    const replica = this.#replica;
    const { trees, commits } = replica;
    this.watch.requirePassword();
    this.#requireSafeBase();
    return replica.workspace.locked(async () => {
      await replica.flush();
      const asked = await prepare?.();
      const dated = await this.clock.next(replica.state);
      if (asked) await addVersion(replica, { time: dated.time, date: dateOf(dated) }, asked);
      await replica.flush();
      const pinned = new Set(commits.listed().map(({ dot }) => dot.writer));
      const seen = await spillClocks(trees, replica.state.seen, pinned);
      const index = await replica.index.flush(replica.state, replica.dot, formatOf(replica.state) === 2);
      replica.amend({ ...dated, seen, ...index });
      if (this.#hasOutlastedFormat1()) replica.amend({ upgradedAt: undefined });
      this.#pending = new PendingCommit(replica);
      return this.#pending;
    });
  }

  /** A part of a pool may go on for ever from a state that the whole has left behind. */
  #requireSafeBase(): void {
    const { catalog, environment, state, view } = this.#replica;
    // Once an upgrade has ended, nobody looks for a commit of format 1.
    if (formatOf(state) === 1 && formatOfKeys(environment) === 2)
      catalog.requireWhole('the state after its upgrade is out of reach');
    if (view.state && catalog.now() - dateOf(view.state) > GRACE_MS)
      catalog.requireAllMembers('its files may have been collected in the week since it last saw a change');
  }

  /** Undefined if the commit's images vanished and have been queued again. */
  async #upload(pending: PendingCommit): Promise<Commit | undefined> {
    const replica = this.#replica;
    const { dot, batch } = pending.shipment;
    if (replica.halt) throw replica.halt;
    const { commit, body } = await pending.upload();
    const outcome = await this.watch.confirm(commit, batch.entries);
    if (outcome !== 'stored') {
      if (!(await this.watch.mayBeBuiltOn(commit, outcome))) await pending.withdraw();
      if (outcome !== 'images-gone') throw outcome;
      this.abandon();
      return undefined;
    }
    const { catalog } = replica;
    // What a late commit lacks may be on a member that is away, or may have been collected.
    pending.isInDoubt =
      pending.isExpired &&
      catalog.absentMembers.length > 0 &&
      !areReadable(catalog, commit.state, batch.entries);
    if (pending.isInDoubt) catalog.requireWhole(UNCONFIRMED);

    replica.commits.remember(commit, body);
    // Nothing was merged meanwhile, so the state differs from the commit only by this writer's later edits.
    await replica.workspace.locked(async () => {
      const { state } = replica;
      const clock = Math.max(state.clock, dot.clock);
      replica.state = { ...state, map: commit.state.map, clock, seen: withDots(state.seen, [dot]) };
      replica.view = { heads: [commit], state: commit.state, behind: replica.view.behind };
      if (replica.unpublished === pending.edit) replica.unpublished = undefined;
    });
    this.#pending = undefined;
    await this.#unlessItFails('note the commit on this machine', () => catalog.remember());
    await this.saveMark();
    await this.#unlessItFails('empty the journal', () => replica.outbox.release(pending.shipment));
    return commit;
  }

  async #store(pending: PendingCommit): Promise<boolean> {
    const replica = this.#replica;
    const base = replica.state.map;
    const commit = await this.#upload(pending);
    if (!commit) return false;
    const { state, entry } = commit;
    this.clock.checkUpload(idOf(entry));
    await this.#unlessItFails('update shares and delete old images', async () => {
      await this.#beforeSweep(state);
      if (!replica.view.behind)
        await sweep(replica, state, { lagMs: replica.catalog.lagMs, thorough: false, base });
    });
    await this.#unlessItFails('note the commit on this machine', () => replica.catalog.handOver());
    return true;
  }

  async #unlessItFails(what: string, task: () => Promise<void>): Promise<void> {
    await task().catch((error) => {
      this.#replica.environment.warn(`The changes are stored, but FFS could not ${what}: ${error.message}`);
    });
  }
}

function imagesGone(): FfsError {
  return new FfsError('unreachable', 'Images that were just stored are gone from the store. Try again.');
}
