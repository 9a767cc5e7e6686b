import { ignore } from '../async.ts';
import { type BTrees, childOf } from '../blocks/btree.ts';
import type { Ref } from '../blocks/ref.ts';
import { copyOf, KIB } from '../bytes.ts';
import type { Parcel } from '../segments/parcel.ts';
import { covers } from '../segments/ranges.ts';
import type { HotBlock } from './commit-image.ts';
import type { State } from './state.ts';

const SMALL_COMMIT_BYTES = 144 * KIB;
const BULK_COMMIT_BYTES = 768 * KIB;
const LAST_KEY = '\uffff';

/** Copies of what every client reads first: the end of the named roots, and the top folder from its start. */
export async function hotBlocks(
  trees: BTrees,
  state: State,
  carried: Parcel,
  isBulk: boolean,
): Promise<HotBlock[]> {
  const hot: HotBlock[] = [];
  let room = isBulk ? BULK_COMMIT_BYTES : SMALL_COMMIT_BYTES;
  const add = async (ref: Ref) => {
    room -= ref.length;
    if (room < 0 || carried.extents.some((extent) => covers(extent, ref))) return;
    hot.push({
      segment: ref.segment,
      offset: ref.offset,
      sealed: copyOf(await trees.blocks.readSealed(ref)),
    });
  };
  const addFromTop = async (ref: Ref) => {
    await add(ref);
    const node = room > 0 ? await trees.node(ref) : undefined;
    for (const item of node?.height ? node.items : []) if (room > 0) await addFromTop(childOf(item));
  };
  const gather = async () => {
    for (const ref of await trees.pathTo(state.roots, LAST_KEY)) await add(ref);
    if (state.root[0].tree) await addFromTop(state.root[0].tree);
  };
  // They only save downloads, so one that cannot be read fails nothing.
  await gather().catch(ignore);
  return hot;
}
