// Another device can change the volume between a question and its answer. A step takes only what was shown.
import { FfsError, type Volume } from '@ffs/core';
import { nameOf } from '../../paths.ts';
import type { Edit } from '../../steps/types.ts';
import { partOf } from '../parts.ts';
import { requireState, restorePlan } from '../past.ts';
import { walk } from '../walk.ts';

/** Notes what is at these paths, for an edit's `shown`. Without a history to fall back on, it looks inside folders. */
export async function stampsOf(volume: Volume, paths: string[]): Promise<string[]> {
  const stamps: string[] = [];
  for (const top of paths) {
    for await (const { path, stat } of walk(volume, top)) {
      stamps.push(`${stat.kind} ${stat.size} ${stat.mtime} ${path}`);
      if (volume.history) break;
    }
  }
  return stamps;
}

/** What the edit would take away or overwrite now, named as in its `shown`. */
async function takenBy(volume: Volume, edit: Edit): Promise<string[]> {
  if (edit.kind === 'remove') return stampsOf(volume, edit.paths);
  if (edit.kind === 'move' && edit.onClash === 'replace') return stampsOf(volume, replacedBy(edit));
  if (edit.kind !== 'restore' || edit.onClash === 'keep-both') return [];
  const items = edit.items.map(({ path, target = path }) => ({ path: target, from: path }));
  const { goes, reverts } = await restorePlan(volume, edit.moment ?? '', items);
  return [...goes, ...reverts];
}

const replacedBy = ({ moves, taken }: Edit & { kind: 'move' }) =>
  moves.map(({ to }) => to).filter((to) => taken?.includes(nameOf(to)) ?? true);

export async function requireAsShown(volume: Volume, edit: Edit): Promise<void> {
  if (edit.kind === 'restore' && edit.moment !== undefined && edit.time !== undefined)
    await requireState(partOf(volume, 'history'), edit.moment, edit.time);
  if (!edit.shown) return;
  const shown = new Set(edit.shown);
  if ((await takenBy(volume, edit)).every((item) => shown.has(item))) return;
  throw new FfsError(
    'EBUSY',
    'The files have changed since they were shown, so nothing was done. Look at them again.',
  );
}
