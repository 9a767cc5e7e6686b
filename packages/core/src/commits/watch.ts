import { type Dot, sameDot } from '../dot.ts';
import { FfsError, hasCode } from '../errors.ts';
import type { Catalog } from '../images/catalog.ts';
import type { ImageEntry } from '../images/image-entry.ts';
import { isStillThere } from '../images/lag.ts';
import { SECOND } from '../time.ts';
import type { Commit } from './commit-image.ts';
import { viewOfNewDevice } from './first-view.ts';
import { areReadable, hasItsMetadata, isSeenBy, loadHeads } from './heads.ts';
import { KeyWatch } from './key-watch.ts';
import { LAG_PAUSES_MS, lagging } from './lag.ts';
import type { Replica } from './replica.ts';

/** A poll reaches back to the heads only if that takes about one page of a listing. */
const MOST_IMAGES_TO_POLL = 400;
const MOST_LISTINGS_TO_JUDGE = 20;

/** What became of a commit that has just been uploaded. `images-gone`: it stands, but its own images do not. */
export type Outcome = 'stored' | 'images-gone' | FfsError;

type Verdict = Outcome | 'heads-gone';

const deleted = (catalog: Catalog) =>
  new FfsError(
    'no-volume',
    catalog.all().length === 0
      ? `${catalog.store.address} has no images any more, so the volume takes no changes. Check that its disk is mounted.`
      : 'This volume has been rekeyed or deleted, or this store has left its pool, so it takes no more changes.',
    { next: 'reopen' },
  );

const rolledBack = () =>
  new FfsError(
    'rolled-back',
    'The store has been rolled back: changes that this volume builds on are gone, so it takes no more. ' +
      'Bring back the missing images if you can.',
    { next: 'accept-rollback' },
  );

const behindMark = (catalog: Catalog) =>
  new FfsError(
    'damaged',
    catalog.afterEmptyMembers(
      'This machine has seen a newer state than can be read now, so the volume takes no changes. ' +
        'Bring back the newest images if you can.',
    ),
    { next: 'check' },
  );

/** Notices that an open volume's store has been rekeyed or rolled back, and halts the volume while that lasts. */
export class Watch {
  readonly #replica: Replica;
  readonly #keys: KeyWatch;
  /** Heads that this machine has seen and the view has yet to reach. */
  #marked: Dot[] = [];
  #headVanishedAt: number | undefined;
  #headsStoredAt: number | undefined;
  /** The clock of the newest pool note that has been listed. */
  #notedAt = 0;

  constructor(replica: Replica) {
    this.#replica = replica;
    this.#keys = new KeyWatch(replica.environment);
    this.#hasLostNote();
  }

