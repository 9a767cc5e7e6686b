import type { Journal } from '../api/local.ts';
import type { CommitOptions } from '../api/volume.ts';
import { ignore, Mutex } from '../async.ts';
import { seal, unseal } from '../crypto/sealing.ts';
import { type Dot, dotCodec, sameDot } from '../dot.ts';
import { decode, encode, float, list, tuple } from '../encoding/codec.ts';
import { damage, FfsError, needsFormat2 } from '../errors.ts';
import { offsetCodec, type Stream, segmentCodec, streamCodec } from '../images/image-entry.ts';
import { placesIn } from '../segments/segment-map.ts';
import { Segment } from '../segments/spool.ts';
import { carryOver, hasBaseOf, hasEdit } from './carry-over.ts';
import { dateOf } from './dating.ts';
import { formatOf, requireKnownFeatures } from './format.ts';
import { mergeStates } from './merge.ts';
import { warnIfOldWritersAreLost } from './old-writers.ts';
import type { Publisher } from './publisher.ts';
import type { Replica } from './replica.ts';
import { Seen } from './seen.ts';
import { sparesIn } from './spares.ts';
import { keptUntilOf, type State, stateCodec } from './state.ts';

interface JournalRecord {
  /** The last change in `state`. */
  edit: Dot;
  /** When the state was last known to include the store's. */
  currentAt: number;
  /** The segments that no commit had mapped, as long as they then were. */
  segments: { id: string; stream: Stream; length: number }[];
  state: State;
}

const recordCodec = tuple<JournalRecord>({
  edit: dotCodec,
  currentAt: float,
  segments: list(tuple({ id: segmentCodec, stream: streamCodec, length: offsetCodec })),
  state: stateCodec,
});

const notListedYet = () =>
  new FfsError('unreachable', 'The store does not show the last commit of a journal yet. Try again later.');

const incomplete = () =>
  new FfsError(
    'damaged',
    'A part of a journal on this machine is neither there nor in the store, so it cannot be published. ' +
      'If the store was rolled back, bring back the newer images.',
    { reason: 'journal-incomplete' },
  );

const needsStore = () => new FfsError('unreachable', 'They build on a state that only the store has.');

/** Makes changes durable on this machine, and publishes those that a dead process made durable. */
export class JournalKeeper {
  readonly #replica: Replica;
  readonly #publisher: Publisher;
  readonly #key: Uint8Array;
  readonly #syncs = new Mutex();
  #saved: Dot | undefined;
  /** Segments that nothing uses, and that the journal's record may still name. */
  #unused: Segment[] = [];

  constructor(replica: Replica, publisher: Publisher) {
    this.#replica = replica;
    this.#publisher = publisher;
    this.#key = replica.environment.keyring.key('journal');
  }

  async sync(): Promise<void> {
    const isJournaled = this.#replica.outbox.spool.journal && (await this.#syncs.run(() => this.#save()));
    if (!isJournaled) await this.#publisher.commit({ version: 'none' });
  }

