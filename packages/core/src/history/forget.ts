import { type NamedRoot, ROOT_PREFIXES } from '../commits/named-roots.ts';
import type { Draft } from '../engine/engine.ts';
import { isNameOrCopy, withConflictCopies } from '../files/conflict-copies.ts';
import { removeName } from '../files/names.ts';
import { Workspace } from '../files/workspace.ts';
import { isWithin, pathOf, splitPath } from '../paths.ts';
import { revokeShare } from '../shares/records.ts';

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

/** With the lock held: takes a path out of the present, the past and every share. Gives how many it was in. */
export async function forgetPath(draft: Draft, names: string[]): Promise<number> {
  const { roots, workspace } = draft;
  const path = pathOf(names);
  let count = +(await removeWithCopies(workspace, names));

  const without = async (named: NamedRoot): Promise<NamedRoot> => {
    const top = named.share?.path ?? '/';
    if (named.root.length === 0 || !isWithin(path, top)) return named;
    const past = new Workspace(workspace.context, named);
    const tree =
      (await removeWithCopies(past, names.slice(splitPath(top).length))) && (await past.takeChanges());
    // A version's message often names what was put or removed.
    const message = named.message.includes(names[names.length - 1]) ? '' : named.message;
    if (!tree && message === named.message) return named;
    if (tree) count++;
    return { ...named, ...(tree || {}), message, dot: draft.dot };
  };

  for (const [key, versions] of await roots.withPrefix('')) {
    if (key.startsWith(ROOT_PREFIXES.revoked)) continue;
    if (versions[0].share && goesWith(splitPath(versions[0].share.path), names)) {
      revokeShare(draft, versions[0].share);
      count++;
      continue;
    }
    const changed: NamedRoot[] = [];
    for (const version of versions) changed.push(await without(version));
    if (changed.some((version, i) => version !== versions[i])) roots.set(key, changed);
  }
  return count;
}
