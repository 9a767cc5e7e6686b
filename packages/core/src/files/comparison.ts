import type { BTrees } from '../blocks/btree.ts';
import { sameChunk } from '../blocks/ref.ts';
import { equalBytes } from '../bytes.ts';
import type { FileData } from '../tree/entry.ts';
import { chunksIn } from './chunks.ts';
import { ContentView } from './content-view.ts';
import type { Range } from './overlay.ts';

/** Whether two files of one size hold the same bytes. Only where they are cut differently is anything downloaded. */
export async function haveSameBytes(trees: BTrees, a: FileData, b: FileData): Promise<boolean> {
  const views = [a, b].map((data) => new ContentView({ trees, readaheadBytes: 0 }, data));
  const readAlike = async ({ offset, end }: Range) => {
    const [first, second] = await Promise.all(views.map((view) => view.read(offset, end - offset)));
    return equalBytes(first, second);
  };
  if (!(await readAlike({ offset: 0, end: Math.max(a.inline?.length ?? 0, b.inline?.length ?? 0) })))
    return false;
  const lists = [a, b].map((data) => chunksIn(trees, data));
  const next = async (side: number) => (await lists[side].next()).value;
  let [ours, theirs] = [await next(0), await next(1)];
  while (ours || theirs) {
    const areAligned = ours?.offset === theirs?.offset && ours.end === theirs.end;
    if (areAligned && sameChunk(ours.ref, theirs.ref)) [ours, theirs] = [await next(0), await next(1)];
    else if (areAligned && !ours.ref.part && !theirs.ref.part) return false;
    else {
      const isOursFirst = !theirs || (ours && ours.end <= theirs.end);
      if (!(await readAlike(isOursFirst ? ours : theirs))) return false;
      if (isOursFirst) ours = await next(0);
      else theirs = await next(1);
    }
  }
  return true;
}
