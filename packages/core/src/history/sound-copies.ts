import type { BTrees } from '../blocks/btree.ts';
import { addressOf } from '../blocks/ref.ts';
import { ignoring } from '../errors.ts';
import { chunksIn } from '../files/chunks.ts';
import { splitPath } from '../paths.ts';
import type { Entry } from '../tree/entry.ts';
import { type Tree, WorkingTree } from '../tree/working-tree.ts';
import { differences, sameBytes } from './differences.ts';

/** Whether a block that `then` has and `now` has not is damaged. */
async function isWorse(trees: BTrees, then: Entry, now: Entry): Promise<boolean> {
  const shared = new Set<string>();
  for await (const { ref } of chunksIn(trees, now)) shared.add(addressOf(ref));
  for await (const { ref } of chunksIn(trees, then)) {
    if (shared.has(addressOf(ref))) continue;
    if (!(await trees.blocks.read(ref, 'stored').catch(ignoring('damaged')))) return true;
  }
  return false;
}

/**
 * A damaged file that was stored again counts as unchanged, so a restore would bring the damage back unannounced.
 * This gives each such file as it was in the past, with the data that it has now.
 */
export async function soundCopies(trees: BTrees, past: Tree, present: Tree, top: string[]) {
  const sides = [past, present].map((tree) => new WorkingTree(trees, tree));
  const copies: { target: string[]; entry: Entry }[] = [];
  const search = async () => {
    for await (const { path, before, after } of differences(trees, past, present, top, 'exact')) {
      if (before?.kind !== 'file' || before.size !== after?.size) continue;
      const target = splitPath(path);
      const [then, now] = await Promise.all(sides.map(async (side) => (await side.find(target))?.entry));
      if (!then || !now || !(await sameBytes(trees, then, now)) || !(await isWorse(trees, then, now)))
        continue;
      const { inline, chunks, tree, treeFrom, partBytes, holeBytes, thumbnail, ctime } = now;
      copies.push({
        target,
        entry: { ...then, inline, chunks, tree, treeFrom, partBytes, holeBytes, thumbnail, ctime },
      });
    }
  };
  // Damage that keeps the two from being compared must not keep the past from being restored.
  await search().catch(ignoring('damaged'));
  return copies;
}
