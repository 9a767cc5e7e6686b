import type { OpenOptions } from '../api/options.ts';
import type { Platform } from '../api/platform.ts';
import { ignore } from '../async.ts';
import { Blocks } from '../blocks/blocks.ts';
import { BTrees } from '../blocks/btree.ts';
import { DedupIndex } from '../blocks/dedup-index.ts';
import { equalBytes, MIB } from '../bytes.ts';
import { type Dot, randomId, sameDot, WRITER_BYTES } from '../dot.ts';
import { type FfsError, refusal } from '../errors.ts';
import { newEntry } from '../files/attributes.ts';
import { Chunker } from '../files/chunker.ts';
import type { WriteContext } from '../files/context.ts';
import { Workspace } from '../files/workspace.ts';
import type { Catalog } from '../images/catalog.ts';
import { ImageFetcher } from '../images/image-fetcher.ts';
import { cacheShares } from '../segments/cache-shares.ts';
import { SegmentReader } from '../segments/segment-reader.ts';
import { Shelf, shelfKeyOf } from '../segments/shelf.ts';
import { LEASE_MS } from '../time.ts';
import { secretsIn } from '../tree/entry-secrets.ts';
import { Table } from '../tree/table.ts';
import type { Commit } from './commit-image.ts';
import { CommitLoader } from './commit-loader.ts';
import type { Environment } from './environment.ts';
import { formatOf } from './format.ts';
import type { HeadSource, View } from './heads.ts';
import { mergeStates, pinOf } from './merge.ts';
import { type NamedRoot, namedRootsCodec } from './named-roots.ts';
import { warnIfOldWritersAreLost } from './old-writers.ts';
import { Outbox } from './outbox.ts';
import { NO_CLOCKS, Seen, withDots } from './seen.ts';
import { DEFAULT_SETTINGS, type State } from './state.ts';

const DEFAULT_JOURNAL_BYTES = 4096 * MIB;
const MOST_OTHER_STATES = 8;

/** One writer's copy of a volume: the commits that it builds on, and its own changes on top. */
export class Replica implements HeadSource {
  readonly environment: Environment;
  readonly catalog: Catalog;
  readonly reader: SegmentReader;
  readonly trustsMap: boolean;
  readonly trees: BTrees;
  readonly commits: CommitLoader;
  readonly index: DedupIndex;
  readonly outbox: Outbox;
  readonly workspace: Workspace;
  /** The named roots. Change them only with the workspace locked. */
  roots: Table<NamedRoot>;
  /** The stored commits that it builds on. */
  view: View = { heads: [], state: undefined, behind: undefined };
  /** `view` with this writer's changes, as of the last `flush`. */
  state: State;
  /** The last change in `state` that `view` lacks. */
  unpublished: Dot | undefined;
  /** Whether the tree has changed since a version of it was kept. */
  isUnversioned = false;
  /** When `view` was last known to be the newest. */
  currentAt = -Infinity;
  /** Why nothing may be changed until the store is as this writer knew it. */
  halt: FfsError | undefined;
  /** Set by whoever publishes for it. */
  checkpoint: () => Promise<void> = async () => {};
  readonly #borrow: OpenOptions['borrow'];
  #refusal: string | undefined;
  #dot: Dot;
  #chunker: Chunker | undefined;
  /** States that are being merged, or were loaded to find a block that moved. */
  #otherStates: Pick<Commit, 'state' | 'hot'>[] = [];

