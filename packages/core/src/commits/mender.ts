import { type Item, type Root, sameRoot } from '../blocks/btree.ts';
import type { Ref } from '../blocks/ref.ts';
import { sumOf } from '../collections.ts';
import { type Dot, laterDot } from '../dot.ts';
import { decode } from '../encoding/codec.ts';
import { isWithin, joinPath, MAX_NAME_BYTES } from '../paths.ts';
import { distinctVersions } from '../tree/conflicts.ts';
import { contentsOf, emptied, totalsOf, versionsIn, withChildren } from '../tree/directory.ts';
import { type Entry, isDirectory, restamped, versionsCodec } from '../tree/entry.ts';
import { Table } from '../tree/table.ts';
import type { Tree } from '../tree/working-tree.ts';
import { FileMender, type Mending } from './file-mender.ts';
import { type Gap, SurvivingBlocks } from './surviving-blocks.ts';

const PARTIAL = '.partial';

/** For two entries of one name. Folders become one, whatever their ids. */
const standsFor = (a: Entry, b: Entry) => a.id === b.id || (isDirectory(a) && isDirectory(b));

/** How many files and folders the versions of one name are, with all below them. */
const countOf = (versions: Entry[]) =>
  sumOf(distinctVersions(versions), (entry) => 1 + totalsOf(entry).files + totalsOf(entry).directories);

/** All versions of a folder hold the same listing, even those that the store has seen, and a merge may read any. */
const withListingOf = (folder: Entry, versions: Entry[]) =>
  versions.map((one) => (isDirectory(one) ? { ...one, ...contentsOf(folder) } : one));

/**
 * Mends a tree whose unpublished blocks are at hand while the blocks that it shared with the store are gone, as
 * after a rekey or a rollback. Only what the store has not seen is mended, since a merge keeps nothing else.
 */
export class Mender {
  /** The paths that could not be made whole. */
  readonly losses: string[] = [];
  /** The paths that stay although the tree under repair may lack them, since a lost listing leaves that in doubt. */
  readonly spared: string[] = [];
  readonly #with: Mending;
  /** The paths of each folder, by its id. */
  readonly #folderPaths = new Map<string, Set<string>>();
  /** The moved folders whose listings were filled from the present. */
  readonly #refilled: string[] = [];
  /** The ids of the hard-linked files that are whole. */
  readonly #linked = new Set<string>();
  /** What is left of the others. */
  readonly #linkRemains = new Map<string, Entry[]>();
  readonly #blocks: SurvivingBlocks;
  readonly #files: FileMender;
  readonly #tree: Tree;

  constructor(mending: Mending, tree: Tree) {
    this.#with = mending;
    this.#blocks = new SurvivingBlocks(mending.trees);
    this.#files = new FileMender(mending, tree);
    this.#tree = tree;
  }

  async mend(): Promise<Tree> {
    const { present } = this.#with;
    const { root, links } = this.#tree;
    const spares = !this.#with.hasBase && (await this.#hasLostListing(root));
    const mendedLinks = await this.#links(links);
    const { whole } = await this.#versions(root, present.root, undefined, '/');
    this.#nameOvertakenMoves();
    return {
      root: spares ? await this.#spare(whole, present.root, undefined, '/') : whole,
      links: mendedLinks,
    };
  }

