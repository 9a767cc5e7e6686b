import { addTo } from '../collections.ts';
import { type NamedRoot, ROOT_PREFIXES, type ShareRecord } from '../commits/named-roots.ts';
import type { Draft } from '../engine/engine.ts';
import { refusal } from '../errors.ts';
import { isNameOrCopy, withConflictCopies } from '../files/conflict-copies.ts';
import { removeName } from '../files/names.ts';
import { Workspace } from '../files/workspace.ts';
import { isWithin, pathOf, splitPath } from '../paths.ts';
import { revokeShare } from '../shares/records.ts';
import { WorkingTree } from '../tree/working-tree.ts';
import { pastStates } from './past-states.ts';
import { namesThrough } from './renames.ts';
import { allBut, idsIn } from './survivors.ts';

/** Conflict copies are versions of the same path, so they go too. */
async function removeWithCopies(
  workspace: Workspace,
  names: string[],
  survivors: Set<string>,
): Promise<boolean> {
  const all = await withConflictCopies(workspace.tree, names);
  for (const copy of all)
    for (const path of await allBut(survivors, workspace.tree, copy)) await removeName(workspace, path, true);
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

/** What lives on in the present keeps its past, though it may once have had a deleted path or lain below one. */
async function survivorsOf(draft: Draft, paths: string[][]): Promise<Set<string>> {
  const ids = await idsIn(draft.workspace.tree);
  const states = await pastStates(draft);
  for (const names of paths) {
    for (const { tree } of states) {
      const last = await new WorkingTree(draft.trees, tree).find(names);
      // A deleted hard link shares its id with the names that remain.
      if (last?.link) ids.delete(last.entry.id);
      if (last) break;
    }
  }
  return ids;
}

/** A named root without these paths, and whether it held any. */
async function without(draft: Draft, named: NamedRoot, paths: string[][], survivors: Set<string>) {
  const top = named.share?.path ?? '/';
  const inside = named.root.length === 0 ? [] : paths.filter((names) => isWithin(pathOf(names), top));
  if (inside.length === 0) return { named, held: false };
  const past = new Workspace(draft.context, named);
  for (const names of inside) await removeWithCopies(past, names.slice(splitPath(top).length), survivors);
  const tree = await past.takeChanges();
  // A version's message often names what was put or removed.
  const message = inside.some((names) => named.message.includes(names[names.length - 1]))
    ? ''
    : named.message;
  if (!tree && message === named.message) return { named, held: false };
  return { named: { ...named, ...tree, message, dot: draft.dot }, held: !!tree };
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
  const survivors = onlyDeleted ? await survivorsOf(draft, paths) : new Set<string>();
  // The past is rewritten aside first, so that a state which cannot be read leaves nothing half forgotten.
  const rewritten = new Map<string, NamedRoot[]>();
  const shares: ShareRecord[] = [];
  let count = 0;
  for (const [key, versions] of await roots.withPrefix('')) {
    if (key.startsWith(ROOT_PREFIXES.revoked)) continue;
    const [{ share }] = versions;
    if (share && paths.some((names) => goesWith(splitPath(share.path), names))) {
      const frozen = versions[0].root.length > 0 && new WorkingTree(draft.trees, versions[0]);
      if (!frozen || (await allBut(survivors, frozen, [])).length > 0) shares.push(share);
      continue;
    }
    const changed: NamedRoot[] = [];
    for (const version of versions) {
      const { named, held } = await without(
        draft,
        version,
        [...paths, ...(earlier?.get(key) ?? [])],
        survivors,
      );
      changed.push(named);
      if (held) count++;
    }
    if (changed.some((version, i) => version !== versions[i])) rewritten.set(key, changed);
  }
  let isInPresent = false;
  for (const names of onlyDeleted ? [] : paths)
    if (await removeWithCopies(workspace, names, survivors)) isInPresent = true;
  for (const [key, versions] of rewritten) roots.set(key, versions);
  for (const share of shares) revokeShare(draft, share);
  return count + shares.length + +isInPresent;
}