  constructor(environment: Environment, options: OpenOptions) {
    const { platform, catalog, keyring } = environment;
    const caches = cacheShares(catalog.store, options.cacheBytes);
    this.environment = environment;
    this.catalog = catalog;
    this.#borrow = options.borrow;
    if (!catalog.store.traits.writable) this.#refusal = 'this store is read-only';
    else if (options.readOnly) this.#refusal = 'the volume was opened read-only';
    this.trustsMap = this.#refusal !== undefined && !catalog.store.traits.local;
    this.#dot = { writer: randomId(platform, WRITER_BYTES), clock: 1 };
    this.state = blankState(platform, this.#dot);
    this.outbox = new Outbox(environment, {
      journal: options.journal,
      journalBytes: options.journalBytes ?? DEFAULT_JOURNAL_BYTES,
      redundancy: () => this.state.settings.redundancy,
      format: () => formatOf(this.state),
      checkpoint: () => this.checkpoint(),
      storedBody: (image) => this.reader.body(image),
      isReadOnly: () => this.neverWrites !== undefined,
    });
    this.reader = new SegmentReader(
      new ImageFetcher(platform, catalog, keyring),
      {
        nearby: (range) => this.outbox.spool.read(range) ?? this.#hotBlock(range),
        isPending: (segment) => this.outbox.spool.has(segment),
        maps: () => [this.outbox.staged, this.state.map, ...this.#otherStates.map(({ state }) => state.map)],
        reload: () => this.#loadNewMaps(),
      },
      caches.images,
      options.blockCache || options.offline
        ? new Shelf(platform, shelfKeyOf(keyring.key('journal')), options.blockCache)
        : undefined,
    );
    const sink = {
      format: () => formatOf(this.state),
      compresses: () => this.state.settings.compression,
      append: this.outbox.spool.append.bind(this.outbox.spool),
    };
    const blocks = new Blocks(this.reader, sink, caches.blocks);
    this.trees = new BTrees(blocks, caches.nodes, secretsIn);
    this.commits = new CommitLoader(this.reader, keyring);
    // An index that has not been brought up to date may offer blocks that are about to be dropped.
    this.index = new DedupIndex(
      this.trees,
      () =>
        catalog.now() - this.currentAt < LEASE_MS && !this.workspace.mayShowFreed
          ? this.state
          : { index: [] },
      undefined,
      options.indexPatienceMs,
    );
    this.roots = new Table(this.trees, namedRootsCodec, undefined);
    this.workspace = new Workspace(this.#writeContext(caches.readahead), this.state);
  }

  #writeContext(readaheadBytes: number): WriteContext {
    return {
      trees: this.trees,
      readaheadBytes,
      dot: () => this.#dot,
      format: () => formatOf(this.state),
      device: () => (formatOf(this.state) > 1 ? this.environment.deviceName : undefined),
      requireWritable: (path) => {
        if (this.readOnly) throw refusal('EROFS', path, this.readOnly, this.halt?.next);
      },
      room: async (bytes) => {
        await this.outbox.room();
        await this.index.prepare(bytes);
      },
      drain: () => this.outbox.drain(),
      chunker: () => {
        const { chunkKey } = this.state;
        if (!this.#chunker || (chunkKey && !equalBytes(chunkKey, this.#chunker.key)))
          this.#chunker = new Chunker(chunkKey ?? this.environment.keyring.key('chunks'));
        return this.#chunker;
      },
      hasChunk: async (hash) => (await this.index.find(hash)) !== undefined,
      storeChunk: (plain, hash, verify) =>
        this.index.store(plain, hash, verify || this.catalog.store.traits.local, (known) =>
          this.outbox.spares.keep(known.hash, plain),
        ),
    };
  }

  get readOnly(): string | undefined {
    return this.neverWrites ?? this.halt?.message;
  }

  /** Why it is read-only, whatever the store may come to hold. */
  get neverWrites(): string | undefined {
    const { writeFeatures } = this.state;
    if (writeFeatures.length === 0) return this.#refusal;
    return `changing this volume takes features that this version of FFS lacks (${writeFeatures}); upgrade FFS`;
  }

  get context(): WriteContext {
    return this.workspace.context;
  }

  get dot(): Dot {
    return this.#dot;
  }

  /** Whether anything has changed since the last `flush`. */
  get isChanged(): boolean {
    return this.workspace.isChanged || this.roots.isChanged;
  }

  close(): Promise<void> {
    this.#refusal = 'the volume is closed';
    return this.outbox.queue.close();
  }

  /** A journal may use blocks that only its mount still has. At other times those would hide damage. */
  async withMountsShelves<T>(task: () => Promise<T>): Promise<T> {
    const { reader, environment } = this;
    const { platform, keyring } = environment;
    const own = { id: keyring.volumeId, journalKey: keyring.key('journal') };
    const lent: Shelf[] = [];
    for (const { id, journalKey } of [own, ...(this.state.settings.formerVolumes ?? [])]) {
      const blocks = await this.#borrow?.(id);
      if (blocks) lent.push(new Shelf(platform, shelfKeyOf(journalKey), blocks));
    }
    reader.shelves = [...reader.shelves, ...lent];
    return task().finally(() => {
      reader.shelves = reader.shelves.filter((shelf) => !lent.includes(shelf));
    });
  }

  /** The state with every change made so far. */
  snapshot(): Promise<State> {
    return this.workspace.locked(async () => {
      await this.flush();
      return this.state;
    });
  }

  #hotBlock({ segment, offset }: { segment: string; offset: number }): Uint8Array | undefined {
    for (const { hot } of [...this.view.heads, ...this.#otherStates]) {
      for (const block of hot) if (block.offset === offset && block.segment === segment) return block.sealed;
    }
    return undefined;
  }

  addMapOf(commit: Pick<Commit, 'state' | 'hot'>): void {
    if (!this.#otherStates.includes(commit)) this.#otherStates = [commit, ...this.#otherStates];
  }

  /** Runs a task that also finds blocks through these commits' maps. */
  withMapsOf<T>(commits: Pick<Commit, 'state' | 'hot'>[], task: () => Promise<T>): Promise<T> {
    const added = commits.map(({ state, hot }) => ({ state, hot }));
    for (const commit of added) this.addMapOf(commit);
    return task().finally(() => {
      this.#otherStates = this.#otherStates.filter((other) => !added.includes(other));
    });
  }

  /** Takes no lock and merges nothing, since the read that asks may hold the lock. */
  async #loadNewMaps(): Promise<void> {
    await this.catalog.refresh('full');
    const states = [this.state];
    for (const listed of this.commits.listed().slice(0, MOST_OTHER_STATES)) {
      if (states.some(({ seen }) => new Seen(this.trees, seen).hasRecently(listed.dot))) continue;
      const commit = await this.commits.load(listed).catch(ignore);
      if (!commit) continue;
      this.addMapOf(commit);
      states.push(commit.state);
    }
  }

  /** With the lock held: makes a change to the state itself, as this writer's next. */
  amend(patch: Partial<State>): void {
    const dot = this.#dot;
    const clock = Math.max(this.state.clock, patch.clock ?? 0, dot.clock);
    this.state = { ...this.state, ...patch, clock, seen: withDots(patch.seen ?? this.state.seen, [dot]) };
    this.unpublished = dot;
    this.#dot = { writer: dot.writer, clock: clock + 1 };
    if ('roots' in patch) this.roots = new Table(this.trees, namedRootsCodec, patch.roots);
  }

  /** With the lock held: brings `state` up to date with every change made. */
  async flush(): Promise<void> {
    const tree = await this.workspace.takeChanges();
    if (tree) this.isUnversioned = true;
    if (tree) this.amend({ root: tree.root, links: tree.links });
    if (this.workspace.usesOlderBlocks) this.amend({ pins: [...this.state.pins, pinOf(this.state)] });
    this.workspace.usesOlderBlocks = false;
    if (this.roots.isChanged) this.amend({ roots: await this.roots.write() });
  }

  /** Goes on from newer commits, with this writer's own changes on top. */
  moveTo(view: View & { state: State }): Promise<void> {
    return this.workspace.locked(async () => {
      await this.flush();
      if (this.unpublished && (await new Seen(this.trees, view.state.seen).has(this.unpublished))) {
        this.unpublished = undefined;
      }
      const sides = [...view.heads.map(({ state }) => state), ...(this.unpublished ? [this.state] : [])];
      for (const { collection, seen } of sides)
        if (!sameDot(collection?.dot, view.state.collection?.dot))
          await warnIfOldWritersAreLost(this, view.state, seen.tree);
      const state = this.unpublished ? await mergeStates(this.trees, view.state, this.state) : view.state;
      this.view = view;
      await this.become(state);
    });
  }

  /** Goes on as a new writer. Under its old name it would claim to have seen all that it has ever changed. */
  renameWriter(): void {
    this.#dot = { writer: randomId(this.environment.platform, WRITER_BYTES), clock: 1 };
  }

  /** With the lock held, and after `flush`: takes a state that includes this one. */
  async become(state: State): Promise<void> {
    if (!sameDot(this.state.collection?.dot, state.collection?.dot)) {
      this.workspace.afterCollection();
      this.workspace.mayShowFreed = false;
    }
    this.state = state;
    this.#dot = { writer: this.#dot.writer, clock: Math.max(this.#dot.clock, state.clock + 1) };
    this.roots = new Table(this.trees, namedRootsCodec, state.roots);
    this.#otherStates = [];
    this.index.runsChanged();
    await this.workspace.switchTo(state);
  }
}

function blankState(platform: Platform, dot: Dot): State {
  return {
    time: 0,
    clock: 0,
    seen: NO_CLOCKS,
    root: [newEntry(platform, 'directory', dot, {})],
    settings: { ...DEFAULT_SETTINGS, dot },
    map: [],
    index: [],
    pins: [],
    readFeatures: [],
    writeFeatures: [],
  };
}