  /** A moved folder is also at its old path if it was changed there meanwhile. The present no longer has what moved. */
  #nameOvertakenMoves(): void {
    for (const paths of this.#folderPaths.values()) {
      for (const path of paths.size > 1 ? paths : []) {
        const hasAny = (others: string[]) => others.some((other) => isWithin(other, path));
        if (hasAny(this.#refilled) && !hasAny(this.losses)) this.losses.push(path);
      }
    }
  }

  /** Whether a folder that has changed since the store's state cannot be listed whole. */
  async #hasLostListing(versions: Entry[]): Promise<boolean> {
    for (const { dot, tree } of versions.filter(isDirectory)) {
      if (await this.#with.seen.has(dot)) continue;
      const { items, gaps } = await this.#blocks.remains(tree);
      if (gaps.length > 0) return true;
      for (const item of items) if (await this.#hasLostListing(versionsIn(item))) return true;
    }
    return false;
  }

  /** Adds to a mended folder what the present has at its path, even if that is in another folder of the same name. */
  async #spare(versions: Entry[], samePath: Entry[], floor: Dot | undefined, path: string): Promise<Entry[]> {
    const { trees, seen, own } = this.#with;
    let folder: Entry | undefined;
    for (const entry of versions.filter(isDirectory))
      if (!(await seen.has(laterDot(entry.dot, laterDot(entry.placed, floor))))) folder ??= entry;
    const stored = samePath.find(isDirectory);
    if (!folder || !stored) return versions;
    const children = new Map<string, Entry[]>();
    for await (const item of this.#blocks.itemsIn(stored.tree, {})) {
      const value = await trees.get(folder.tree, item.key);
      const [ours, theirs] = [value ? decode(versionsCodec, value) : [], versionsIn(item)];
      const childPath = joinPath(path, item.key);
      const kept = await this.#spare(ours, theirs, laterDot(folder.placed, floor), childPath);
      // Another file may have taken the name of one that moved.
      const absent = theirs.filter((entry) => !kept.some((other) => standsFor(other, entry)));
      if (kept !== ours || absent.length > 0) children.set(item.key, [...kept, ...absent]);
      if (absent.length > 0 && (await own.has(absent[0].dot))) this.spared.push(childPath);
    }
    return withListingOf(await withChildren(trees, folder, children), versions);
  }

  /** The store's version of a file that was moved and cannot be made whole. The merge removes it from its old path. */
  async #lastStored([entry]: Entry[], samePath: Entry[]): Promise<Entry[]> {
    if (!entry || samePath.some(({ id }) => id === entry.id)) return [];
    const stored = await this.#files.counterpart(entry, samePath);
    if (!stored || !(await this.#with.own.has(stored.dot))) return [];
    return [{ ...restamped(stored, entry.dot), placed: entry.placed }];
  }

  async #withCarriedDots(versions: Entry[]): Promise<Entry[]> {
    const { carriedDot } = this.#with;
    const carried: Entry[] = [];
    for (const entry of versions) {
      const placed = entry.placed && (await carriedDot(entry.placed));
      carried.push({ ...entry, dot: await carriedDot(entry.dot), placed });
    }
    return carried;
  }

  /** `floor` is when the latest of the folders above came to its path. */
  async #versions(versions: Entry[], samePath: Entry[], floor: Dot | undefined, path: string) {
    const [whole, partial]: Entry[][] = [[], []];
    let folder: Entry | undefined;
    for (const entry of versions) {
      const placed = laterDot(entry.placed, floor);
      if (isDirectory(entry))
        this.#folderPaths.set(entry.id, (this.#folderPaths.get(entry.id) ?? new Set<string>()).add(path));
      if (await this.#with.seen.has(laterDot(entry.dot, placed))) whole.push(entry);
      else if (isDirectory(entry)) {
        folder ??= await this.#folder(entry, samePath, placed, path);
        whole.push(entry);
      } else if (entry.kind === 'link') {
        const remains = this.#linkRemains.get(entry.id);
        if (!remains && this.#linked.has(entry.id)) whole.push(entry);
        else partial.push(...(remains?.map((file) => restamped(file, entry.dot)) ?? [entry]));
      } else {
        const { file, isWhole } = await this.#files.mend(entry, samePath);
        (isWhole ? whole : partial).push(file);
      }
    }
    const mended = folder ? withListingOf(folder, whole) : whole;
    return { whole: await this.#withCarriedDots(mended), partial: await this.#withCarriedDots(partial) };
  }

  async #folder(folder: Entry, samePath: Entry[], placed: Dot | undefined, path: string): Promise<Entry> {
    const { trees, seen } = this.#with;
    const { items, gaps } = await this.#blocks.remains(folder.tree);
    const hasMoved = placed && !(await seen.has(placed));
    const stored =
      hasMoved && gaps.length > 0
        ? await this.#files.counterpart(folder, samePath)
        : samePath.find(isDirectory);
    const lossCount = this.losses.length;
    const children = new Map<string, Entry[]>();
    for (const gap of gaps)
      for await (const item of this.#blocks.itemsIn(stored?.tree, gap))
        children.set(item.key, versionsIn(item));
    if (stored?.tree && gaps.length > 0 && this.#with.hasBase)
      for (const name of await this.#removedBeside(gaps, items, folder, stored.tree, path))
        children.delete(name);
    for (const item of items) {
      const value = await trees.get(stored?.tree, item.key);
      const theirs = value ? decode(versionsCodec, value) : [];
      const childPath = joinPath(path, item.key);
      const { whole, partial } = await this.#versions(versionsIn(item), theirs, placed, childPath);
      children.set(item.key, [
        ...(whole.length > 0 ? whole : theirs),
        ...(await this.#lastStored(partial, theirs)),
      ]);
      if (partial.length === 0) continue;
      this.losses.push(childPath);
      const isTaken = (name: string) => children.has(name) || items.some(({ key }) => key === name);
      const remains = partial.filter(({ chunks, tree }) => chunks || tree);
      if (remains.length > 0) children.set(partialName(item.key, isTaken), remains);
    }
    const mended = await withChildren(trees, emptied(folder), children);
    if (!hasMoved || gaps.length === 0) return mended;
    this.#refilled.push(path);
    // The gaps were filled from the present, where files may have been replaced or removed since the move.
    const isShort = async () => (await this.#countKnownFiles(mended)) < totalsOf(folder).files;
    if (!stored || (this.losses.length === lossCount && (await isShort()))) this.losses.push(path);
    return mended;
  }

  /**
   * A gap reaches to the next node, and so covers the names that were removed from the start of that. They lie beyond
   * the gap's copy in the present. Gives them if the folder's totals confirm it, and otherwise names them as spared.
   */
  async #removedBeside(gaps: Gap[], items: Item[], folder: Entry, stored: Ref, path: string) {
    const { trees, own } = this.#with;
    const beyond: string[] = [];
    let count = sumOf(items, (item) => countOf(versionsIn(item)));
    for (const gap of gaps) {
      let copy: Ref | undefined;
      for await (const item of this.#blocks.itemsIn(stored, gap)) {
        const level = gap.height === undefined ? 0 : -1 - gap.height;
        const node = (await trees.pathTo(stored, item.key)).at(level) ?? stored;
        copy ??= node;
        const known: Entry[] = [];
        for (const entry of versionsIn(item))
          if (await own.has(laterDot(entry.dot, entry.placed))) known.push(entry);
        if (sameRoot(node, copy)) count += countOf(known);
        else if (known.length > 0) beyond.push(item.key);
        // What another device has put there since stays.
        if (known.length > 0 && known.length < versionsIn(item).length) count = Number.NaN;
      }
    }
    const expected = countOf([folder]) - 1;
    if (count === expected) return beyond;
    this.spared.push(...beyond.map((name) => joinPath(path, name)));
    if (count > expected) this.spared.push(`some names in ${path}`);
    return [];
  }

  async #countKnownFiles({ tree }: Entry): Promise<number> {
    let count = 0;
    for await (const item of this.#blocks.itemsIn(tree, {})) {
      for (const entry of distinctVersions(versionsIn(item)))
        count += isDirectory(entry)
          ? await this.#countKnownFiles(entry)
          : +(await this.#with.own.has(entry.dot));
    }
    return count;
  }

  async #links(links: Root): Promise<Root> {
    const { trees, present } = this.#with;
    const { items, gaps } = await this.#blocks.remains(links);
    const [stored, mended] = [present.links, undefined].map((root) => new Table(trees, versionsCodec, root));
    const keep = (id: string, versions: Entry[]) => {
      mended.set(id, versions);
      if (versions.length > 0) this.#linked.add(id);
    };
    for (const gap of gaps)
      for await (const { key } of this.#blocks.itemsIn(present.links, gap)) keep(key, await stored.get(key));
    for (const { key, value } of items) {
      const theirs = await stored.get(key);
      const [whole, partial]: Entry[][] = [[], []];
      for (const entry of decode(versionsCodec, value)) {
        // A new name brings back a file that the store has seen and removed.
        const isKept = theirs.length > 0 && (await this.#with.seen.has(entry.dot));
        const { file, isWhole } = isKept
          ? { file: entry, isWhole: true }
          : await this.#files.mend(entry, theirs);
        (isWhole ? whole : partial).push(file);
      }
      if (partial.length > 0) this.#linkRemains.set(key, partial);
      keep(key, whole.length > 0 ? await this.#withCarriedDots(whole) : theirs);
    }
    return mended.write();
  }
}

function partialName(name: string, isTaken: (name: string) => boolean): string {
  const stem = [...name].slice(0, Math.floor(MAX_NAME_BYTES / 4) - PARTIAL.length).join('');
  let candidate = stem + PARTIAL;
  for (let count = 2; isTaken(candidate); count++) candidate = `${stem} ${count}${PARTIAL}`;
  return candidate;
}
