import { ignore } from '../async.ts';
import type { Dot } from '../dot.ts';
import { FfsError, hasCode } from '../errors.ts';
import { newIds } from '../images/batch.ts';
import { type ImageEntry, idOf } from '../images/image-entry.ts';
import { type Parcel, Repacker } from '../segments/parcel.ts';
import { lengthOf } from '../segments/ranges.ts';
import { isSettled, shouldSpill, writePages } from '../segments/segment-map.ts';
import { LEASE_MS } from '../time.ts';
import { buildCommit, type Commit } from './commit-image.ts';
import { chooseFolds, fold } from './folding.ts';
import { formatOf, formatOfKeys } from './format.ts';
import { hotBlocks } from './hot-blocks.ts';
import { type Shipment, SMALL_IMAGE_BYTES } from './outbox.ts';
import type { Replica } from './replica.ts';
import { withDots } from './seen.ts';
import type { State } from './state.ts';

/** Every later commit repeats a commit's extents, so a fold with more gets a data image of its own. */
const MOST_CARRIED_EXTENTS = 384;

/** What collection or repair changes in the map, besides the images that it has added to the batch. */
export interface Rearrangement {
  removed: Set<string>;
  /** Copied blocks that were too few for an image of their own. */
  leftover: Parcel;
}

type Built = { commit: Commit; body: Uint8Array[] };

export function isPastLease({ catalog }: Replica, time: number | undefined): boolean {
  return time !== undefined && catalog.now() - time > LEASE_MS;
}

const tookTooLong = () =>
  new FfsError('unreachable', 'Storing a commit took over a day, so it must be made again. Try again.');

/** A commit that has been decided on. Until it is stored or given up, no other is made and nothing is merged. */
export class PendingCommit {
  readonly shipment: Shipment;
  /** The last change that it holds. */
  readonly edit: Dot | undefined;
  /** Whether the store has answered every attempt so far by saying that it is full. */
  isRefused: boolean | undefined;
  /** It arrived late, while a member was away. Given up unjudged, it might leave every other device behind. */
  isInDoubt = false;
  readonly #replica: Replica;
  readonly #listedAt: number;
  #state: State;
  /** Whether the map in the state has its folds and pages. */
  #isPacked = false;
  #built: Built | undefined;
  /** Whether the commit's own image has been queued, and not withdrawn since. */
  #isSent = false;

  /** With the replica's lock held: takes all that it has flushed. */
  constructor(replica: Replica) {
    this.#replica = replica;
    this.#state = replica.state;
    this.#listedAt = replica.currentAt;
    this.edit = replica.unpublished;
    this.shipment = replica.outbox.cut(replica.state.clock);
  }

  get isExpired(): boolean {
    return [this.#listedAt, this.shipment.batch.firstUploadAt].some((time) =>
      isPastLease(this.#replica, time),
    );
  }

  /** Its own images, once they may have reached the store. */
  get ids(): string[] {
    return this.#built?.commit.entry.ids ?? [];
  }

  rearrange({ removed, leftover }: Rearrangement): void {
    this.#state = { ...this.#state, map: this.#state.map.filter((entry) => !removed.has(idOf(entry))) };
    this.#carry(leftover);
  }

  /** Copied blocks go in the commit's own image while it stays small. */
  #carry(copied: Parcel): void {
    const { parcel, batch } = this.shipment;
    const extents = parcel.extents.length + copied.extents.length;
    if (parcel.size + copied.size <= SMALL_IMAGE_BYTES && extents <= MOST_CARRIED_EXTENTS)
      parcel.append(copied);
    else if (copied.size > 0) copied.moveTo(batch);
  }

  async #pack(): Promise<void> {
    const { catalog, commits, view, outbox } = this.#replica;
    const { batch, dot, parcel } = this.shipment;
    const state = this.#state;
    const chosen = view.behind ? [] : chooseFolds(catalog, state);
    const repacker = new Repacker({ batch, limitOf: (stream) => outbox.limitOf(stream) });
    const folded = await fold(commits, chosen, repacker);
    const fitsInCommit =
      parcel.size + lengthOf(folded.flatMap(({ extents }) => extents)) <= SMALL_IMAGE_BYTES;
    this.#carry(repacker.finish(fitsInCommit ? Infinity : undefined));
    batch.closeStripe();
    const isGone = (image: ImageEntry) => image.stream === 'metadata' && !catalog.mayHave(image);
    // If more is gone than the fold has saved, the map keeps all of that, so that other devices see the rollback.
    const isMended = state.map.filter(isGone).every((entry) => folded.includes(entry));
    const retired = isMended ? folded : folded.filter((entry) => !isGone(entry));
    let map = [...state.map.filter((entry) => !retired.includes(entry)), ...batch.entries];
    if (shouldSpill(map)) {
      writePages(batch, map.filter(isSettled));
      map = [...new Set([...map, ...batch.entries])].filter((entry) => !isSettled(entry));
    }
    this.#state = { ...state, map, clock: dot.clock, seen: withDots(state.seen, [dot]) };
    this.#isPacked = true;
  }

  async #build(): Promise<Built> {
    const { environment, trees, outbox } = this.#replica;
    const { dot, batch, parcel } = this.shipment;
    if (!this.#isPacked) await this.#pack();
    const state = this.#state;
    const hot = await hotBlocks(trees, state, parcel, batch.entries.length > 0);
    await outbox.queue.finish(batch.jobs);
    const ids = newIds(environment.platform, state.settings.redundancy.parity + 1);
    return buildCommit(environment.platform, environment.keyring, { dot, ids, state, hot, parcel });
  }

  /** May be called again after a failure: the same images are then sent, and duplicates do no harm. */
  async upload(): Promise<Built> {
    const { batch } = this.shipment;
    this.#built ??= await this.#build();
    const { commit, body } = this.#built;
    if (!this.#isSent) {
      const { ids } = commit.entry;
      const unexpiredBody = async () => {
        if (!this.isExpired) return body;
        throw tookTooLong();
      };
      batch.upload(commit.entry, unexpiredBody, { group: ids.length > 1 ? ids[0] : undefined, urgent: true });
      this.#isSent = true;
    }
    await this.#replica.outbox.queue.finish(batch.jobs).catch((error) => {
      this.isRefused = (this.isRefused ?? true) && hasCode(error, 'full');
      throw error;
    });
    if (formatOf(commit.state) === 1) await this.#requireOnTime();
    return this.#built;
  }

  /** A device may sleep in mid-upload. A day after an upgrade, nobody looks for a commit of format 1 any more. */
  async #requireOnTime(): Promise<void> {
    const { catalog, environment } = this.#replica;
    const uploads = this.ids.flatMap((id) => catalog.uploadsOf(id));
    // This device's clock may have stood still meanwhile, until a listing puts it right.
    if (!this.isExpired && uploads.every(({ time }) => time - this.#listedAt <= LEASE_MS)) return;
    await catalog.refresh('recent');
    if (this.isExpired && formatOfKeys(environment) === 2) throw tookTooLong();
  }

  /** Deletes the commit's own image. One that cannot be read whole would leave every other device behind. */
  async withdraw(): Promise<void> {
    const { catalog } = this.#replica;
    this.#isSent = false;
    for (const image of this.ids.flatMap((id) => catalog.uploadsOf(id)))
      await catalog.delete(image).catch(ignore);
  }
}
