import type { LocalState } from '../api/local.ts';
import type { Platform } from '../api/platform.ts';
import type { PutOptions, Store, StoredImage } from '../api/store.ts';
import { ignore, inParallel, Mutex } from '../async.ts';
import { addTo } from '../collections.ts';
import { randomId } from '../dot.ts';
import { FfsError, hasCode } from '../errors.ts';
import { HOUR, MINUTE, SECOND } from '../time.ts';
import { BufferPool } from './buffer-pool.ts';
import type { ImageIdentity, ImageKind, Keyring } from './keyring.ts';
import { idOfLabel, LABEL_FORMS, type Label, parseLabel } from './label.ts';
import { membersAway } from './members-away.ts';
import { INDEX_FOLDER } from './names.ts';
import { OmittedImages } from './omitted.ts';
import { RecalledImages } from './recalled.ts';
import { RecentChanges } from './recent-changes.ts';

/** A host may date an upload by its start, so short listings look further back than the lag alone asks. */
const UPLOAD_SLACK_MS = 5 * MINUTE;
const FULL_LISTING_INTERVAL_MS = 6 * HOUR;
/** A full listing of this few images costs no more than a short one, and also shows deletions. */
const FITS_ONE_PAGE = 100;
const MOST_LISTINGS_TO_AGREE = 6;

export interface Listed {
  image: StoredImage;
  /** Undefined for a stranger's file. */
  label: Label | undefined;
}

export type OwnImage = ImageIdentity & { image: StoredImage; label: Label };

/** What the store holds, as far as its listings and this machine's own changes tell. */
export class Catalog {
  readonly store: Store;
  /** For the files that go to the store. */
  readonly buffers: BufferPool;
  /** The members of a pool that did not answer the last listing, and the folders that showed no images. */
  silentMembers: string[] = [];
  emptyMembers: string[] = [];
  /** Awaited after each listing. It may change the store's members. */
  afterListing: (() => Promise<void>) | undefined;
  /** Saves the listing for this machine's next process. `hasShrunk`: it may lack images that it had before. */
  keep: ((hasShrunk: boolean) => Promise<void>) | undefined;
  readonly #platform: Platform;
  readonly #remembers: boolean;
  readonly #recent: RecentChanges;
  readonly #listing = new Mutex();
  readonly #identities = new WeakMap<Keyring, WeakMap<Label, ImageIdentity | undefined>>();
  readonly omitted: OmittedImages;
  /** Whether listings may be of the index alone, but for the jobs that need them whole. */
  #listsIndex: boolean;
  #jobsNeedingAll = 0;
  #jobsTakingEmpty = 0;
  #wasIndexAsked = false;
  #byLocator = new Map<string, Listed>();
  #byId: Map<string, StoredImage[]> | undefined;
  /** The locators of this machine's uploads that no listing has shown yet. */
  #unlisted = new Set<string>();
  /** Undefined once this process has listed everything. */
  #recalled: RecalledImages | undefined;
  /** For the store to learn with the next listing. */
  #known: StoredImage[] | undefined;
  #dropping: Promise<void> | undefined;
  #hasDeleted = false;
  #isResumed = false;
  #listedMembers = '';
  #clockOffset = 0;
  #listedAt = -Infinity;
  #fullyListedAt = -Infinity;
  #showsDeletions = false;
  #lastListing: { started: boolean; since: number; done: Promise<void> } | undefined;

  constructor(store: Store, platform: Platform, local: LocalState | undefined, listsIndex = false) {
    this.store = store;
    this.omitted = new OmittedImages(store, () => this.now());
    this.#listsIndex = listsIndex;
    this.buffers = new BufferPool(platform);
    this.#platform = platform;
    this.#remembers = local !== undefined;
    this.#recent = new RecentChanges(this.lagMs > 0 ? local : undefined, randomId(platform, 8));
  }

  get lagMs(): number {
    return this.store.traits.listingLagMs;
  }

