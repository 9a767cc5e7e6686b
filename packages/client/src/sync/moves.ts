import { isConflictCopy } from './names.ts';
import type { Ignores } from './scan-volume.ts';
import {
  type Agreed,
  agreeOn,
  childPath,
  folderVersion,
  isFolder,
  nodeAt,
  otherSide,
  parentOf,
  type Seen,
  SIDES,
  type Side,
  setAgreed,
  setFound,
  type Trees,
  type Version,
} from './trees.ts';

/** A rename that `side` has yet to make. */
export interface Move {
  side: Side;
  from: string;
  to: string;
  /** What that side has at `from`. */
  moved: Seen;
  /** Those that lead to `to` and must be made first, outermost first. */
  newFolders: { path: string; mode: number }[];
}

/** Each round finds what was moved out of, or within, a folder that an earlier round has moved. */
const MOST_ROUNDS = 4;

/** Ids are used again, and conflict copies share theirs. A wrong match costs time, but loses nothing. */
const identityOf = ({ kind, id, size, mtime }: Version) => `${kind} ${id} ${size} ${mtime}`;

/**
 * Finds what one side has renamed, and renames it in the other two trees, so that a plan by path copies nothing
 * for it and the other side's edits follow it. Gives the renames in the order in which to make them.
 */
export function followMoves(trees: Trees, ignores: Ignores = () => false): Move[] {
  const moves: Move[] = [];
  for (let round = 0, found = -1; round < MOST_ROUNDS && moves.length > found; round++) {
    found = moves.length;
    for (const side of SIDES) followMovesOf(side, trees, moves, ignores);
  }
  return moves;
}

function followMovesOf(mover: Side, trees: Trees, moves: Move[], ignores: Ignores): void {
  const gone = new Map<string, { from: string; agreed: Agreed }>();
  const findGone = (folder: Agreed, seen: Seen | undefined, path: string) => {
    for (const [name, agreed] of folder.children ?? []) {
      const now = seen?.children?.get(name);
      if (!now) gone.set(identityOf(agreed[mover]), { from: childPath(path, name), agreed });
      if (agreed.children && typeof now !== 'string') findGone(agreed, now, childPath(path, name));
    }
  };
  findGone(trees.agreed, trees[mover], '');

  const findArrived = (folder: Seen, before: Agreed | undefined, path: string, wantsFolders: boolean) => {
    for (const [name, now] of folder.children ?? []) {
      if (typeof now === 'string') continue;
      // A kill leaves a file that was being replaced under such a name. Its successor must not follow it there.
      if (mover === 'local' && !isFolder(now) && isConflictCopy(path, name)) continue;
      const agreed = before?.children?.get(name);
      const source = !agreed && isFolder(now) === wantsFolders && gone.get(identityOf(now));
      const isFree = source && nodeAt(trees.agreed, source.from) === source.agreed;
      const move =
        isFree && moveInTrees(trees, otherSide(mover), source.from, childPath(path, name), ignores);
      if (move) moves.push(move);
      else if (now.children) findArrived(now, agreed, childPath(path, name), wantsFolders);
    }
  };
  const found = moves.length;
  if (gone.size > 0) findArrived(trees[mover], trees.agreed, '', true);
  if (gone.size > 0 && moves.length === found) findArrived(trees[mover], trees.agreed, '', false);
}

/** Whether a folder holds something that is left out where it is, but would be synced at `to`. */
function wouldExpose(folder: Seen, from: string, to: string, ignores: Ignores): boolean {
  for (const [name, found] of folder.children ?? []) {
    const isExposed =
      typeof found === 'object'
        ? found.children && wouldExpose(found, childPath(from, name), childPath(to, name), ignores)
        : [false, true].some((asFolder) => ignores(from, name, asFolder) && !ignores(to, name, asFolder));
    if (isExposed) return true;
  }
  return false;
}

/** Undefined if `side` no longer has it, has something in the way, or must leave a part of it behind. */
function moveInTrees(trees: Trees, side: Side, from: string, to: string, ignores: Ignores): Move | undefined {
  const [agreed, moved] = [nodeAt(trees.agreed, from), nodeAt(trees[side], from)];
  if (!agreed || typeof moved !== 'object' || moved.kind !== agreed[side].kind || nodeAt(trees[side], to))
    return;
  if (wouldExpose(moved, from, to, ignores)) return;
  const parents: string[] = [];
  for (let path = parentOf(to); path; path = parentOf(path)) parents.unshift(path);
  const isInTheWay = (node: Agreed | ReturnType<typeof nodeAt>) =>
    node && !(typeof node === 'object' && node.children);
  if (parents.some((path) => isInTheWay(nodeAt(trees[side], path)) || isInTheWay(nodeAt(trees.agreed, path))))
    return;

  const newFolders = parents
    .filter((path) => !nodeAt(trees[side], path))
    .map((path) => ({ path, mode: (nodeAt(trees[otherSide(side)], path) as Seen).mode }));
  const unknown = folderVersion('', 0);
  for (const path of parents) {
    if (!nodeAt(trees[side], path)) setFound(trees[side], path, { ...unknown, children: new Map() });
    if (!nodeAt(trees.agreed, path)) agreeOn(trees.agreed, path, { local: unknown, volume: unknown });
  }
  setFound(trees[side], from, undefined);
  setFound(trees[side], to, moved);
  setAgreed(trees.agreed, from, undefined);
  setAgreed(trees.agreed, to, agreed);
  return { side, from, to, moved, newFolders };
}

/** Where `side` has a path of the plan until its moves are made. */
export function beforeMoves(moves: Move[], side: Side, path: string): string {
  return moves.reduceRight(
    (at, move) =>
      move.side === side && (at === move.to || at.startsWith(`${move.to}/`))
        ? move.from + at.slice(move.to.length)
        : at,
    path,
  );
}
