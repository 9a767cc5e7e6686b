import { addTo } from '../collections.ts';
import { type NamedRoot, ROOT_PREFIXES, type ShareRecord } from '../commits/named-roots.ts';
import type { Draft } from '../engine/engine.ts';
import { refusal } from '../errors.ts';
import { isNameOrCopy, withConflictCopies } from '../files/conflict-copies.ts';
import { removeName } from '../files/names.ts';
import { Workspace } from '../files/workspace.ts';
import { isWithin, pathOf, splitPath } from '../paths.ts';
import { revokeShare } from '../shares/records.ts';
import { conflictStem, type Shown } from '../tree/conflicts.ts';
import { WorkingTree } from '../tree/working-tree.ts';
import { pastStates } from './past-states.ts';
import { namesThrough } from './renames.ts';
import { allBut, idsIn } from './survivors.ts';

/** Deleted files and folders that are to go for good. */
interface Deletion {
  /** The ids of what last had each path. */
  targets: Set<string>;
  /** The ids of what lives on in the present, and keeps its past. */
  survivors: Set<string>;
}

/** Conflict copies are versions of the same path, so they go too. */
async function removeWithCopies(
  workspace: Workspace,
  names: string[],
  deletion?: Deletion,
): Promise<boolean> {
  const all = await withConflictCopies(workspace.tree, names);
  for (const copy of all)
    for (const path of await doomedAt(workspace.tree, copy, deletion))
      await removeName(workspace, path, true);
  return all.length > 0;
}

/** Whether a path is at or below the forgotten one, or one of its conflict copies. */
function goesWith(path: string[], forgotten: string[]): boolean {
  const matches = (name: string, i: number) =>
    i < forgotten.length - 1 ? path[i] === name : isNameOrCopy(path[i], name);
  return path.length >= forgotten.length && forgotten.every(matches);
}

/** The names that deleted paths had in each past state. */
async function earlierNames(draft: Draft, paths: string[][]): Promise<Map<string, string[][]>> {
  const states = await pastStates(draft);
  const found = new Map<string, string[][]>();
  for (const names of paths) {
    if (await draft.workspace.tree.find(names)) throw refusal('EEXIST', pathOf(names), 'it is not deleted');
    const trail = await namesThrough(
      draft.trees,
      states.map(({ tree }) => tree),
      names,
    );
    for (const [i, { key }] of states.entries()) if (trail[i] !== names) addTo(found, key, trail[i]);
  }
  return found;
}

/** What had a path during its last unbroken stay, newest first. An editor may have saved it under many ids. */
async function lastHolders(draft: Draft, names: string[]): Promise<Shown[]> {
  const holders: Shown[] = [];
  for (const { tree } of await pastStates(draft)) {
    const shown = await new WorkingTree(draft.trees, tree).find(names);
    if (holders.length > 0 && shown?.entry.kind !== holders[0].entry.kind) break;
    if (shown) holders.push(shown);
  }
  return holders;
}

async function identify(draft: Draft, paths: string[][]): Promise<Deletion> {
  const survivors = await idsIn(draft.workspace.tree);
  const targets = new Set<string>();
  for (const names of paths) {
    const [last, ...earlier] = await lastHolders(draft, names);
    if (!last) continue;
    // A hard link or a conflict copy shares its id with the names that remain.
    if (survivors.has(last.entry.id) && !last.link && conflictStem(last.name) === undefined)
      throw refusal('EEXIST', pathOf(names), 'it is in the volume under another name');
    targets.add(last.entry.id);
    for (const { entry } of earlier)
      if (entry.kind !== 'directory' && !survivors.has(entry.id)) targets.add(entry.id);
  }
  for (const id of targets) survivors.delete(id);
  return { targets, survivors };
}

