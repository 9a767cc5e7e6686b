import { type NamedRoot, ROOT_PREFIXES, type ShareRecord } from '../commits/named-roots.ts';
import { awaitsLateCommits, keptUntilOf } from '../commits/state.ts';
import type { Draft } from '../engine/engine.ts';
import { FfsError, refusal } from '../errors.ts';
import { isNameOrCopy, withConflictCopies } from '../files/conflict-copies.ts';
import { removeName } from '../files/names.ts';
import { Workspace } from '../files/workspace.ts';
import { isWithin, pathOf, splitPath } from '../paths.ts';
import { revokeShare } from '../shares/records.ts';

/** What to take out of the snapshots, versions and shares. */
export interface Cut {
  /** Whether a share is to be revoked. */
  ends(named: NamedRoot, share: ShareRecord): Promise<boolean> | boolean;
  /** Removes from `past`, and gives the names that its message must not keep. */
  remove(named: NamedRoot, past: Workspace): Promise<string[]>;
}

/** Not as a part of a longer word. Only scripts that have capitals are taken to set their words apart. */
function mentions(message: string, name: string): boolean {
  const joins = (left = '', right = '') => /^[\p{Cased}\d]{2}$/u.test(left + right);
  for (let at = message.indexOf(name); at >= 0; at = message.indexOf(name, at + 1))
    if (!joins(message[at - 1], name[0]) && !joins(name.at(-1), message[at + name.length])) return true;
  return false;
}

async function without(draft: Draft, named: NamedRoot, cut: Cut) {
  if (named.root.length === 0) return { named, held: false };
  const past = new Workspace(draft.context, named);
  const names = await cut.remove(named, past);
  const tree = await past.takeChanges();
  // A version's message often names what was put or removed.
  const message = names.some((name) => mentions(named.message, name)) ? '' : named.message;
  if (!tree && message === named.message) return { named, held: false };
  return { named: { ...named, ...tree, message, dot: draft.dot }, held: !!tree };
}

function requireOneVolume({ state: { settings } }: Draft): void {
  if (!awaitsLateCommits(settings)) return;
  throw new FfsError(
    'EBUSY',
    'The volume from before a rekey may hold a change that brings the files back.',
    {
      next: keptUntilOf(settings) ? 'collect' : 'finish-rekey',
    },
  );
}

/**
 * Rewrites the past aside, so that a state which cannot be read leaves nothing half done. The result puts it in
 * place, and gives how many states have lost something.
 */
export async function rewritePast(draft: Draft, cut: Cut): Promise<() => number> {
  requireOneVolume(draft);
  const rewritten = new Map<string, NamedRoot[]>();
  const shares: ShareRecord[] = [];
  let count = 0;
  for (const [key, versions] of await draft.roots.withPrefix('')) {
    if (key.startsWith(ROOT_PREFIXES.revoked)) continue;
    const [{ share }] = versions;
    if (share && (await cut.ends(versions[0], share))) {
      shares.push(share);
      continue;
    }
    const changed: NamedRoot[] = [];
    for (const version of versions) {
      const { named, held } = await without(draft, version, cut);
      changed.push(named);
      if (held) count++;
    }
    if (changed.some((version, i) => version !== versions[i])) rewritten.set(key, changed);
  }
  return () => {
    for (const [key, versions] of rewritten) draft.roots.set(key, versions);
    for (const share of shares) revokeShare(draft, share);
    return count + shares.length;
  };
}

/** Conflict copies are versions of the same path, so they go too. */
async function removeWithCopies(workspace: Workspace, names: string[]): Promise<boolean> {
  const all = await withConflictCopies(workspace.tree, names);
  for (const copy of all) await removeName(workspace, copy, { recursive: true });
  return all.length > 0;
}

/** Whether a path is at or below the forgotten one, or one of its conflict copies. */
function goesWith(path: string[], forgotten: string[]): boolean {
  const matches = (name: string, i: number) =>
    i < forgotten.length - 1 ? path[i] === name : isNameOrCopy(path[i], name);
  return path.length >= forgotten.length && forgotten.every(matches);
}

/** The names along each path. */
export function forgettable(paths: string[]): string[][] {
  const all = paths.map((path) => splitPath(path));
  if (all.some((names) => names.length === 0))
    throw refusal('EBUSY', '/', 'the top folder always stays; forget what is in it');
  return all;
}

/** Takes paths out of the present, the past and every share. Gives how many of those held any. */
export async function forgetPaths(draft: Draft, paths: string[][]): Promise<number> {
  const finish = await rewritePast(draft, {
    ends: (_, { path }) => paths.some((names) => goesWith(splitPath(path), names)),
    async remove({ share }, past) {
      const top = share?.path ?? '/';
      const inside = paths.filter((names) => isWithin(pathOf(names), top));
      for (const names of inside) await removeWithCopies(past, names.slice(splitPath(top).length));
      return inside.map((names) => names[names.length - 1]);
    },
  });
  let isInPresent = false;
  for (const names of paths) if (await removeWithCopies(draft.workspace, names)) isInPresent = true;
  return finish() + +isInPresent;
}
