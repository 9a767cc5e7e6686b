import type { BTrees } from '../blocks/btree.ts';
import { indexOf, runKey } from '../blocks/dedup-index.ts';
import { pagedRunKey } from '../blocks/paged-run.ts';
import type { Ref } from '../blocks/ref.ts';
import { toHex } from '../bytes.ts';
import { compareDots, type Dot, laterDot, sameDot, survivors } from '../dot.ts';
import { encode } from '../encoding/codec.ts';
import { hasCode, ignoring } from '../errors.ts';
import { idOf } from '../images/image-entry.ts';
import { mergeTrees } from '../tree/merge.ts';
import { Table } from '../tree/table.ts';
import { mergedDating } from './dating.ts';
import { mergeSettings } from './merge-settings.ts';
import { namedRootsCodec } from './named-roots.ts';
import { mergeClocks, Seen } from './seen.ts';
import { type Pin, pinCodec, type State } from './state.ts';

const union = <T>(a: T[], b: T[]) => [...new Set([...a, ...b])];

export const pinOf = ({ root, links, roots }: State): Pin => ({ root, links, roots });
export const pinKey = (pin: Pin) => toHex(encode(pinCodec, pin));

function distinctPins(pins: Pin[]): Pin[] {
  return [...new Map(pins.map((pin) => [pinKey(pin), pin])).values()];
}

/** The state that has everything that two concurrent states added, less what either has removed. */
export async function mergeStates(trees: BTrees, a: State, b: State): Promise<State> {
  const [seenA, seenB] = [new Seen(trees, a.seen), new Seen(trees, b.seen)];
  const sameCollection = sameDot(a.collection?.dot, b.collection?.dot);
  const aKnowsBoth = sameCollection || !b.collection || (await seenA.has(b.collection.dot));
  const bKnowsBoth = sameCollection || !a.collection || (await seenB.has(a.collection.dot));
  // Only the second side's blocks may have been collected.
  if (bKnowsBoth && !aKnowsBoth) return mergeStates(trees, b, a);

  const kept = <T extends { dot: Dot }>(ours: T[], theirs: T[], keyOf: (item: T) => string) =>
    survivors(
      [
        { items: ours, seen: seenA },
        { items: theirs, seen: seenB },
      ],
      keyOf,
      (item) => item.dot,
    );
  const map = await kept(a.map, b.map, idOf);
  // An old state's own map still names the images that have been collected, so only the merged one can tell.
  const { reader } = trees.blocks;
  const isCollected = async (ref: Ref) =>
    (await reader.places(ref, [map])).length === 0 &&
    !(await reader.isStored(ref).catch(ignoring('damaged')));
  const roots = new Table(trees, namedRootsCodec, a.roots);
  await roots.merge(b.roots, seenA, seenB, isCollected);

  const mappedBy = (state: State) => async (ref: Ref) => (await reader.places(ref, [state.map])).length > 0;
  const tree = await mergeTrees({ trees, a: seenA, b: seenB, isCollected, isKnown: mappedBy(a) }, a, b).catch(
    (error) => {
      if (!hasCode(error, 'damaged') || !sameCollection) throw error;
      // A damaged folder that only the other side has changed must not keep the two apart.
      return mergeTrees({ trees, a: seenB, b: seenA, isKnown: mappedBy(b) }, b, a);
    },
  );

  const merged: State = {
    ...a,
    ...tree,
    unknown: a.unknown ?? b.unknown,
    chunkKey: a.chunkKey ?? b.chunkKey,
    time: Math.max(a.time, b.time),
    dating: mergedDating(a, b),
    clock: Math.max(a.clock, b.clock),
    seen: await mergeClocks(trees, a.seen, b.seen, isCollected),
    roots: await roots.write(),
    settings: await mergeSettings(
      { settings: a.settings, seen: seenA },
      { settings: b.settings, seen: seenB },
    ),
    map,
    acceptedLoss: laterDot(a.acceptedLoss, b.acceptedLoss),
    upgradedAt: a.upgradedAt ?? b.upgradedAt,
    readFeatures: union(a.readFeatures, b.readFeatures),
    writeFeatures: union(a.writeFeatures, b.writeFeatures),
  };
  if (sameCollection) {
    return {
      ...merged,
      // Marks that one side has voided, after two collectors ran at once, stay void.
      collection: b.collection?.marks.length === 0 ? b.collection : a.collection,
      ...indexOf(
        await kept(a.index, b.index, runKey),
        await kept(a.pagedIndex ?? [], b.pagedIndex ?? [], pagedRunKey),
      ),
      pins: distinctPins([...a.pins, ...b.pins]),
    };
  }
  // The other side's index may offer marked blocks, and its files may use them.
  merged.pins = distinctPins([...a.pins, ...b.pins, pinOf(b)]);
  if (aKnowsBoth) return merged;
  // Two collectors ran at once. Neither one's marks hold, so the next collection marks afresh.
  const [later] = [a.collection, b.collection]
    .filter((c) => c !== undefined)
    .sort((x, y) => compareDots(y.dot, x.dot));
  return { ...merged, collection: { ...later, marks: [] }, ...indexOf([], []) };
}
