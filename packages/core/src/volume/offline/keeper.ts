import type { Journal } from '../../api/local.ts';
import type { OfflineCopy, OfflineStorage, PinnedPath } from '../../api/offline.ts';
import { inParallel, Mutex } from '../../async.ts';
import { addressOf, type Ref } from '../../blocks/ref.ts';
import { equalBytes, MIB } from '../../bytes.ts';
import type { JournalKeeper } from '../../commits/journal-keeper.ts';
import type { Writer } from '../../engine/writer.ts';
import { type FfsError, hasCode, ignoring, refusal } from '../../errors.ts';
import { naming } from '../../files/context.ts';
import { removedPasswords } from '../../keys/removed.ts';
import { slotsByPassword } from '../../keys/slots.ts';
import { pathOf, splitPath } from '../../paths.ts';
import type { Shelf } from '../../segments/shelf.ts';
import { HOUR } from '../../time.ts';
import { WorkingTree } from '../../tree/working-tree.ts';
import type { LostWrites } from '../lost-writes.ts';
import { type KeptSlot, type KeptView, Records } from './records.ts';
import { contentsAt, foldersOf, type Walk } from './walks.ts';

const BATCH_BYTES = 16 * MIB;
const BATCH_BLOCKS = 1024;
const READS_AT_ONCE = 8;
const FEWEST_TO_PRUNE = 256;

const isWithin = (path: string, folder: string) => folder === '/' || `${path}/`.startsWith(`${folder}/`);

/** Keeps an open volume's offline copy current. */
export class Keeper implements OfflineCopy {
  readonly #engine: Writer;
  readonly #journal: JournalKeeper;
  readonly #lostWrites: LostWrites;
  readonly #storage: OfflineStorage;
  readonly #shelf: Shelf;
  readonly #records: Records;
  /** A long download of pinned files must not hold up the folders, which a journal may build on. */
  readonly #turns = { folders: new Mutex(), contents: new Mutex(), pins: new Mutex() };
  /** The nodes below which all is kept, so that a walk costs only what has changed. */
  #whole = { folders: new Set<string>(), contents: new Set<string>(), losses: 0 };
  #saved: KeptView | undefined;
  /** Taken away since the present download began. */
  #unpinned: string[] = [];
  #pruned = { count: 0, time: -Infinity };

  constructor(
    engine: Writer,
    journal: JournalKeeper,
    lostWrites: LostWrites,
    storage: OfflineStorage,
    shelf: Shelf,
  ) {
    const { platform, keyring } = engine.environment;
    this.#engine = engine;
    this.#journal = journal;
    this.#lostWrites = lostWrites;
    this.#storage = storage;
    this.#shelf = shelf;
    const volume = { id: keyring.volumeId, journalKey: keyring.key('journal') };
    this.#records = new Records(platform, storage.records, volume);
  }

  async takeOver(journal: Journal): Promise<void> {
    if (await this.#journal.takeOver(journal)) await this.#lostWrites.afterTakeOver();
  }

  update(facts: Uint8Array): Promise<void> {
    return this.#turns.folders.run(() => this.#update(facts));
  }

  async #update(facts: Uint8Array): Promise<void> {
    const { catalog, environment, trees, view, isHalted } = this.#engine;
    if (catalog.isResumed || isHalted) return;
    const { heads } = view;
    const states = heads.map(({ state }) => state);
    // Damage is passed over: such a folder cannot be read with the store either.
    await this.#keep(foldersOf(trees, states), 'folders');
    const saved = this.#saved;
    if (!saved) await this.#inherit();
    const isSame = saved?.heads.length === heads.length && heads.every((head) => saved.heads.includes(head));
    if (!isSame || !equalBytes(saved.facts, facts)) {
      const kept = { heads, facts, listsIndex: catalog.isPartial, savedAt: environment.platform.now() };
      await this.#records.saveView(kept);
      this.#saved = kept;
    }
    await this.#keepSlots();
  }

  /** One key image of each password. Those of a removed password go. */
  async #keepSlots(): Promise<void> {
    const { environment, reader } = this.#engine;
    const [before, removed] = [await this.#records.slots(), await removedPasswords(this.#engine)];
    const slots: KeptSlot[] = [];
    for (const [id, images] of slotsByPassword(environment)) {
      if (removed.has(id)) continue;
      let slot = before.find(({ label }) => images.some(({ image }) => image.label === label));
      for (const upload of images) {
        if (slot) break;
        const { label, locator } = upload.image;
        if (await reader.fetcher.verifiedPayload(upload).catch(ignoring('image-missing', 'damaged')))
          slot = { label, png: (await environment.catalog.store.get(locator)).bytes };
      }
      if (slot) slots.push(slot);
    }
    const isSame = slots.length === before.length && slots.every((slot) => before.includes(slot));
    if (!isSame && slots.length > 0) await this.#records.saveSlots(slots);
  }

  /** Takes over the pins from before a rekey, and removes what the old keys would still open. */
  async #inherit(): Promise<void> {
    const { environment, state } = this.#engine;
    for (const former of state.settings.formerVolumes ?? []) {
      const records = new Records(environment.platform, this.#storage.records, former);
      const pins = await records.pins();
      if (pins.length > 0) await this.#changePins((own) => [...own, ...pins]);
      await records.remove();
    }
  }