  /** `forget` takes segments out of the spool. They leave the journal once its record no longer names them. */
  dropSegments(forget: () => Promise<Segment[]>): Promise<void> {
    const { spool } = this.#replica.outbox;
    return this.#syncs.run(async () => {
      const segments = await forget();
      if (!spool.journal) return;
      if (await this.#save().catch(ignore)) await spool.release(segments).catch(ignore);
      else this.#unused = [...this.#unused, ...segments];
    });
  }

  /** A commit makes every earlier record needless, so it frees what a journal was too full to let go. */
  async commit(options?: CommitOptions): Promise<void> {
    const unused = this.#unused;
    await this.#publisher.commit(options);
    if (unused.length === 0) return;
    this.#unused = this.#unused.filter((segment) => !unused.includes(segment));
    await this.#replica.outbox.spool.release(unused).catch(ignore);
  }

  /** Journals an empty change, so that a commit stays due, for this writer or for whoever finds its journal. */
  async markUnfinished(): Promise<void> {
    const replica = this.#replica;
    if (!replica.outbox.spool.journal) return;
    await replica.workspace.locked(async () => {
      await replica.flush();
      replica.amend({});
    });
    if (!(await this.#syncs.run(() => this.#save()))) throw needsStore();
  }

  /** False if some blocks went straight to the store, so that only a commit can make them count. */
  async #save(): Promise<boolean> {
    const replica = this.#replica;
    const { spool } = replica.outbox;
    const isSaved = () => !replica.unpublished || replica.unpublished === this.#saved;
    if (!replica.isChanged && replica.workspace.isIdle && isSaved()) return true;
    const { edit, state, held, segments } = await replica.workspace.locked(async () => {
      await replica.flush();
      const held = spool.segments;
      const segments = held.map(({ id, stream, length }) => ({ id, stream, length }));
      return { edit: isSaved() ? undefined : replica.unpublished, state: replica.state, held, segments };
    });
    if (!edit) return true;
    const record = encode(recordCodec, { edit, currentAt: replica.currentAt, segments, state });
    const sealed = await seal(replica.environment.platform, this.#key, record);
    await spool.withJournal(async (journal) => {
      const uncommitted = held.filter(({ id }) => spool.has(id));
      if (uncommitted.some((segment) => !segment.isHeld)) return;
      for (const segment of uncommitted) await segment.writeTo(journal);
      await journal.save(sealed);
      this.#saved = edit;
    });
    return this.#saved === edit;
  }

  /** Gives the paths whose changes could not be carried over. `onLost` gets them even if the commit then fails. */
  async recover(journal: Journal, onLost?: (paths: string[]) => void): Promise<string[]> {
    const replica = this.#replica;
    const { record: sealed, segments: present } = await journal.load();
    if (!sealed) return [];
    const { record, key } = await this.#unseal(sealed);
    const isFormer = key !== this.#key;
    const { readFeatures, writeFeatures } = record.state;
    requireKnownFeatures({ readFeatures: [...readFeatures, ...writeFeatures] }, 'A journal on this machine');
    replica.workspace.context.requireWritable('/');
    await replica.catalog.dropRecalled();
    await this.#publisher.commit();
    await this.#publisher.refresh();
    if (!isFormer) await this.#lookForItsCommits(record, present);
    if (formatOf(record.state) > formatOf(replica.state)) throw needsFormat2('A journal on this machine');
    const spares = await sparesIn(replica.environment.platform, journal, present, key);
    const losses = await this.#publisher.inTurn(async () => {
      if (await hasEdit(replica, record.edit)) return;
      // It would claim commits to the old volume that the rekey has yet to copy.
      if (isFormer && replica.state.settings.predecessor && !(await this.#isWhole(record, present))) {
        if (keptUntilOf(replica.state.settings)) throw notListedYet();
        throw new FfsError('EBUSY', 'A journal waits for an unfinished rekey.', { next: 'finish-rekey' });
      }
      const isStranded = isFormer || (await this.#hasLostItsBase(record));
      const mayLackCommit = await this.#adopt(record, journal, new Set(present), isStranded);
      if (isStranded || mayLackCommit)
        return carryOver(replica, record.state, record.edit, { spareOf: spares, mayLackCommit });
      await warnIfOldWritersAreLost(replica, replica.state, record.state.seen.tree);
      return this.#merge(record);
    });
    if (losses) onLost?.(losses);
    replica.outbox.spares.borrowed = spares;
    try {
      await this.#publisher.commit({ message: 'recovered from a journal' });
    } catch (error) {
      // A mount goes on with these changes, while any other process may now take their journal away.
      if (replica.outbox.spool.journal) await this.#syncs.run(() => this.#save()).catch(ignore);
      throw error;
    } finally {
      replica.outbox.spares.borrowed = undefined;
    }
    return losses ?? [];
  }

  /** Merges a dead process's changes without the store, and into this writer's journal. False if there are none. */
  async takeOver(journal: Journal): Promise<boolean> {
    const replica = this.#replica;
    const { outbox, trees } = replica;
    const own = outbox.spool.journal;
    const { record: sealed, segments: present } = await journal.load();
    if (!sealed) return false;
    const { record, key } = await this.#unseal(sealed);
    const { readFeatures, writeFeatures, seen, map } = record.state;
    requireKnownFeatures({ readFeatures: [...readFeatures, ...writeFeatures] }, 'A journal on this machine');
    await this.#publisher.inTurn(async () => {
      if (await hasEdit(replica, record.edit)) return;
      // Only the store can tell why a journal and the view have each seen commits that the other has not.
      const isAhead = replica.view.heads.every(({ dot }) => new Seen(trees, seen).hasRecently(dot));
      if (key !== this.#key || (own && !own.link) || !(isAhead || (await hasBaseOf(replica, record.state))))
        throw needsStore();
      const waiting: Segment[] = [];
      for (const { id, stream, length } of record.segments) {
        const range = { segment: id, offset: 0, length };
        const isMapped = [map, replica.state.map].some((entries) => placesIn(entries, range).length > 0);
        if (isMapped || outbox.spool.has(id)) continue;
        if (!present.includes(id)) throw needsStore();
        waiting.push(Segment.inJournal(own ?? journal, id, stream, length));
      }
      try {
        for (const segment of waiting) {
          await own?.link?.(journal, segment.id, segment.id);
          outbox.spool.adopt(segment);
        }
        await this.#merge(record);
      } catch (error) {
        await outbox.spool.release(waiting);
        throw error;
      }
      if (own) for (const segment of waiting) outbox.ship(segment);
      await outbox.spares.inherit(journal, present);
    });
    if (own && !(await this.#syncs.run(() => this.#save()))) throw needsStore();
    return true;
  }

  async #unseal(sealed: Uint8Array): Promise<{ record: JournalRecord; key: Uint8Array }> {
    const { environment, state } = this.#replica;
    for (const key of [
      this.#key,
      ...(state.settings.formerVolumes ?? []).map(({ journalKey }) => journalKey),
    ]) {
      const plain = await unseal(environment.platform, key, sealed);
      if (plain) return { record: decode(recordCodec, plain), key };
    }
    throw damage('A journal on this machine is corrupt, or belongs to another volume.');
  }

  /** Whether it needs no commit that is out of view. Segments leave a journal once a commit has taken them. */
  async #isWhole({ segments, state }: JournalRecord, present: string[]): Promise<boolean> {
    return segments.every(({ id }) => present.includes(id)) && hasBaseOf(this.#replica, state);
  }

  /** A commit of the dead process that is not in the view may be of format 1, which the index does not list. */
  async #lookForItsCommits(record: JournalRecord, present: string[]): Promise<void> {
    const replica = this.#replica;
    if (!replica.catalog.isPartial || (await hasEdit(replica, record.edit))) return;
    if (await this.#isWhole(record, present)) return;
    await replica.catalog.listAllFromNowOn();
    await this.#publisher.refresh();
  }

  /** Whether the store has been rolled back to before a commit that the journal builds on. */
  async #hasLostItsBase({ state, currentAt }: JournalRecord): Promise<boolean> {
    const replica = this.#replica;
    const { catalog, view } = replica;
    if (await hasBaseOf(replica, state)) return false;
    if (view.behind) throw notListedYet();
    // To carry it over would count the changes of those commits as seen and removed.
    catalog.requireWhole('the commits that a journal builds on cannot be found');
    return catalog.now() - Math.max(currentAt, dateOf(state)) >= 2 * catalog.lagMs;
  }

  /** Queues the journal's segments for upload. True if one is gone that a rollback may have taken. */
  async #adopt(record: JournalRecord, journal: Journal, present: Set<string>, isStranded: boolean) {
    const { segments, state, currentAt } = record;
    const replica = this.#replica;
    const { catalog, outbox, reader } = replica;
    const age = catalog.now() - currentAt;
    const waiting: Segment[] = [];
    let hasGap = false;
    for (const { id, stream, length } of segments) {
      const range = { segment: id, offset: 0, length };
      if (await reader.isStored(range)) continue;
      if (present.has(id)) waiting.push(Segment.inJournal(journal, id, stream, length));
      // The record's map tells nothing of a commit that took the segment later.
      else if (isStranded) hasGap ||= placesIn(state.map, range).length === 0;
      // The dead process dropped it after a commit, which has to be visible before anything builds on it.
      else if (replica.view.behind || age < 2 * catalog.lagMs) throw notListedYet();
      else if (sameDot(state.collection?.dot, replica.state.collection?.dot)) throw incomplete();
      else {
        catalog.requireWhole('the last commit of a journal cannot be found');
        hasGap = true;
      }
    }
    for (const segment of waiting) {
      outbox.spool.adopt(segment);
      outbox.ship(segment);
    }
    return hasGap && !(await this.#hasOverlappingCommit(record, present));
  }

  /**
   * Whether the view has a commit that was under way when the record was saved, and the dead process made no later one,
   * which would have taken every segment. Then only a collection or a rekey can have removed those that are gone.
   */
  async #hasOverlappingCommit({ edit, segments, state }: JournalRecord, present: Set<string>) {
    const { trees, state: current } = this.#replica;
    if (!segments.some(({ id }) => present.has(id))) return false;
    const latest = state.map.reduce((clock, { dot }) => Math.max(clock, dot.clock), 0);
    return new Seen(trees, current.seen).has({ writer: edit.writer, clock: latest + 1 });
  }

  async #merge({ state }: JournalRecord): Promise<undefined> {
    const replica = this.#replica;
    await replica.workspace.locked(async () => {
      await replica.flush();
      replica.addMapOf({ state, hot: [] });
      await replica.become(await mergeStates(replica.trees, replica.state, state));
      replica.amend({});
      replica.isUnversioned = true;
    });
  }
}