/** The paths to remove so that `names` goes. For a deletion, that spares namesakes and what has been moved out. */
async function doomedAt(tree: WorkingTree, names: string[], deletion?: Deletion): Promise<string[][]> {
  if (!deletion) return [names];
  const id = (await tree.find(names))?.entry.id;
  return id !== undefined && deletion.targets.has(id) ? allBut(deletion.survivors, tree, names) : [];
}

/** A named root without these paths, and whether it held any. */
async function without(draft: Draft, named: NamedRoot, paths: string[][], deletion?: Deletion) {
  const top = named.share?.path ?? '/';
  const inside = named.root.length === 0 ? [] : paths.filter((names) => isWithin(pathOf(names), top));
  if (inside.length === 0) return { named, held: false };
  const past = new Workspace(draft.context, named);
  for (const names of inside) await removeWithCopies(past, names.slice(splitPath(top).length), deletion);
  const tree = await past.takeChanges();
  // A version's message often names what was put or removed.
  const message = inside.some((names) => named.message.includes(names[names.length - 1]))
    ? ''
    : named.message;
  if (!tree && message === named.message) return { named, held: false };
  return { named: { ...named, ...tree, message, dot: draft.dot }, held: !!tree };
}

/** Whether a share at or below a forgotten path goes too. Under an earlier name it must hold the very file. */
async function endsWith(
  frozen: WorkingTree | false,
  hasLastName: boolean,
  deletion?: Deletion,
): Promise<boolean> {
  if (!frozen || !deletion) return hasLastName;
  if (hasLastName) return (await allBut(deletion.survivors, frozen, [])).length > 0;
  return [frozen.root.entry.id, ...(await idsIn(frozen))].some((id) => deletion.targets.has(id));
}

/** The names along each path. */
export function forgettable(paths: string[]): string[][] {
  const all = paths.map((path) => splitPath(path));
  if (all.some((names) => names.length === 0))
    throw refusal('EBUSY', '/', 'the top folder always stays; forget what is in it');
  return all;
}

/** Takes paths out of the present, the past and every share. Gives how many of those held any. */
export async function forgetPaths(draft: Draft, paths: string[][], onlyDeleted: boolean): Promise<number> {
  const { roots, workspace } = draft;
  const earlier = onlyDeleted ? await earlierNames(draft, paths) : undefined;
  const deletion = onlyDeleted ? await identify(draft, paths) : undefined;
  const everyEarlier = new Set([...(earlier?.values() ?? [])].flat());
  // The past is rewritten aside first, so that a state which cannot be read leaves nothing half forgotten.
  const rewritten = new Map<string, NamedRoot[]>();
  const shares: ShareRecord[] = [];
  let count = 0;
  for (const [key, versions] of await roots.withPrefix('')) {
    if (key.startsWith(ROOT_PREFIXES.revoked)) continue;
    const [{ share }] = versions;
    // A share keeps the names that its files had when it was made.
    const allPaths = [...paths, ...(share ? everyEarlier : (earlier?.get(key) ?? []))];
    const isOfAny = (all: string[][]) => all.some((names) => goesWith(splitPath(share?.path ?? '/'), names));
    if (share && isOfAny(allPaths)) {
      const frozen = versions[0].root.length > 0 && new WorkingTree(draft.trees, versions[0]);
      if (await endsWith(frozen, isOfAny(paths), deletion)) shares.push(share);
      continue;
    }
    const changed: NamedRoot[] = [];
    for (const version of versions) {
      const { named, held } = await without(draft, version, allPaths, deletion);
      changed.push(named);
      if (held) count++;
    }
    if (changed.some((version, i) => version !== versions[i])) rewritten.set(key, changed);
  }
  let isInPresent = false;
  for (const names of onlyDeleted ? [] : paths)
    if (await removeWithCopies(workspace, names)) isInPresent = true;
  for (const [key, versions] of rewritten) roots.set(key, versions);
  for (const share of shares) revokeShare(draft, share);
  return count + shares.length + +isInPresent;
}