  #changePins(change: (pins: string[]) => string[]): Promise<void> {
    return this.#turns.pins.run(async () => this.#records.savePins(change(await this.#records.pins())));
  }

  async pin(given: string): Promise<void> {
    const names = splitPath(given);
    const tree = new WorkingTree(this.#engine.trees, await this.#engine.snapshot());
    if (!(await tree.find(names))) throw refusal('ENOENT', given);
    await this.#changePins((pins) => [...pins, pathOf(names)]);
  }

  async unpin(given: string): Promise<string[]> {
    const path = pathOf(splitPath(given));
    const pins = await this.#records.pins();
    const above = pins.find((pin) => pin !== path && isWithin(path, pin));
    const taken = pins.filter((pin) => isWithin(pin, path));
    if (taken.length === 0)
      throw refusal('EINVAL', path, above ? `is pinned only as a part of ${above}` : 'is not pinned');
    await this.#changePins((present) => present.filter((pin) => !taken.includes(pin)));
    this.#unpinned.push(...taken);
    this.#pruned.time = -Infinity;
    return taken;
  }

  fetchPinned(only?: string): Promise<void> {
    return this.#turns.contents.run(async () => {
      const failures: unknown[] = [];
      this.#unpinned = [];
      for (const path of only === undefined ? await this.#records.pins() : [only]) {
        const walk = contentsAt(this.#engine.trees, this.#engine.state, path);
        const isWanted = () => !this.#unpinned.includes(path);
        failures.push(await this.#keep(walk, 'contents', isWanted).catch((error) => error));
      }
      const failure = failures.find(Boolean);
      if (failure) throw failure;
    });
  }

  #wholeNodes(kind: 'folders' | 'contents'): Set<string> {
    const { losses } = this.#shelf;
    if (losses !== this.#whole.losses) this.#whole = { folders: new Set(), contents: new Set(), losses };
    return this.#whole[kind];
  }

  /** Keeps all that a walk reaches. It goes on past damage, and gives the first. */
  async #keep(walk: Walk, kind: 'folders' | 'contents', isWanted = () => true) {
    const { reader, trees } = this.#engine;
    const shelf = this.#shelf;
    const whole = this.#wholeNodes(kind);
    const visited: string[] = [];
    let damage: FfsError | undefined;
    let batch: { ref: Ref; path: string }[] = [];
    let batchBytes = 0;
    const unreadable = (error: FfsError, path: string) => {
      damage ??= naming(path, error) as FfsError;
    };
    const keep = async ({ ref, path }: (typeof batch)[number]) => {
      try {
        await shelf.keep(ref, await trees.blocks.readSealed(ref, 'uncached'));
      } catch (error) {
        if (!hasCode(error, 'damaged')) throw error;
        unreadable(error, path);
      }
    };
    const flush = async () => {
      const due = isWanted() ? batch : [];
      [batch, batchBytes] = [[], 0];
      await reader.prefetch(due.map(({ ref }) => ref)).catch(ignoring('damaged'));
      await inParallel(due, READS_AT_ONCE, keep);
    };
    await walk({
      unreadable,
      skipsNode: (ref) => whole.has(addressOf(ref)) || !isWanted(),
      async block(ref, role, path) {
        if (role === 'node') visited.push(addressOf(ref));
        if (role === 'thumbnail' || shelf.isKept(ref)) return;
        if (role === 'node') return keep({ ref, path });
        batchBytes += ref.length;
        if (batch.push({ ref, path }) >= BATCH_BLOCKS || batchBytes >= BATCH_BYTES) await flush();
      },
    });
    await flush();
    await shelf.settle();
    if (!damage && isWanted()) for (const address of visited) whole.add(address);
    return damage;
  }

  async pins(): Promise<PinnedPath[]> {
    const { trees, state, reader } = this.#engine;
    const whole = this.#wholeNodes('contents');
    const pins: PinnedPath[] = [];
    for (const path of await this.#records.pins()) {
      let complete = true;
      const isHere = (ref: Ref) => {
        complete &&= this.#shelf.isKept(ref) || reader.isPending(ref);
        return complete;
      };
      await contentsAt(
        trees,
        state,
        path,
      )({
        skipsNode: (ref) => whole.has(addressOf(ref)) || !isHere(ref),
        block: (ref, role) => void (role === 'data' && isHere(ref)),
      });
      const shown = await new WorkingTree(trees, state).find(splitPath(path));
      pins.push({ path, bytes: shown?.entry.size, complete });
    }
    return pins;
  }

  get isUntidy(): boolean {
    const { count, time } = this.#pruned;
    const added = this.#shelf.keptCount - count;
    const age = this.#engine.environment.platform.now() - time;
    return time === -Infinity || added > Math.max(FEWEST_TO_PRUNE, count / 4) || (added > 0 && age > HOUR);
  }

  prune(): Promise<void> {
    const { contents, folders } = this.#turns;
    return contents.run(() => folders.run(() => this.#prune()));
  }

  async #prune(): Promise<void> {
    const { trees, state, environment, publisher, isHalted } = this.#engine;
    const shelf = this.#shelf;
    // Another process may have saved the record last.
    const kept = await this.#records.view();
    if (!kept || publisher.isDirty || isHalted || this.#lostWrites.isRescueDue) return;
    for (const { id } of state.settings.formerVolumes ?? []) {
      const blocks = this.#storage.blocksOf(id);
      for (const name of await blocks.names()) await blocks.delete(name);
    }
    const states = [state, ...kept.heads.map((head) => head.state)];
    const pinned = (await this.#records.pins()).map((path) => contentsAt(trees, state, path));
    const needed = new Set<string>();
    for (const walk of [foldersOf(trees, states), ...pinned])
      await walk({ block: (ref) => void needed.add(shelf.nameOf(ref)), unreadable() {} });
    this.#whole = { folders: new Set(), contents: new Set(), losses: shelf.losses };
    await shelf.keepOnly(needed);
    this.#pruned = { count: shelf.keptCount, time: environment.platform.now() };
  }
}
