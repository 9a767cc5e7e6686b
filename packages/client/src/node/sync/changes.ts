import type { Move } from '../../sync/moves.ts';
import type { Step } from '../../sync/plan.ts';
import { isFolder, otherSide } from '../../sync/trees.ts';
import type { SyncChange } from './options.ts';

/** How a copy, an update or a removal is reported. */
export function changeOf(step: Step): SyncChange {
  const { action, side } = step;
  const subject = step[action === 'remove' ? side : otherSide(side)];
  const copied = step[side] ? 'replaced' : 'added';
  const change = action === 'remove' ? 'deleted' : action === 'update' ? 'updated' : copied;
  return { side, change, path: step.path + (isFolder(subject) ? '/' : '') };
}

export function changeOfMove({ side, from, to, moved }: Move): SyncChange {
  const end = isFolder(moved) ? '/' : '';
  return { side, change: 'moved', path: to + end, from: from + end };
}
