import { type NamedRoot, ROOT_PREFIXES, type ShareRecord } from '../commits/named-roots.ts';
import type { Draft } from '../engine/engine.ts';
import { refusal } from '../errors.ts';
import { isNameOrCopy, withConflictCopies } from '../files/conflict-copies.ts';
import { removeName } from '../files/names.ts';
import { Workspace } from '../files/workspace.ts';
import { isWithin, pathOf, splitPath } from '../paths.ts';
import { revokeShare } from '../shares/records.ts';
import { WorkingTree } from '../tree/working-tree.ts';
import { Deletion } from './deletion.ts';

/** Conflict copies are versions of the same path, so they go too. */
async function removeWithCopies(workspace: Workspace, names: string[]): Promise<boolean> {
  const all = await withConflictCopies(workspace.tree, names);
  for (const copy of all) await removeName(workspace, copy, true);
  return all.length > 0;
}

/** Whether a path is at or below the forgotten one, or one of its conflict copies. */
function goesWith(path: string[], forgotten: string[]): boolean {
  const matches = (name: string, i: number) =>
    i < forgotten.length - 1 ? path[i] === name : isNameOrCopy(path[i], name);
  return path.length >= forgotten.length && forgotten.every(matches);
}

/** A named root without these paths, or else without their `deletion`, and whether it held any. */
async function without(draft: Draft, named: NamedRoot, paths: string[][], deletion?: Deletion) {
  if (named.root.length === 0) return { named, held: false };
  const top = named.share?.path ?? '/';
  const inside = paths.filter((names) => isWithin(pathOf(names), top));
  const past = new Workspace(draft.context, named);
  if (deletion) {
    const parts = await deletion.partsOf(new WorkingTree(draft.trees, named));
    for (const names of parts.paths) await removeName(past, names, true);
  } else for (const names of inside) await removeWithCopies(past, names.slice(splitPath(top).length));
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
  const { roots, workspace, trees } = draft;
  const deletion = onlyDeleted ? await Deletion.of(draft, paths) : undefined;
  const ends = async (named: NamedRoot, { path }: ShareRecord) =>
    deletion && named.root.length > 0
      ? deletion.isAllOf(new WorkingTree(trees, named))
      : paths.some((names) => goesWith(splitPath(path), names));
  // The past is rewritten aside first, so that a state which cannot be read leaves nothing half forgotten.
  const rewritten = new Map<string, NamedRoot[]>();
  const shares: ShareRecord[] = [];
  let count = 0;
  for (const [key, versions] of await roots.withPrefix('')) {
    if (key.startsWith(ROOT_PREFIXES.revoked)) continue;
    const [{ share }] = versions;
    if (share && (await ends(versions[0], share))) {
      shares.push(share);
      continue;
    }
    const changed: NamedRoot[] = [];
    for (const version of versions) {
      const { named, held } = await without(draft, version, paths, deletion);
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
