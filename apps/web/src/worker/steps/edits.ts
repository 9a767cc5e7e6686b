import { FfsError } from '@ffs/core';
import { formatCount } from '../../format.ts';
import { isWithin, nameOf, parentOf } from '../../paths.ts';
import type { Edit } from '../../steps/types.ts';
import type { Changes } from './changes.ts';
import { outermost } from './places.ts';
import { requireAsShown, stampsOf } from './shown.ts';

const nameTaken = (path: string) =>
  new FfsError('EEXIST', `There is already something named “${nameOf(path)}” there.`, { path });

/** A classic volume reads a folder throughout to move or delete it, and that must not fail half way. */
async function requireReadable({ volume }: Changes, paths: string[]): Promise<void> {
  if (!volume.history) await stampsOf(volume, paths);
}

async function move(
  changes: Changes,
  { moves, onClash, taken }: Edit & { kind: 'move' },
): Promise<string | undefined> {
  const { volume, places } = changes;
  const filled = new Set<string>();
  let skipped = 0;
  const moving = outermost(moves, ({ from }) => from).filter(({ from, to }) => from !== to);
  const isChosen = (to: string) => taken?.includes(nameOf(to)) ?? true;
  // Every refusal comes first: without a history, a move that fails half way cannot bring back what it replaced.
  for (const [index, { from, to }] of moving.entries()) {
    await changes.require(from);
    if (isWithin(to, from))
      throw new FfsError('EINVAL', `“${nameOf(from)}” cannot be moved into itself.`, { path: to });
    if (
      onClash === 'replace' &&
      isChosen(to) &&
      moving.slice(index).some((other) => isWithin(other.from, to))
    )
      throw nameTaken(to);
    if (onClash === 'replace') await requireReadable(changes, isChosen(to) ? [from, to] : [from]);
  }
  for (const { from, to } of moving) {
    if (!(await volume.stat(to))) await changes.move(from, to);
    // Search results of one name never replace each other.
    else if (onClash === 'keep-both' || filled.has(to) || !isChosen(to))
      await changes.move(from, await places.free(to));
    else if (onClash === 'skip') {
      skipped++;
      continue;
    } else if (onClash === 'replace') {
      await changes.remove(to);
      await changes.move(from, to);
    } else throw nameTaken(to);
    filled.add(to);
  }
  return skipped > 0 ? `Skipped ${formatCount(skipped, 'item')} whose name is taken.` : undefined;
}

async function restore(changes: Changes, edit: Edit & { kind: 'restore' }): Promise<string | undefined> {
  const moved = new Set<string>();
  for (const { path, target = path, moment = edit.moment ?? '' } of edit.items) {
    const place = edit.followsFolders ? await changes.follow(moment, path) : target;
    if (place !== target) moved.add(parentOf(place));
    await changes.restore(
      moment,
      path,
      edit.onClash === 'keep-both' ? await changes.places.free(place) : place,
    );
  }
  return moved.size > 0 ? `Its folder has moved: look in ${[...moved].slice(0, 3).join(', ')}.` : undefined;
}

/** Resolves with a remark if the result differs from what was asked. */
export async function applyEdit(changes: Changes, edit: Edit): Promise<string | undefined> {
  await requireAsShown(changes.volume, edit);
  switch (edit.kind) {
    case 'move':
      return move(changes, edit);
    case 'mkdir':
      await changes.mkdir(edit.path);
      return;
    case 'remove': {
      const paths = outermost(edit.paths, (path) => path);
      for (const path of paths) await changes.require(path);
      await requireReadable(changes, paths);
      for (const path of paths) await changes.remove(path);
      return;
    }
    case 'restore':
      return restore(changes, edit);
  }
}