  /** A site's listing is a file, which says only what should have been uploaded with it. */
  get mayListAbsent(): boolean {
    return !this.store.traits.writable && this.lagMs === 0;
  }

  /** The store's clock. */
  now(): number {
    return this.#platform.now() + this.#clockOffset;
  }

  /** When the last listing began. */
  get listedAt(): number {
    return this.#listedAt;
  }

  /** Whether the last listing was a full one. A short one keeps older images, which may be gone. */
  get showsDeletions(): boolean {
    return this.#showsDeletions;
  }

  /** Whether the last listing has left out data, and all images of format 1. Nothing may be judged by its absence. */
  get isPartial(): boolean {
    return this.omitted.places.length > 0;
  }

  get #asksForIndex(): boolean {
    return this.#listsIndex && this.#jobsNeedingAll === 0;
  }

  /** Runs a task during which the catalog shows everything in the store. */
  async withAllListed<T>(task: () => Promise<T>): Promise<T> {
    this.#jobsNeedingAll++;
    try {
      if (this.isPartial || this.isRecalled || this.isResumed) await this.refresh('full');
      return await task();
    } finally {
      this.#jobsNeedingAll--;
    }
  }

  /** An empty member may be a disk that is not mounted, so it counts as away. */
  get absentMembers(): string[] {
    return this.#jobsTakingEmpty > 0 ? this.silentMembers : [...this.silentMembers, ...this.emptyMembers];
  }

  /** Runs a check or a repair, for which an empty member has lost its images and takes new ones. */
  async withEmptyMembers<T>(task: () => Promise<T>): Promise<T> {
    this.#jobsTakingEmpty++;
    try {
      return await this.withAllListed(task);
    } finally {
      this.#jobsTakingEmpty--;
    }
  }

  /** Puts the likely cause, if there is one, before a message that something is missing. */
  afterEmptyMembers(message: string): string {
    if (this.emptyMembers.length === 0) return message;
    return `The pool finds no images in ${this.emptyMembers.join(', ')}. Check that its disk is mounted. ${message}`;
  }

  /** For when the index is not enough, or anything is amiss. */
  async listAllFromNowOn(): Promise<void> {
    if (this.isPartial)
      await this.withAllListed(async () => {
        this.#listsIndex = false;
      });
    this.#listsIndex = false;
  }

  /** Whether listings are costly, and one of what is new can be trusted to add to an earlier one. */
  get canBeKept(): boolean {
    const { hasClock, members } = this.store.traits;
    return this.lagMs > 0 && !!hasClock && !members && !this.isPartial;
  }

  /** Whether it builds on an earlier process's listing, and so may show images that are long gone. */
  get isRecalled(): boolean {
    return this.#recalled !== undefined;
  }

  /** Starts from an earlier listing, and adds what is new. It reaches back at least to `since`. */
  async recall(images: StoredImage[], listedAt: number, since?: number): Promise<void> {
    for (const image of images) this.#byLocator.set(image.locator, this.#describe(image));
    this.#recalled = new RecalledImages(this.store, images);
    this.#known = images;
    this.#listsIndex = false;
    this.#listedMembers = '[]';
    this.#listedAt = listedAt;
    this.#fullyListedAt = this.now();
    await this.refresh('recent', since);
    // A clock that has gone back gives new uploads times that the listing did not cover.
    if (this.#listedAt < listedAt) await this.dropRecalled();
  }

  /** Whether the volume was opened without its store, and no listing has come since. Then nothing is known of it. */
  get isResumed(): boolean {
    return this.#isResumed;
  }

  /** Starts with no listing, but for the key images by which the volume was unlocked. */
  resume(slots: StoredImage[]): void {
    for (const image of slots) this.#byLocator.set(image.locator, this.#describe(image));
    this.#isResumed = true;
  }

  async dropRecalled(): Promise<void> {
    if (!this.isRecalled) return;
    this.#dropping ??= this.refresh('full').finally(() => {
      this.#dropping = undefined;
    });
    await this.#dropping;
  }

  /** Asks the host for those of the images that are only recalled. On any doubt, everything is listed. */
  async confirm(images: StoredImage[]): Promise<void> {
    if (this.#recalled && !(await this.#recalled.areThere(images))) await this.dropRecalled();
  }

  /** Less this machine's uploads that no listing has shown. */
  listedImages(): StoredImage[] {
    return this.all().flatMap(({ image }) => (this.#unlisted.has(image.locator) ? [] : image));
  }

  all(): Listed[] {
    return [...this.#byLocator.values()];
  }

  own(keyring: Keyring): OwnImage[] {
    const known = this.#identities.get(keyring) ?? new WeakMap();
    this.#identities.set(keyring, known);
    const own: OwnImage[] = [];
    for (const { image, label } of this.#byLocator.values()) {
      if (!label) continue;
      if (!known.has(label)) known.set(label, keyring.recognise(label));
      const identity = known.get(label);
      if (identity)
        own.push({
          id: identity.id,
          kind: identity.kind,
          dot: identity.dot,
          format: identity.format,
          image,
          label,
        });
    }
    return own;
  }

  /** Every upload of one image, in the listing's order. */
  uploadsOf(id: string): StoredImage[] {
    if (!this.#byId) {
      this.#byId = new Map();
      for (const { image, label } of this.#byLocator.values()) if (label) addTo(this.#byId, label.id, image);
    }
    const listed = this.#byId.get(id);
    if (listed) return listed;
    const found = this.omitted.found(id);
    return found ? [found] : [];
  }

  has(id: string): boolean {
    return this.uploadsOf(id).length > 0;
  }

  /** Whether a partial listing says nothing of this image. */
  omits(image: { kind?: ImageKind }): boolean {
    return this.isPartial && image.kind !== 'commit';
  }

  mayHave(image: { ids: string[]; kind: ImageKind }): boolean {
    return this.omits(image) || image.ids.some((id) => this.has(id));
  }

  /** Whether a listing shows the image, and not just this machine's note of its upload. */
  isListed(id: string): boolean {
    return this.uploadsOf(id).some(({ locator }) => !this.#unlisted.has(locator));
  }

  /** Lists the store: all of it, or what is new together with all that was stored from `since` on. */
  async refresh(scope: 'full' | 'recent', since = Infinity): Promise<void> {
    if (scope === 'full') this.omitted.listed(this.omitted.places, false);
    do {
      await this.#listInTurn(scope === 'full' ? -Infinity : since);
      await this.afterListing?.();
    } while (this.#haveMembersChanged);
  }

  get #haveMembersChanged(): boolean {
    return JSON.stringify(this.store.traits.members ?? []) !== this.#listedMembers;
  }

  /** Calls that wait for their turn share one listing. */
  #listInTurn(since: number): Promise<void> {
    if (!this.#lastListing || this.#lastListing.started) {
      const next = { started: false, since, done: Promise.resolve() };
      next.done = this.#listing.run(() => {
        next.started = true;
        const isDue =
          this.#haveMembersChanged ||
          (this.#asksForIndex ? !this.#wasIndexAsked : this.isPartial) ||
          this.now() - this.#fullyListedAt > FULL_LISTING_INTERVAL_MS;
        return this.#list(isDue || this.#byLocator.size < FITS_ONE_PAGE ? -Infinity : next.since);
      });
      this.#lastListing = next;
    }
    this.#lastListing.since = Math.min(this.#lastListing.since, since);
    return this.#lastListing.done;
  }

  /** Pages can shift and skip an image, so whatever deletes by absence lists until two listings agree. */
  async refreshUntilStable(): Promise<void> {
    let previous: string | undefined;
    for (let round = 0; round < MOST_LISTINGS_TO_AGREE; round++) {
      await this.refresh('full');
      const current = [...this.#byLocator.keys()].sort().join('\n');
      if (current === previous) return;
      previous = current;
    }
    throw new FfsError(
      'unreachable',
      'The store kept changing while it was listed. Try again when it is quieter.',
    );
  }

  async #list(from: number): Promise<void> {
    const full = from === -Infinity;
    const since = full ? undefined : Math.min(from, this.#listedAt - this.lagMs) - UPLOAD_SLACK_MS;
    const found = new Map<string, Listed>();
    const [absent, empty] = [new Set<string>(), new Set<string>()];
    const [began, askedAt] = [this.now(), this.#platform.now()];
    const listedMembers = JSON.stringify(this.store.traits.members ?? []);
    const indexOnly = this.#asksForIndex;
    let time: number | undefined;
    let places: OmittedImages['places'] = [];
    const known = this.#known;
    // Without lag, a listing shows all that came before it, even within the same millisecond.
    if (this.lagMs === 0) this.#recent.forgetOwn();
    for await (const page of this.store.list({
      since,
      ...(indexOnly && { indexOnly }),
      ...(known && { known }),
    })) {
      if (indexOnly) places = page.unlisted ?? places;
      time ??= page.time;
      // The host read its clock at some moment since it was asked, which is long ago if this process was paused.
      const [least, most] = [page.time - this.#platform.now(), page.time - askedAt];
      const offset = Math.max(least, Math.min(most, this.#clockOffset));
      // Hosts tell the time in whole seconds, so a local clock that agrees with them is the finer one.
      this.#clockOffset = Math.abs(offset) < 2 * SECOND ? 0 : offset;
      for (const member of page.absentMembers ?? []) absent.add(member);
      for (const member of page.emptyMembers ?? []) empty.add(member);
      for (const image of page.images) found.set(image.locator, this.#describe(image));
    }
    const changes = await this.#recent.since(Math.min(began, time ?? began) - this.lagMs);
    // A job may have begun meanwhile.
    if (places.length > 0 && !this.#asksForIndex) return this.#list(-Infinity);
    if (places.length === 0 && indexOnly) {
      this.#listsIndex = false;
      // A store that wraps another may pass the question on, and drop `unlisted` from the answer.
      const isInIndex = ({ image }: Listed) => image.name.startsWith(`${INDEX_FOLDER}/`);
      if (full && [...found.values()].every(isInIndex)) return this.#list(-Infinity);
    }
    this.#wasIndexAsked = indexOnly;
    this.omitted.listed(places, !this.store.traits.local);
    const isOmitted = ({ image, label }: Listed) =>
      label?.form !== LABEL_FORMS.index && places.some(({ member }) => member === image.member);
    this.#listedAt = time ?? began;
    this.#showsDeletions = full;
    if (full) [this.#fullyListedAt, this.#recalled] = [this.#listedAt, undefined];
    for (const locator of found.keys()) this.#recalled?.noteListed(locator);
    this.#known = undefined;
    for (const [locator, listed] of this.#byLocator) {
      if (
        since !== undefined &&
        listed.image.time <= since + SECOND &&
        !found.has(locator) &&
        !isOmitted(listed)
      )
        found.set(locator, listed);
    }
    const unlisted = new Set<string>();
    for (const { image, deleted } of changes) {
      if (deleted) found.delete(image.locator);
      else if (!found.has(image.locator) && !isOmitted(this.#describe(image))) {
        found.set(image.locator, this.#describe(image));
        unlisted.add(image.locator);
      }
    }
    this.#unlisted = unlisted;
    const hasReturned = this.absentMembers.some((member) => !absent.has(member));
    this.silentMembers = [...absent].filter((member) => !empty.has(member));
    this.emptyMembers = [...empty];
    const { members } = this;
    for (const [locator, { image }] of found) if (!members.includes(image.member)) found.delete(locator);
    this.#byLocator = found;
    this.#isResumed = false;
    this.#listedMembers = listedMembers;
    this.#byId = undefined;
    await this.keep?.(full);
    if (hasReturned && !full) await this.#list(-Infinity);
  }

  #describe(image: StoredImage): Listed {
    const known = this.#byLocator.get(image.locator);
    return { image, label: known?.image.label === image.label ? known.label : parseLabel(image.label) };
  }

  async put(label: string, png: Uint8Array, options?: PutOptions): Promise<StoredImage> {
    const image = await this.store.put(label, png, options);
    this.#note(image, false);
    return image;
  }

  async delete(image: StoredImage): Promise<void> {
    await this.store.delete(image.locator);
    this.#note(image, true);
  }

  #note(image: StoredImage, deleted: boolean): void {
    this.#recent.add({ image, deleted, time: this.now() });
    this.#hasDeleted ||= deleted;
    if (deleted) this.#byLocator.delete(image.locator);
    else this.#byLocator.set(image.locator, this.#describe(image));
    if (deleted) this.omitted.forget(idOfLabel(image.label));
    if (deleted) this.#unlisted.delete(image.locator);
    else if (this.lagMs > 0) this.#unlisted.add(image.locator);
    this.#byId = undefined;
  }

  /** Notes this process's changes for the machine's others, whose listings may not show them yet. */
  remember(): Promise<void> {
    return this.#recent.save();
  }

  /** Makes sure that the next process on this machine sees this one's changes, by a note or by waiting. */
  async handOver(): Promise<void> {
    await this.remember();
    if (this.#hasDeleted) await this.keep?.(true);
    this.#hasDeleted = false;
    if (!this.#remembers) await this.untilListed();
  }

  /** Waits out the lag for these images of this machine's, or for all of them. */
  async untilListed(ids?: string[]): Promise<void> {
    // An image that is out of sight has been deleted, unless it is on a member that missed the last listing.
    const isDue = (id: string) => !this.isListed(id) && (this.has(id) || this.absentMembers.length > 0);
    const isWaiting = () => (ids ? ids.some(isDue) : this.#hasUnlisted);
    const deadline = this.now() + this.lagMs;
    for (let pause = SECOND / 2; this.lagMs > 0 && isWaiting() && this.now() <= deadline; pause *= 1.5) {
      // The changes are stored, so a listing that fails is no reason to fail their command.
      await this.refresh('recent').catch(ignore);
      if (isWaiting()) await this.#platform.sleep(Math.min(pause, 20 * SECOND));
    }
  }

  get #hasUnlisted(): boolean {
    return [...this.#unlisted].some((locator) => this.#byLocator.has(locator));
  }

  /** The members of a pool that answered the last listing. Any other store is one member with no name. */
  get members(): (string | undefined)[] {
    return this.store.traits.members?.filter((member) => !this.absentMembers.includes(member)) ?? [undefined];
  }

  /** Runs a write for each member that takes writes. */
  onEveryMember(write: (member: string | undefined) => Promise<void>): Promise<void> {
    const { members } = this;
    return inParallel(members, members.length, (member) =>
      write(member).catch((error) => (member && hasCode(error, 'EROFS') ? undefined : Promise.reject(error))),
    );
  }

  /** Throws if the store is only a part of the volume's pool. */
  requireAllMembers(consequence: string): void {
    const { address, traits } = this.store;
    if (traits.partOfPool === undefined) return;
    const message = `${address} holds only a part of the pool ${traits.partOfPool}, so ${consequence}.`;
    throw new FfsError('unreachable', message, { next: 'open-pool' });
  }

  /** Throws unless every member of a pool answered the last listing. */
  requireWhole(consequence: string, absent = this.absentMembers): void {
    if (this.isResumed)
      throw new FfsError('unreachable', `The store has not answered yet, so ${consequence}.`);
    this.requireAllMembers(consequence);
    if (absent.length > 0) throw membersAway(absent, this.emptyMembers, consequence);
  }
}
