import type { Media, MediaItem, MediaMonth } from '../api/files.ts';
import { inParallel } from '../async.ts';
import type { BTrees } from '../blocks/btree.ts';
import { compareText } from '../collections.ts';
import { decode } from '../encoding/codec.ts';
import { damage, FfsError, refusal } from '../errors.ts';
import { isValidName, pathOf, splitPath } from '../paths.ts';
import { datedMedia, mediaCodec, monthName } from '../tree/media.ts';
import { timelineItems } from '../tree/timeline.ts';
import { type Tree, WorkingTree } from '../tree/working-tree.ts';

const FOLDERS_AT_ONCE = 4;
const MINUTES_A_DAY = 24 * 60;

export function checkedMedia(path: string, { width, height, taken, utcOffset }: Media): Media {
  const isValid =
    [width, height].every((side) => side === undefined || (Number.isSafeInteger(side) && side > 0)) &&
    (taken === undefined || !Number.isNaN(new Date(taken).getTime())) &&
    (utcOffset === undefined || Math.abs(utcOffset) < MINUTES_A_DAY);
  if (!isValid) throw refusal('EINVAL', path, 'its size in pixels or its capture time is not valid');
  return { width, height, taken, utcOffset };
}

export async function mediaMonths(trees: BTrees, tree: Tree, path: string): Promise<MediaMonth[]> {
  const { months = [] } = (await new WorkingTree(trees, tree).folder(splitPath(path))).entry;
  return months.map(({ month, count }) => ({ month: monthName(month), count })).reverse();
}

export async function mediaIn(trees: BTrees, tree: Tree, path: string, month: string): Promise<MediaItem[]> {
  if (!/^\d{4}-(0[1-9]|1[0-2])$/.test(month))
    throw new FfsError('usage', `"${month}" is not a month. Write it like 2024-06.`);
  const working = new WorkingTree(trees, tree);
  const found: MediaItem[] = [];
  for (let level = [splitPath(path)]; level.length > 0; ) {
    const next: string[][] = [];
    await inParallel(level, FOLDERS_AT_ONCE, async (names) => {
      const { entry } = await working.folder(names);
      if (!entry.months?.some((counted) => monthName(counted.month) === month)) return;
      for (const { key, value } of await timelineItems(trees, entry, month)) {
        const isFolder = key.endsWith('/');
        const below = key.slice(month.length + 1, isFolder ? -1 : undefined).split('/');
        if (!below.every(isValidName)) throw damage('A stored folder holds an invalid name.');
        if (isFolder) next.push([...names, ...below]);
        else found.push({ path: pathOf([...names, ...below]), ...datedMedia(decode(mediaCodec, value), 0) });
      }
    });
    level = next;
  }
  return found.sort((a, b) => b.taken - a.taken || compareText(a.path, b.path));
}