  /** After a rollback to before a pool changed, other devices no longer look where this one writes. */
  #hasLostNote(): boolean {
    const { catalog, keyring } = this.#replica.environment;
    const notes = catalog.own(keyring).filter(({ kind }) => kind === 'note');
    const newest = Math.max(0, ...notes.map(({ dot }) => dot.clock));
    this.#notedAt = Math.max(this.#notedAt, newest);
    return newest < this.#notedAt && catalog.store.traits.members !== undefined;
  }

  /** While a rekey runs, the volume may be deleted at any moment, and only a full listing shows that. */
  get isOnAlert(): boolean {
    return this.#replica.state.settings.rekeyNonce !== undefined;
  }

  /** Such a store may be leaving its pool without knowing that the note means it. Only its slots show that. */
  get #isLoneMember(): boolean {
    return this.#replica.catalog.store.traits.partOfPool !== undefined;
  }

  get lacksHead(): boolean {
    const { catalog, view } = this.#replica;
    return view.heads.some(({ entry }) => !entry.ids.some((id) => catalog.has(id)));
  }

  /** How far back a short listing must reach to show whether the heads are still there. */
  #headsSince(): number | undefined {
    const { catalog, view } = this.#replica;
    if (!this.lacksHead) {
      const uploads = view.heads.flatMap(({ entry }) => entry.ids.flatMap((id) => catalog.uploadsOf(id)));
      this.#headsStoredAt = uploads.length > 0 ? Math.min(...uploads.map(({ time }) => time)) : undefined;
    }
    return this.#headsStoredAt;
  }

  /** Lists what is new. If a head has gone or come back, it lists everything, since more may have. */
  async poll(): Promise<void> {
    const { catalog } = this.#replica;
    if (this.#hasLostNote() || this.isOnAlert) return catalog.refresh('full');
    const [since, lackedHead] = [this.#headsSince(), this.lacksHead];
    const isCheap =
      since !== undefined &&
      catalog.all().filter(({ image }) => image.time >= since).length <= MOST_IMAGES_TO_POLL;
    await catalog.refresh('recent', isCheap ? since : undefined);
    if (lackedHead && !this.lacksHead) await catalog.refresh('full');
  }

  /** Halts the volume until its view includes these heads. */
  async requireHeads(heads: Dot[]): Promise<void> {
    this.#marked = heads;
    this.#notedAt = 0;
    this.#hasLostNote();
    this.#replica.halt = (await this.#reachesMark()) ? undefined : behindMark(this.#replica.catalog);
  }

  /** The same from the first listing on. An offline view may be older than the mark, and that is no rollback. */
  expectHeads(heads: Dot[]): void {
    this.#marked = heads;
  }

  async #reachesMark(): Promise<boolean> {
    const { trees, view } = this.#replica;
    for (const dot of this.#marked) if (!(await isSeenBy(trees, view.heads, dot))) return false;
    this.#marked = [];
    return true;
  }

  /** Call before a commit is made. */
  requirePassword(): void {
    this.#keys.requirePassword();
  }

  /** Whether a head has just been missed. Only a full listing can then say why. */
  get hasJustLostHead(): boolean {
    return this.lacksHead && this.#headVanishedAt === undefined;
  }

  /** A head vanishes when it is folded, but only until the commit that folded it is listed. */
  #isHeadGoneForGood(): boolean {
    const { listedAt, lagMs } = this.#replica.catalog;
    this.#headVanishedAt = this.lacksHead ? (this.#headVanishedAt ?? listedAt) : undefined;
    return listedAt - (this.#headVanishedAt ?? Infinity) > 2 * lagMs + SECOND;
  }

  #halt(reason: FfsError | undefined): void {
    const replica = this.#replica;
    if (reason && reason.code !== replica.halt?.code) replica.environment.warn(reason.message, reason.next);
    replica.halt = reason;
  }

  /** Call after each listing has been merged. Throws if the volume has been deleted. */
  async checkListing(): Promise<void> {
    const replica = this.#replica;
    const isWhole = replica.catalog.absentMembers.length === 0;
    if (!isWhole && !(await this.#reachesMark())) return this.#halt(behindMark(this.#replica.catalog));
    // Nothing new may go up under replaced keys, even while a member is away.
    if (!isWhole && !this.#keys.mayBeRekeyed) return;
    // A head can outlast a rekey or a member's removal, if it was listed too late to be deleted.
    const isOrphaned = this.#keys.hasLostSlots && (this.#keys.mayBeRekeyed || this.#isLoneMember);
    const isSuspect =
      isOrphaned || this.#hasLostNote() || this.isOnAlert || hasCode(replica.halt, 'no-volume');
    if ((isSuspect || this.lacksHead) && (await this.#keys.isDeleted(isSuspect))) {
      replica.halt = deleted(replica.catalog);
      throw replica.halt;
    }
    if (await this.#keys.isRetired(this.isOnAlert)) return this.#halt(deleted(replica.catalog));
    if (!isWhole) return;
    if (this.#isHeadGoneForGood() || (replica.halt && this.lacksHead)) {
      const { heads, behind } = await loadHeads(replica, replica.view.heads);
      const newer = heads.filter((head) => !replica.view.heads.includes(head));
      // A commit that vanished after it was listed has been folded, so the next listing will know more.
      if (behind === 'incomplete') return;
      if (!(await this.#areHeadsThere(newer))) return this.#halt(rolledBack());
    }
    this.#halt((await this.#reachesMark()) ? undefined : behindMark(this.#replica.catalog));
  }

  /** Whether each head is in the store, or has been built on by one of these commits. */
  async #areHeadsThere(newer: Commit[]): Promise<boolean> {
    const { catalog, view, trees } = this.#replica;
    for (const { entry, dot } of view.heads)
      if (!(await isSeenBy(trees, newer, dot)) && !(await isStillThere(catalog, entry))) return false;
    return true;
  }

  /**
   * Finds out whether other devices will see a commit that has just been uploaded on top of the view. The store
   * may have changed at any time since the last listing, so only a listing made after the upload can tell.
   */
  async confirm(commit: Commit, added: ImageEntry[]): Promise<Outcome> {
    const { catalog, environment } = this.#replica;
    const times = added.flatMap(({ ids }) =>
      ids.flatMap((id) => catalog.uploadsOf(id).map(({ time }) => time)),
    );
    await catalog.refresh('recent', Math.min(this.#headsSince() ?? Infinity, ...times));
    await this.#replica.reader.fetcher.lookFor(added, { afresh: true });
    if ((await this.#judge(commit, added)) === 'stored') return 'stored';
    let outcome = await catalog.withAllListed(() => this.#judgeInFull(commit, added));
    for (const pause of catalog.lagMs > 0 ? LAG_PAUSES_MS : []) {
      if (outcome !== 'heads-gone') break;
      await environment.platform.sleep(pause);
      await catalog.refresh('recent');
      outcome = await this.#judge(commit, added);
    }
    if (outcome === 'heads-gone') {
      if (catalog.lagMs > 0 && !this.#isHeadGoneForGood()) throw lagging();
      outcome = rolledBack();
    }
    if (outcome instanceof FfsError) this.#halt(outcome);
    return outcome;
  }

  /** Whether a commit that has failed must stay in the store, because another writer's may need its blocks. */
  async mayBeBuiltOn(commit: Commit, outcome: Outcome): Promise<boolean> {
    const replica = this.#replica;
    if (hasCode(outcome, 'rolled-back')) return this.#isLoneMember;
    if (!hasCode(outcome, 'no-volume')) return false;
    const { heads } = await loadHeads(replica, [commit]);
    if (!heads.includes(commit)) return true;
    // The other's may be unlisted or on its way. Until the heads are deleted, a rekey or a removal takes both.
    const others = heads.filter((head) => head !== commit);
    return (await this.#areHeadsThere(others)) && this.#keys.isDeleted(true);
  }

  /** Bad news counts only if the store has not changed meanwhile, since other writers fold and delete commits. */
  async #judgeInFull(commit: Commit, added: ImageEntry[]): Promise<Verdict> {
    const { catalog, environment } = this.#replica;
    let last: { listing: string; verdict: Verdict } | undefined;
    for (let round = 0; round < MOST_LISTINGS_TO_JUDGE; round++) {
      await catalog.refresh('full');
      const listing = catalog
        .own(environment.keyring)
        .map(({ id }) => id)
        .sort()
        .join();
      if (listing === last?.listing) return last.verdict;
      last = { listing, verdict: await this.#judge(commit, added) };
      if (last.verdict === 'heads-gone') {
        if (await this.#keys.isDeleted(this.isOnAlert)) return deleted(catalog);
        // The commit may hold all that it needs of the heads, if it has folded them.
        if (await this.#standsAlone(commit)) return 'stored';
      } else if (last.verdict !== 'images-gone') return last.verdict;
    }
    throw lagging();
  }

  async #standsAlone({ state }: Commit): Promise<boolean> {
    const { catalog } = this.#replica;
    if (this.#hasLostNote() || !areReadable(catalog, state, state.map)) return false;
    const listed = state.map.filter(({ ids }) => ids.some((id) => catalog.has(id)));
    for (const entry of listed.reverse()) if (!(await isStillThere(catalog, entry))) return false;
    return true;
  }

  async #judge(commit: Commit, added: ImageEntry[]): Promise<Verdict> {
    const replica = this.#replica;
    const { catalog, trees } = replica;
    // A member that is away may hold any head. A rekey shows on every member.
    const isWhole = catalog.absentMembers.length === 0;
    const heads = isWhole ? (await loadHeads(replica, [commit])).heads : [];
    const others = heads.filter((head) => head !== commit);
    const isRekeying = [commit, ...others].some(({ state }) => state.settings.rekeyNonce);
    if (isRekeying || this.#keys.mayBeRekeyed || (this.#isLoneMember && this.#keys.hasHadSlots)) {
      // A rekey or a removal deletes the slots and then lists once more, so it finds any commit listed before that.
      await catalog.untilListed(commit.entry.ids);
      await catalog.refresh('full');
      if (await this.#keys.isDeleted(true)) return deleted(catalog);
      if (!isRekeying && isWhole) this.#keys.clear();
    }
    if (await this.#keys.isRetired(isRekeying || this.isOnAlert)) return deleted(catalog);
    if (!isWhole && this.#keys.hasLostSlots) catalog.requireWhole('the commit cannot be confirmed');
    if (!isWhole || (await isSeenBy(trees, others, commit.dot))) return 'stored';
    if (this.#hasLostNote()) return 'heads-gone';
    if (!(await this.#areHeadsThere(others))) return 'heads-gone';
    if (!areReadable(catalog, commit.state, [commit.entry, ...added])) return 'images-gone';
    return (await this.#isPassedOver(commit)) ? 'heads-gone' : 'stored';
  }

  /**
   * Whether other devices would show an older state instead. The heads may be there and yet build on images that
   * are not, as does a commit that went up just after a rollback.
   */
  async #isPassedOver({ state, dot }: Commit): Promise<boolean> {
    const replica = this.#replica;
    const { catalog, trees, view } = replica;
    // A repair works on what is incomplete, and a part of a pool cannot tell.
    const isUpkeep = !sameDot(state.collection?.dot, view.state?.collection?.dot);
    if (isUpkeep || this.#isLoneMember) return false;
    if (hasItsMetadata(catalog, state, undefined)) return false;
    return !(await isSeenBy(trees, (await viewOfNewDevice(replica)).heads, dot));
  }
}
