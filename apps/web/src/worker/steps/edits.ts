import { FfsError } from '@ffs/core';
import { formatCount } from '../../format.ts';
import { isWithin, nameOf, parentOf } from '../../paths.ts';
import type { Edit } from '../../steps/types.ts';
import type { Changes } from './changes.ts';
import { outermost } from './places.ts';
import { requireAsShown } from './shown.ts';

async function move(
  changes: Changes,
  { moves, onClash, taken }: Edit & { kind: 'move' },
): Promise<string | undefined> {
  const { volume, places } = changes;
  const filled = new Set<string>();
  let skipped = 0;
  const moving = outermost(moves, ({ from }) => from).filter(({ from, to }) => from !== to);
  for (const [index, { from, to }] of moving.entries()) {
    await changes.require(from);
    if (!(await volume.stat(to))) await changes.move(from, to);
    // Search results of one name never replace each other.
    else if (onClash === 'keep-both' || filled.has(to) || taken?.includes(nameOf(to)) === false)
      await changes.move(from, await places.free(to));
    else if (onClash === 'skip') {
      skipped++;
      continue;
    } else if (onClash === 'replace' && !moving.slice(index).some((other) => isWithin(other.from, to))) {
      await changes.remove(to);
      await changes.move(from, to);
    } else
      throw new FfsError('EEXIST', `There is already something named “${nameOf(to)}” there.`, { path: to });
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
    case 'remove':
      for (const path of outermost(edit.paths, (path) => path)) {
        await changes.require(path);
        await changes.remove(path);
      }
      return;
    case 'restore':
      return restore(changes, edit);
  }
}
